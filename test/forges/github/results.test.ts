import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { marked } from "marked";
import { describe, expect } from "vitest";
import { sarifFaults } from "../../report/sarif-schema.js";
import { findingsOf, test } from "./harness.js";
import { checkOut } from "./mock/checkout.js";
import { pullRequest } from "./mock/events.js";
import { configuration, many, root, unlockedRoot } from "./samples.js";

test("every output is set", async ({ github, runBuilt: run }) => {
  github.push("feature", { ...root("live/app", "2.0.0"), "live/new/main.tf": configuration("~> 1.0") });
  const { outputs } = await run();
  expect(outputs).toMatchObject({ verdict: "fail", risk: "high", errors: "1", warnings: "1" });
  expect(JSON.parse(outputs["affected-roots"]!)).toEqual(["live/app", "live/new"]);
  const report = JSON.parse(readFileSync(outputs["report-file"]!, "utf8"));
  expect(JSON.parse(outputs.changes!)).toEqual(report.changes);
  // Nothing is known of the upgraded provider, and the new root moves no version.
  expect([outputs.coverage, report.coverage]).toEqual(["partial", "partial"]);
  expect(report.changes).toContainEqual(expect.objectContaining({ root: "live/app", kind: "major", to: "2.0.0" }));
});

test("the changes output stays within a job's limit, and says so", async ({ github, run }) => {
  const prefix = `live/${"long-name/".repeat(80)}r`;
  github.push("main", many(400, root, prefix));
  github.push(
    "feature",
    many(400, (directory) => root(directory, "1.3.0"), prefix),
  );
  const { outputs, warnings } = await run({ with: { comment: "never" } });
  expect(JSON.parse(outputs.changes!).length).toBeGreaterThan(300);
  expect(outputs.changes!.length).toBeLessThanOrEqual(350_000);
  expect(warnings).toEqual([expect.stringContaining("`report-file`")]);
});

test("fail-on comes from the policy unless the workflow gives it", async ({ github, run }) => {
  github.push("main", { ".tflockguard.yml": "fail-on: warning\n" });
  github.push("feature", root("live/app", "2.0.0"));
  expect((await run()).status).toBe(1);
  expect((await run({ with: { "fail-on": "error" } })).status).toBe(0);
});

test("the policy that config names is read from the base", async ({ github, run }) => {
  github.push("main", { "ci/policy.yml": "fail-on: warning\n" });
  github.push("feature", { ...root("live/app", "2.0.0"), "ci/policy.yml": "fail-on: never\n" });
  expect((await run({ with: { config: "./ci/policy.yml" } })).status).toBe(1);
  expect(github.comments[0]!.body).toContain("This changes what the check enforces");
});

test("a plan is read from the workspace", async ({ github, run }) => {
  const resource = { "live/app/thing.tf": 'resource "widget_thing" "a" {}\n' };
  github.push("main", resource);
  github.push("feature", root("live/app", "1.3.0"));
  const on = pullRequest(github);
  const workspace = await checkOut(github, on.sha);
  const replaced = {
    address: "widget_thing.a",
    mode: "managed",
    type: "widget_thing",
    name: "a",
    provider_name: "registry.terraform.io/acme/widget",
    action_reason: "replace_because_cannot_update",
    change: { actions: ["delete", "create"], replace_paths: [["size"]] },
  };
  const plan = { format_version: "1.2", planned_values: {}, resource_changes: [replaced] };
  writeFileSync(path.join(workspace, "plan.json"), JSON.stringify(plan));
  const step = await run({ on, checkout: workspace, with: { plans: "./live/app = plan.json\n" } });
  expect(findingsOf(step)).toContain("new plan-replaces live/app/thing.tf");
});

