import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { messageOf, UserError } from "../../common/errors.js";
import { needsAttention, type Review, type Severity } from "../../common/result.js";
import { code } from "../../common/wording.js";
import type { ReportChange } from "../../report/json-types.js";
import { renderJson, toReport } from "../../report/json.js";
import { riskiestFirst } from "../../report/priority.js";
import { renderSarifForCodeScanning } from "../../report/sarif.js";
import type { Mishaps } from "./mishaps.js";
import type { Runner } from "./runner.js";

/** A job's outputs may total 1 MB, at two bytes a character, and `affected-roots` needs its share. */
const MAX_CHANGES_LENGTH = 350_000;

export function setOutputs(runner: Runner, review: Review, mishaps: Mishaps): void {
  // Outside the workspace, where no later step can commit it, and apart from other steps' reports.
  const reportFile = path.join(
    mkdtempSync(path.join(runner.env.RUNNER_TEMP || tmpdir(), "tflockguard-")),
    "report.json",
  );
  writeFileSync(reportFile, renderJson(review));

  const { changes } = toReport(review);
  const kept = fitting(changes);
  if (kept.length < changes.length) {
    mishaps.add(
      `The \`changes\` output holds only the ${kept.length} riskiest of ${changes.length}, to fit GitHub's limit.`,
      "Read them all from the file that `report-file` names.",
    );
  }
  const tally = (severity: Severity): string =>
    String(review.findings.filter((finding) => finding.severity === severity && needsAttention(finding)).length);

  runner.setOutput("verdict", review.verdict);
  runner.setOutput("risk", review.risk);
  runner.setOutput("coverage", review.coverage);
  runner.setOutput("errors", tally("error"));
  runner.setOutput("warnings", tally("warning"));
  runner.setOutput("changes", JSON.stringify(kept));
  runner.setOutput("affected-roots", JSON.stringify(review.roots.map((root) => root.path)));
  runner.setOutput("report-file", reportFile);
}

export function writeSarif(file: string, review: Review): void {
  const sarif = renderSarifForCodeScanning(review);
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, sarif);
  } catch (error) {
    throw new UserError(`${code(file)} cannot be written (${messageOf(error)}). Change the \`sarif-file\` input.`);
  }
}

function fitting(changes: ReportChange[]): ReportChange[] {
  if (JSON.stringify(changes).length <= MAX_CHANGES_LENGTH) return changes;
  let length = 1;
  return riskiestFirst(changes).filter((change) => (length += JSON.stringify(change).length + 1) <= MAX_CHANGES_LENGTH);
}
