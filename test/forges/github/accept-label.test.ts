import { beforeEach, describe, expect } from "vitest";
import { findingsOf, test } from "./harness.js";
import { mergeGroup, pullRequest } from "./mock/events.js";
import type { MockGitHub } from "./mock/server.js";
import { NO_COMMIT } from "./mock/state.js";
import { root, unlockedRoot } from "./samples.js";

const LABEL = "tflockguard-accept";
const labelled = { action: "labeled", label: { name: LABEL }, sender: { login: "reviewer" } };

beforeEach<{ github: MockGitHub }>(({ github }) => {
  github.push("main", { ".tflockguard.yml": "rules: { provider-major-upgrade: error }\n" });
  github.push("feature", root("live/app", "2.0.0"));
});

test("the label turns the check green, the comment says by whom, and taking it off undoes that", async ({
  github,
  run,
}) => {
  const before = pullRequest(github);
  expect((await run({ on: before })).status).toBe(1);
  expect(github.comments[0]!.body).toContain(`accept it with the \`${LABEL}\` label`);

  github.label(LABEL, "reviewer");
  const step = await run({ on: before });
  expect(findingsOf(step)).toEqual(["accepted provider-major-upgrade live/app/.terraform.lock.hcl"]);
  expect(step).toMatchObject({ status: 0, annotations: [] });
  expect(github.comments[0]!.body).toContain("`reviewer` accepted 1 finding");
  expect(github.comments[0]!.body).not.toContain("are fixed");
  expect(github.requests).toHaveLength(4);

  const withLabel = pullRequest(github, labelled);
  github.unlabel(LABEL, "reviewer");
  expect((await run({ on: withLabel })).status).toBe(1);
});

test("it outlasts a push that changes no version, even a force push", async ({ github, run }) => {
  github.label(LABEL, "reviewer");
  github.push("main", root("live/other"));
  github.push("feature", { ...root("live/app", "2.0.0"), "README.md": "Rebased\n" }, github.origin.tip("main"));
  expect(await run()).toMatchObject({ status: 0, warnings: [] });
});

test("it does not cover a version pushed later, whatever date the commit bears", async ({ github, run }) => {
  github.label(LABEL, "reviewer");
  github.push("feature", root("live/app", "3.0.0"));
  expect((await run()).status).toBe(1);
  expect(github.comments[0]!.body).toContain("remove the label and add it again");
  expect((await run({ on: mergeGroup(github) })).status).toBe(1);

  github.unlabel(LABEL, "reviewer");
  github.label(LABEL, "lead");
  expect((await run()).status).toBe(0);
  expect(github.comments[0]!.body).toContain("`lead` accepted");
});

test("it works in a merge queue, and without a checkout", async ({ github, run }) => {
  github.label("TFLockGuard-Accept", "reviewer");
  github.push("main", root("live/other"));
  expect((await run({ on: mergeGroup(github) })).status).toBe(0);
  expect((await run({ checkout: false })).status).toBe(0);
});

test("it covers a root that only the base has, when nothing was pushed since", async ({ github, run }) => {
  const calling = (version: string) => ({
    "modules/net/main.tf": `module "vpc" {\n  source  = "acme/vpc/widget"\n  version = "${version}"\n}\n`,
  });
  const caller = (directory: string) => ({
    ...root(directory),
    [`${directory}/net.tf`]: 'module "net" {\n  source = "../../modules/net"\n}\n',
  });
  github.push("main", { ...calling("1.0.0"), ...caller("live/a"), ".tflockguard.yml": "fail-on: warning\n" });
  github.push("feature", calling("2.0.0"), github.origin.tip("main"));
  github.push("main", caller("live/b"));
  github.label(LABEL, "reviewer");
  for (const on of [pullRequest(github), mergeGroup(github)]) {
    expect(findingsOf(await run({ on }))).toEqual(["accepted module-upgrade modules/net/main.tf"]);
  }
});

test("it never accepts a missing lock", async ({ github, run }) => {
  github.push("feature", unlockedRoot("live/new"));
  github.label(LABEL, "reviewer");
  const step = await run();
  expect(step.status).toBe(1);
  expect(findingsOf(step)).toContain("new lock-missing live/new/main.tf");
});

