import { describe, expect } from "vitest";
import { commentMarker } from "../../../src/forges/comment.js";
import { test } from "./harness.js";
import { pullRequest } from "./mock/events.js";
import { BOT } from "./mock/state.js";
import { many, root, unlockedRoot } from "./samples.js";

const MARKER = "<!-- tflockguard:v1 comment path=. -->";

test("the marker never changes, and no path can end it early", () => {
  expect(commentMarker(".")).toBe(MARKER);
  expect(commentMarker("live/a-->b")).toBe("<!-- tflockguard:v1 comment path=live%2Fa%2D%2D%3Eb -->");
});

test("one comment is updated in place, and says when the problem is fixed", async ({ github, run }) => {
  const head = github.push("feature", unlockedRoot("live/new"));
  await run();
  expect(github.comments).toHaveLength(1);
  const [comment] = github.comments;
  expect(comment!.body.split("\n", 2)).toEqual([MARKER, "<!-- tflockguard:v1 blocked-before -->"]);
  expect(comment!.body).toContain("1 problem blocks this pull request");
  expect(comment!.body).toContain(`(${github.url}/acme/infra/blob/${head}/live/new/main.tf#L`);

  await run();
  expect(github.requests, "an unchanged comment is not written again").toEqual(["POST graphql", "POST graphql"]);

  github.push("feature", { "live/new/main.tf": null });
  expect((await run()).status).toBe(0);
  expect(github.comments).toEqual([comment]);
  expect(comment!.body).toContain("are fixed");
  expect(comment!.body).not.toContain("live/new");
});

test("auto stays quiet without news, always does not, and never writes nothing", async ({ github, run }) => {
  github.push("feature", { "README.md": "Changed\n" });
  expect(await run()).toMatchObject({ status: 0, annotations: [] });
  expect(github.comments).toEqual([]);

  await run({ with: { comment: "always" } });
  expect(github.comments).toMatchObject([{ body: expect.stringContaining("no version changes and no new problems") }]);

  github.push("feature", unlockedRoot("live/new"));
  expect((await run({ with: { comment: "never" } })).status).toBe(1);
  expect(github.requests).toEqual(["POST graphql"]);
});

test("it is found on a later page, past other people's copies of the marker", async ({ github, run }) => {
  const others = [
    github.comment("contributor", `${MARKER}\nmine`),
    github.comment("github-actions", `${MARKER}\na user with the app's name`),
    github.comment(BOT, `Another workflow, quoting ${MARKER}`),
  ].map((comment) => ({ ...comment }));
  for (let index = 0; index < 220; index++) github.comment("contributor", "+1");
  const ours = github.comment(BOT, `${MARKER}\nold`);
  github.push("feature", unlockedRoot("live/new"));
  await run();
  expect(github.comments).toHaveLength(224);
  expect(github.comments.slice(0, 3)).toEqual(others);
  expect(ours.body).toContain("1 problem blocks");
});

test("an upgrade in 300 roots is one row, and costs four API calls", async ({ github, run }) => {
  github.push("main", many(300, root));
  github.push(
    "feature",
    many(300, (directory) => root(directory, "1.3.0")),
  );
  await run();
  expect(github.comments[0]!.body.match(/^\| acme\/widget .*/gm)).toEqual([expect.stringContaining("and 299 more")]);
  expect(github.requests).toHaveLength(4);
});

test("one cause in many roots is one paragraph in the comment, and whole in the job summary", async ({
  github,
  run,
}) => {
  github.push("feature", many(400, unlockedRoot));
  const step = await run();
  expect(step.warnings).toEqual([]);
  expect(github.comments[0]!.body).toContain("400 problems block");
  expect(github.comments[0]!.body).toMatch(/and 399 more like it.*\n.*\nRun `tflockguard lock live`/);
  expect(step.summary.match(/`lock-missing`/g)).toHaveLength(400);
});

test("steps with different paths keep separate comments", async ({ github, run }) => {
  github.push("feature", { ...unlockedRoot("live/new"), ...unlockedRoot("staging/new") });
  for (const path of ["live", "staging", "./live/"]) await run({ with: { path } });
  expect(github.comments.map(({ body }) => [body.includes("live/new"), body.includes("staging/new")])).toEqual([
    [true, false],
    [false, true],
  ]);
});

