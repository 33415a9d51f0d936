import { createRequire } from "node:module";
import { expect, it } from "vitest";
import type { Review } from "../../src/common/result.js";
import { renderSarif, renderSarifForCodeScanning } from "../../src/report/sarif.js";
import { finding, review } from "./markdown-samples.js";
import { sarifFaults } from "./sarif-schema.js";

const run = (input: Review) => JSON.parse(renderSarif(input)).runs[0];

const full = review({
  findings: [
    finding({ file: "live/my app/#1.tf", related: [{ file: "modules/a/main.tf", line: 9, label: "required here" }] }),
    finding({ rule: "core-unpinned", severity: "notice", status: "existing", blocking: false }),
    finding({ status: "ignored", reason: "retired in May", blocking: false }),
  ],
  gaps: [{ code: "offline", message: "Release dates were not read." }],
});

it("is valid against the SARIF 2.1.0 schema, with findings or without", () => {
  expect(sarifFaults(renderSarif(full))).toEqual([]);
  expect(sarifFaults(renderSarif(review()))).toEqual([]);
  expect(sarifFaults(renderSarif(full).replace('"note"', '"notice"'))).not.toEqual([]);
});

it("describes each rule that it uses, and points results at them", () => {
  const { tool, results } = run(full);
  expect(tool.driver.semanticVersion).toBe(createRequire(import.meta.url)("../../package.json").version);
  expect(tool.driver.rules).toHaveLength(2);
  for (const result of results) {
    expect(tool.driver.rules[result.ruleIndex]).toMatchObject({
      id: result.ruleId,
      help: { text: expect.any(String) },
    });
  }
});

it("carries location, level, status and gaps", () => {
  const { results, invocations } = run(full);
  expect(results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: "live/my%20app/%231.tf" },
    region: { startLine: 3 },
  });
  expect(results).toMatchObject([
    { level: "error", baselineState: "new", suppressions: [] },
    { level: "note", baselineState: "unchanged", suppressions: [] },
    { suppressions: [{ justification: "retired in May" }] },
  ]);
  expect(invocations[0].toolExecutionNotifications).toMatchObject([{ descriptor: { id: "offline" } }]);
});

it("gives code scanning no ignored finding, which would be an open alert there", () => {
  expect(JSON.parse(renderSarifForCodeScanning(full)).runs[0].results).toEqual(run(full).results.slice(0, 2));
});

it("leaves the line hash to the upload, so that stored alerts stay what they are", () => {
  expect(run(full).results[0].partialFingerprints).toEqual({ "tflockguard/v1": "0123456789abcdef" });
});

it("lets no link through in a message", () => {
  const { results } = run(review({ findings: [finding({ problem: "[a](https://e.example) {0}", remedy: "b" })] }));
  expect(results[0].message.text).toBe("[a] (https://e.example) {{0}} b");
});