describe("annotations", () => {
  test("land on the head's lines when the base has moved them; SARIF keeps the checkout's", async ({
    github,
    runBuilt: run,
  }) => {
    github.push("feature", { "live/app/main.tf": configuration(">= 1.0") });
    github.push("main", { "live/app/main.tf": `# One\n# Two\n# Three\n${configuration("~> 1.0")}` });
    const step = await run({ with: { "sarif-file": "out/results.sarif" } });
    expect(step.annotations).toMatchObject([
      { name: "warning", file: "live/app/main.tf", line: 8, title: expect.stringContaining("constraint-loose") },
    ]);
    expect(github.comments[0]!.body).toContain("`live/app/main.tf:8`");

    const sarif = readFileSync(path.join(step.workspace, "out/results.sarif"), "utf8");
    expect(sarifFaults(sarif)).toEqual([]);
    expect(JSON.parse(sarif).runs[0].results[0].locations[0].physicalLocation.region.startLine).toBe(11);
  });

  test("stay within the caps, with what blocks first and room for the one warning", async ({ github, run }) => {
    const loose = (directory: string) => ({ ...root(directory), [`${directory}/main.tf`]: configuration(">= 1.0") });
    github.push("feature", { ...many(12, loose, "live/a"), ...many(12, unlockedRoot, "live/b") });
    github.access = "read";
    const step = await run();
    expect(step.dropped).toBe(0);
    expect(step.annotations).toHaveLength(20);
    expect(step.warnings).toHaveLength(1);
    expect(step.log).toContain("5 findings got no annotation");
    expect(step.summary.match(/`lock-missing`/g)).toHaveLength(12);
    expect(new Set(step.summary.match(/`live\/a\d+\/main\.tf:\d+`/g)).size).toBe(12);
  });

  test("go to different findings before one that many roots repeat", async ({ github, run }) => {
    github.push("main", { ...many(12, root, "live/a"), ...root("live/z") });
    const upgrades = many(12, (directory) => root(directory, "2.0.0"), "live/a");
    github.push("feature", { ...upgrades, ...root("live/z", "3.0.0") });
    const { annotations } = await run();
    expect(annotations).toHaveLength(10);
    expect(annotations.map(({ file }) => file)).toContain("live/z/.terraform.lock.hcl");
  });

  test("are not given to problems that were there before", async ({ github, run }) => {
    github.push("main", unlockedRoot("live/old"));
    github.push("feature", { "live/old/outputs.tf": 'output "a" {\n  value = 1\n}\n' });
    const step = await run();
    expect(findingsOf(step)).toEqual(["existing lock-missing live/old/main.tf"]);
    expect(step).toMatchObject({ status: 0, annotations: [], outputs: { errors: "0" } });
  });
});

describe("a check run", () => {
  test("holds all of 120 annotations, on the pull request's head", async ({ github, run }) => {
    const head = github.push("feature", many(120, unlockedRoot));
    const step = await run({ with: { "check-run": "true" } });
    expect(github.checkRuns).toMatchObject([{ head_sha: head, status: "completed", conclusion: "failure" }]);
    expect(new Set(github.checkRuns[0]!.annotations.map((each) => each.path)).size).toBe(120);
    expect(step, "the step repeats none of them").toMatchObject({ status: 1, annotations: [] });
  });

  test.for([true, false])("shows none twice after a failure (carried out: %s)", async (tookEffect, { github, run }) => {
    github.push("feature", many(120, unlockedRoot));
    github.faults = [{ on: /PATCH check-runs/, status: 502, times: 1, tookEffect }];
    await run({ with: { "check-run": "true" } });
    expect(github.checkRuns[0]!.annotations).toHaveLength(120);
  });
});

test("text from the pull request stays text", async ({ github, runBuilt: run }) => {
  const name = "live/a\n::add-mask::x ##[group]y <img src=x> @acme-team `|`";
  const constraint = "\\n::stop-commands::z ##[error]e <img src=x> @acme-team";
  github.push("feature", { ...unlockedRoot(name), "live/app/main.tf": configuration(constraint) });
  const step = await run();
  expect(step.status).toBe(1);
  expect(step.commands.map(({ name, file }) => [name, Boolean(file)])).toEqual([
    ["error", true],
    ["error", true],
  ]);
  for (const markdown of [github.comments[0]!.body, step.summary]) {
    const html = marked.parse(markdown, { async: false });
    expect(html).toContain("@acme-team");
    expect(html.replace(/<code>.*?<\/code>/g, "")).not.toMatch(/<img|@acme-team/);
  }
});

test.for<[Record<string, string>, RegExp]>([
  [{ comment: "sometimes" }, /`comment` is `sometimes`.*auto, always, never/],
  [{ "check-run": "yes" }, /`check-run` is `yes`.*true, false/],
  [{ "fail-on": "notice" }, /error, warning, never/],
  [{ plans: "plan.json" }, /ROOT=FILE/],
  [{ path: "../elsewhere" }, /directory in the repository/],
  [{ path: "nowhere" }, /nowhere/],
  [{ "sarif-file": "README.md/results.sarif" }, /`sarif-file`/],
])("the bad input %o is one message and status 2", async ([inputs, message], { github, run }) => {
  github.push("feature", { "README.md": "Changed\n" });
  const step = await run({ with: inputs, checkout: inputs["sarif-file"] ? {} : undefined });
  expect(step).toMatchObject({ status: 2, outputs: { verdict: "fail" } });
  expect(step.annotations).toMatchObject([{ name: "error", message: expect.stringMatching(message) }]);
  expect(step.log).not.toMatch(/^\s+at /m);
});

test("the built Action ends with status 2 too, and shows no stack", async ({ github, runBuilt }) => {
  github.push("feature", { "README.md": "Changed\n" });
  const step = await runBuilt({ with: { comment: "sometimes" } });
  expect(step).toMatchObject({ status: 2, outputs: { verdict: "fail" }, annotations: [{ name: "error" }] });
  expect(step.log).not.toMatch(/^\s+at /m);
});
