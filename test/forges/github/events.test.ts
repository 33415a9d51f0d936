import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect } from "vitest";
import { findingsOf, shallowTest as test } from "./harness.js";
import { checkOut, gitIn } from "./mock/checkout.js";
import { mergeGroup, onBranch, pullRequest, push } from "./mock/events.js";
import { bareCopy, runStep } from "./mock/runner.js";
import { GIT_AUTHORIZATION, type MockGitHub } from "./mock/server.js";
import { lock, many, root, unlockedRoot } from "./samples.js";

const OURS = ["new lock-missing live/ours/main.tf"];

/** The pull request adds a faulty root, and somebody else has merged another since it was opened. */
function diverge(github: MockGitHub): void {
  github.push("feature", unlockedRoot("live/ours"));
  github.push("main", unlockedRoot("live/theirs"));
}

describe.for([true, false])("with persist-credentials: %s", (persistCredentials) => {
  const checkout = { persistCredentials };

  test("a pull request is charged with its own changes alone, read through git", async ({ github, run, runBuilt }) => {
    diverge(github);
    // Only without stored credentials is there a secret for the runner's toolkit to mask.
    const step = await (persistCredentials ? run : runBuilt)({ checkout });
    expect(findingsOf(step)).toEqual(OURS);
    expect(step.status).toBe(1);
    expect(github.requests).toEqual(["POST graphql", "POST graphql", "POST issues/7/comments", "POST graphql"]);

    const secret = GIT_AUTHORIZATION.split(" ")[1]!;
    expect(step.log.replace(`::add-mask::${secret}`, "")).not.toContain(secret);
    expect(readFileSync(path.join(step.workspace, ".git/config"), "utf8").includes(secret)).toBe(persistCredentials);
    expect(await gitIn(step.workspace, "status", "--porcelain")).toBe("");
  });

  test("a merge group is compared with its base, and gets no comment", async ({ github, run }) => {
    diverge(github);
    expect(findingsOf(await run({ on: mergeGroup(github), checkout }))).toEqual(OURS);
    expect(github.requests).toEqual(["POST graphql"]);
  });

  test("a push is compared with the commit before it", async ({ github, run }) => {
    github.push("main", unlockedRoot("live/theirs"));
    github.push("main", unlockedRoot("live/ours"));
    const step = await run({ on: push(github), checkout });
    expect(findingsOf(step)).toEqual(OURS);
    expect(step.summary).toContain("1 problem blocks this change");
    expect(github.requests).toEqual([]);
  });

  test("a sparse checkout is read whole, in a few fetches", async ({ github, run }) => {
    const distinct = (directory: string) => ({ ...root(directory), [`${directory}/x.tf`]: `# ${directory}\n` });
    github.push("feature", { ...many(30, distinct), ...unlockedRoot("live/ours") });
    const step = await run({ checkout: { ...checkout, sparse: "docs" } });
    expect(findingsOf(step)).toEqual(OURS);
    expect(github.gitRequests).toBeLessThan(20);
    expect(github.requests).toHaveLength(4);
  });
});

test.for(["schedule", "workflow_dispatch"])("%s audits the whole tree", async (name, { github, run }) => {
  github.push("main", unlockedRoot("live/ours"));
  const step = await run({ on: onBranch(github, name) });
  expect(findingsOf(step)).toEqual(OURS);
  expect(JSON.parse(step.outputs["affected-roots"]!)).toEqual(["live/app", "live/ours"]);
});

