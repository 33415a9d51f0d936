// What was written against the first release keeps working, and what its users stored still opens.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { packageFile } from "../../src/common/package.js";
import { losses } from "./losses.js";
import { nameOf, observeDeclarations, observeRun, RECORDING, RUNS } from "./observe.js";

const recorded = JSON.parse(readFileSync(RECORDING, "utf8"));

test("exports, hooks, rules, inputs and outputs are all still there", async () => {
  expect(losses(recorded.declarations, await observeDeclarations(packageFile()))).toEqual([]);
});

test.for(RUNS.map((run) => [nameOf(run), run] as const))("%s", async ([name, run]) => {
  expect(losses(recorded.runs[name], await observeRun(packageFile(), run))).toEqual([]);
});

test("the recording holds a fingerprint of every rule", () => {
  const findings = Object.values(recorded.runs).flatMap(({ report }) => report?.findings ?? []);
  expect(new Set(findings.map(({ rule }) => rule))).toEqual(new Set(recorded.declarations.rules));
});

describe("the comparison", () => {
  const finding = { rule: "lock-missing", fingerprint: "a1", message: "No lock.", roots: ["a"] };
  const report = { risk: "low", findings: [finding], gaps: [{ code: "offline", roots: [] }] };
  const withFinding = (change) => ({ ...report, findings: [{ ...finding, ...change }] });

  test.for([
    { ...report, coverage: "full", risk: "medium", gaps: [] },
    { ...report, findings: [{ rule: "new-rule" }, finding] },
    withFinding({ message: "There is no lock.", roots: ["b", "a"] }),
  ])("allows additions and new wording (%#)", (later) => expect(losses(report, later)).toEqual([]));

  test.for([
    { ...report, findings: [] },
    { ...report, risk: "none" },
    { ...report, gaps: [{ code: "offline" }] },
    withFinding({ fingerprint: "b2" }),
    withFinding({ message: undefined }),
    withFinding({ roots: ["b"] }),
  ])("finds a loss (%#)", (later) => expect(losses(report, later)).toHaveLength(1));
});
