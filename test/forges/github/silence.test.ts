import { expect } from "vitest";
import { findingsOf, test } from "./harness.js";
import { root, unlockedRoot } from "./samples.js";

const impatient = { env: { TFLOCKGUARD_DEADLINE_SECONDS: "0.2" } };

test.for([
  ["pass", 0, root("live/app", "1.3.0")],
  ["fail", 1, unlockedRoot("live/new")],
] as const)(
  "an API that never answers is asked once, and the verdict is %s",
  async ([verdict, status, files], { github, run }) => {
    github.push("feature", files);
    github.faults = [{ on: /./, status: "silence" }];
    const step = await run({ ...impatient, with: { "check-run": "true" } });
    expect(step).toMatchObject({ status, outputs: { verdict }, warnings: [expect.stringContaining("did not answer")] });
    expect(step.summary).toContain("### tflockguard");
    expect(github.requests.length).toBeLessThan(2);
  },
);

test("if git gets no answer either, there is status 2 and no hang", async ({ github, run }) => {
  github.push("feature", unlockedRoot("live/new"));
  github.faults = [{ on: /./, status: "silence" }];
  const step = await run({ ...impatient, checkout: {} });
  expect(step).toMatchObject({ status: 2, annotations: [{ message: expect.stringContaining("did not answer") }] });
  expect(step.log).toContain("git got no answer");
});

test.concurrent.for([/GIT/, /comments/])("one silent request (%s) costs nothing", async (on, { github, run }) => {
  github.push("feature", unlockedRoot("live/new"));
  github.faults = [{ on, status: "silence", times: 1 }];
  // Long enough for the requests that are answered, on a busy machine too.
  const step = await run({ env: { TFLOCKGUARD_DEADLINE_SECONDS: "5" }, checkout: {} });
  expect(findingsOf(step)).toEqual(["new lock-missing live/new/main.tf"]);
  expect([step.warnings, github.comments.length, github.faults[0]!.times]).toEqual([[], 1, 0]);
});