test("the workflow chooses the label", async ({ github, run }) => {
  github.label("upgrade approved", "reviewer");
  expect((await run()).status).toBe(1);
  expect((await run({ with: { "accept-label": "upgrade approved" } })).status).toBe(0);
});

test("the event that announces the label needs no record of pushes, but its replay does", async ({ github, run }) => {
  github.label(LABEL, "reviewer");
  github.faults = [{ on: /activity/, status: 404 }];
  const on = pullRequest(github, labelled);
  expect((await run({ on })).status).toBe(0);
  expect((await run({ on, env: { GITHUB_RUN_ATTEMPT: "2" } })).status).toBe(1);
});

test("a run that the label overtook leaves the newer comment alone", async ({ github, run }) => {
  await run();
  const comment = github.comments[0]!;
  const newer = `${comment.body}\nWritten by the run that the label started`;
  github.afterRequest = () => {
    github.afterRequest = undefined;
    github.label(LABEL, "reviewer");
    Object.assign(comment, { body: newer, updatedAt: github.now() });
  };
  await run();
  expect(comment.body).toBe(newer);
});

test.for(["opening", "labelling"])(
  "when opening and labelling both find no comment, and %s writes first, one is left and it is accepted",
  async (first, { github, run }) => {
    const waiting: (() => void)[] = [];
    github.beforeRequest = (request) =>
      request === "POST issues/7/comments" ? new Promise<void>((resolve) => waiting.push(resolve)) : undefined;
    const opening = run();
    await expect.poll(() => waiting, { timeout: 60_000 }).toHaveLength(1);
    github.label(LABEL, "reviewer");
    const labelling = run({ on: pullRequest(github, labelled) });
    await expect.poll(() => waiting, { timeout: 60_000 }).toHaveLength(2);

    for (const release of first === "opening" ? waiting : waiting.toReversed()) release();
    expect(await Promise.all([opening, labelling])).toMatchObject([{ warnings: [] }, { warnings: [] }]);
    expect(github.comments).toMatchObject([{ body: expect.stringContaining("`reviewer` accepted 1 finding") }]);
  },
);

test("a label that comes after the merge changes neither the verdict nor the comment", async ({ github, run }) => {
  github.label(LABEL, "reviewer");
  await run();
  const { body } = github.comments[0]!;
  const before = github.origin.tip("feature")!;
  github.activity.push({ ref: "refs/heads/feature", before, after: NO_COMMIT, timestamp: github.now() });
  github.label("released", "lead");
  const on = pullRequest(github, { ...labelled, label: { name: "released" } });
  Object.assign(on.payload.pull_request, { state: "closed" });
  expect(await run({ on })).toMatchObject({ status: 0, warnings: [] });

  github.unlabel(LABEL, "lead");
  await run({ on });
  expect(github.comments).toMatchObject([{ body }]);
});

describe("it accepts nothing, and the warning says what to do, when", () => {
  test.for<[string, (github: MockGitHub) => void]>([
    ["the pushes cannot be read", (github) => github.faults.push({ on: /activity/, status: 404 })],
    [
      "the record lacks a push",
      (github) => void (github.push("feature", root("live/app", "3.0.0")) && github.activity.pop()),
    ],
    [
      "a push came in the same second",
      (github) => {
        github.secondsPerTick = 0;
        github.push("feature", root("live/app", "3.0.0"));
      },
    ],
    ["nobody is known to have put it on", (github) => void github.labelEvents.pop()],
  ])("%s", async ([, arrange], { github, run }) => {
    github.label(LABEL, "reviewer");
    arrange(github);
    expect(await run()).toMatchObject({ status: 1, warnings: [expect.stringContaining("add it again")] });
  });

  test("labels cannot be read", async ({ github, run }) => {
    github.label(LABEL, "reviewer");
    github.access = "contents";
    const step = await run({ on: mergeGroup(github) });
    expect(step).toMatchObject({ status: 1, warnings: [expect.stringContaining("`pull-requests: read`")] });
  });
});