describe("a pull request whose merge commit is not checked out", () => {
  test("gets the same review when the workflow checks out its head", async ({ github, run }) => {
    diverge(github);
    const step = await run({ checkout: await checkOut(github, github.origin.tip("feature")!) });
    expect(findingsOf(step)).toEqual(OURS);
  });

  test("is compared with the merge base when the merge commit is gone", async ({ github, run }) => {
    diverge(github);
    const on = { ...pullRequest(github), sha: "1".repeat(40) };
    expect(findingsOf(await run({ on, checkout: await checkOut(github, github.origin.tip("feature")!) }))).toEqual(
      OURS,
    );
  });

  test("finds the merge base with git alone when the API refuses", async ({ github, run }) => {
    diverge(github);
    github.exhaustRateLimit();
    const on = { ...pullRequest(github), sha: github.origin.tip("feature")! };
    expect(findingsOf(await run({ on }))).toEqual(OURS);
  });

  test("is not confused by another repository in the workspace", async ({ github, run }) => {
    diverge(github);
    const workspace = await checkOut(github, github.origin.tip("main")!);
    await gitIn(workspace, "remote", "set-url", "origin", `${github.url}/acme/tools`);
    expect(findingsOf(await run({ checkout: workspace }))).toEqual(OURS);
    expect(github.gitRequests).toBe(0);
  });
});

describe("a push", () => {
  test("of a new branch is compared with the default branch", async ({ github, run }) => {
    github.push("main", unlockedRoot("live/theirs"));
    github.push("feature", unlockedRoot("live/ours"));
    expect(findingsOf(await run({ on: push(github) }))).toEqual(OURS);
  });

  test("of a rebased branch is not charged with what it was rebased on", async ({ github, run }) => {
    diverge(github);
    github.push("feature", unlockedRoot("live/ours"), github.origin.tip("main"));
    expect(findingsOf(await run({ on: push(github, { forced: true }) }))).toEqual(OURS);
  });

  test("whose earlier commit is gone is audited, with a warning", async ({ github, run }) => {
    github.push("main", unlockedRoot("live/ours"));
    const step = await run({ on: push(github, { forced: true, before: "1".repeat(40) }) });
    expect(findingsOf(step)).toEqual(OURS);
    expect(step.warnings).toEqual([expect.stringContaining("The whole tree was audited")]);
  });

  test("that deletes a branch passes, with every output set", async ({ github, run }) => {
    const step = await run({ on: push(github, { deleted: true }) });
    expect(step).toMatchObject({ status: 0, outputs: { verdict: "pass", changes: "[]", "affected-roots": "[]" } });
  });
});

test("a lock that an earlier step wrote does not hide a missing one", async ({ github, run }) => {
  diverge(github);
  const on = pullRequest(github);
  const workspace = await checkOut(github, on.sha);
  writeFileSync(path.join(workspace, "live/ours/.terraform.lock.hcl"), lock("1.2.0"));
  expect(findingsOf(await run({ on, checkout: workspace }))).toEqual(OURS);
});

test("a complete clone stays complete", async ({ github, run }) => {
  const workspace = await checkOut(github, github.origin.tip("main")!, { full: true });
  diverge(github);
  expect(findingsOf(await run({ checkout: workspace }))).toEqual(OURS);
  expect(await gitIn(workspace, "rev-parse", "--is-shallow-repository")).toBe("false");
});

test("a fetch is retried, and the API stands in when git cannot fetch at all", async ({ github, run }) => {
  diverge(github);
  const on = pullRequest(github);
  const [first, second] = [await checkOut(github, on.sha), await checkOut(github, on.sha)];
  github.faults = [{ on: /GIT/, status: 503, times: 1 }];
  expect(findingsOf(await run({ on, checkout: first }))).toEqual(OURS);
  expect(github.requests).toHaveLength(4);

  github.faults = [{ on: /GIT/, status: 403 }];
  expect(findingsOf(await run({ on, checkout: second }))).toEqual(OURS);
});

test("the GitHub client is loaded only by a run that makes a request", async ({ github }) => {
  const action = bareCopy(path.join(github.scratch, "action"));
  const chunks = path.join(action, "dist/chunks");
  const client = readdirSync(chunks).filter((name) =>
    readFileSync(path.join(chunks, name)).includes("octokit-core.js"),
  );
  expect(client).toHaveLength(1);
  rmSync(path.join(chunks, client[0]!));

  diverge(github);
  const quiet = { with: { comment: "never", "accept-label": "" } };
  expect(await runStep(action, github, pullRequest(github), quiet)).toMatchObject({ status: 1, warnings: [] });
  expect(await runStep(action, github, push(github))).toMatchObject({ status: 1, warnings: [] });
});