test("a superseded run leaves the newer run's comment alone", async ({ github, run }) => {
  github.push("feature", unlockedRoot("live/old"));
  const superseded = pullRequest(github);
  github.push("feature", { "live/old/main.tf": null, ...root("live/app", "1.3.0") });
  await run();
  const { body } = github.comments[0]!;
  expect((await run({ on: superseded })).status).toBe(1);
  expect(github.comments).toMatchObject([{ body }]);
});

test("of two comments that an earlier release left, the older is kept up to date", async ({ github, run }) => {
  const { id } = github.comment(BOT, `${MARKER}\nfirst`);
  github.comment(BOT, `${MARKER}\nsecond`);
  github.push("feature", unlockedRoot("live/new"));
  await run();
  expect(github.comments).toMatchObject([{ id, body: expect.stringContaining("live/new") }]);
});

test.for(["headRepository", "actor", "labels"] as const)(
  "an error in the field %s does not cost the comment",
  async (field, { github, run }) => {
    github.push("feature", unlockedRoot("live/new"));
    github.label("bug", "reviewer");
    github.failingFields = [field];
    expect((await run()).warnings).toEqual([]);
    expect(github.comments).toHaveLength(1);
  },
);

test("a run that cannot finish withdraws the earlier verdict", async ({ github, run }) => {
  github.push("feature", root("live/app", "1.3.0"));
  await run();
  github.push("feature", { ".tflockguard.yml": "lock-file: optional\n" });
  expect(await run()).toMatchObject({ status: 2, outputs: { verdict: "fail" } });
  expect(github.comments).toMatchObject([{ body: expect.stringMatching(/could not run[^]*lock-files/) }]);
});

describe.concurrent("trouble with the API costs the comment and gives one warning", () => {
  const everything = { with: { "check-run": "true" } };

  test.for([
    ["pass", 0, root("live/app", "1.3.0")],
    ["fail", 1, unlockedRoot("live/new")],
  ] as const)("a read-only token leaves a %s as it is", async ([verdict, status, files], { github, run }) => {
    github.push("feature", files);
    github.access = "read";
    const step = await run(everything);
    expect(step).toMatchObject({ status, outputs: { verdict } });
    expect(step.warnings).toEqual([expect.stringMatching(/`pull-requests: write`[^]*`checks: write`/)]);
    expect(step.annotations.filter(({ file }) => file)).toHaveLength(1);
    expect(step.summary).toContain("### tflockguard");
  });

  test("a token that cannot even read pull requests", async ({ github, run }) => {
    github.push("feature", root("live/app", "1.3.0"));
    github.access = "contents";
    expect(await run()).toMatchObject({ status: 0, warnings: [expect.stringContaining("`pull-requests: write`")] });
    expect(await run({ with: { comment: "never" } })).toMatchObject({ status: 0, warnings: [] });
  });

  test("the rate limit, which is not waited out", async ({ github, run }) => {
    github.push("feature", root("live/app", "1.3.0"));
    github.exhaustRateLimit();
    expect(await run(everything)).toMatchObject({ status: 0, warnings: [expect.stringContaining("rate limit")] });
    expect(github.requests).toHaveLength(3);
  });

  test("an outage", async ({ github, run }) => {
    github.push("feature", root("live/app", "1.3.0"));
    github.faults = [{ on: /^POST/, status: 503 }];
    expect(await run()).toMatchObject({ status: 0, warnings: [expect.stringMatching(/503.*Run the job again/)] });
  });

  test("no token", async ({ github, run }) => {
    github.push("feature", root("live/app", "1.3.0"));
    const step = await run({ with: { "github-token": "" } });
    expect(step).toMatchObject({ status: 0, warnings: [expect.stringContaining("`github-token`")] });
  });
});

test.concurrent.for([
  { on: /graphql/, status: 502 },
  { on: /comments/, status: 502 },
  { on: /comments/, status: 502, tookEffect: true },
  { on: /graphql/, status: 403, message: "You have exceeded a secondary rate limit", headers: { "retry-after": "1" } },
])("a passing failure ($status on $on) still ends in exactly one comment", async (fault, { github, run }) => {
  github.push("feature", unlockedRoot("live/new"));
  github.faults = [{ ...fault, times: 1 }];
  expect((await run({ with: { "accept-label": "" } })).warnings).toEqual([]);
  expect(github.faults[0]!.times).toBe(0);
  expect(github.comments).toHaveLength(1);
});
