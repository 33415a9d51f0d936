// Turns what the rules saw into the result of a review.
import { newLineTest } from "../changes/changed-lines.js";
import type { Survey } from "../changes/survey.js";
import type { FailOn, Review } from "../common/result.js";
import type { Evidence } from "../evidence/gather.js";
import { overallCoverage } from "./coverage.js";
import { toFindings } from "./findings.js";
import { collectGaps } from "./gaps.js";
import type { Observation } from "./observations.js";
import { overallRisk, rateChanges } from "./risk.js";
import { byWorkNeeded, summariseRoot } from "./summaries.js";

export function conclude(
  found: Survey,
  observations: Observation[],
  evidence: Evidence,
  failOn: FailOn,
): Omit<Review, "policyChanges"> {
  const { base, changed, supposed } = found;
  const findings = toFindings(observations, {
    failOn,
    isNewLine: base ? newLineTest(base.tree, changed) : () => false,
  });
  const changes = rateChanges(found, observations, evidence);
  const roots = found.diffs.map(summariseRoot);
  const gaps = collectGaps(found, evidence.gaps);
  return {
    mode: supposed?.mode ?? (base ? "comparison" : "audit"),
    verdict: findings.some(({ blocking }) => blocking) ? "fail" : "pass",
    risk: overallRisk(changes, findings, gaps),
    coverage: overallCoverage(changes, gaps),
    roots: supposed ? byWorkNeeded(roots, findings) : roots,
    current: supposed?.current,
    ...{ changes, findings, gaps, notes: evidence.notes },
  };
}
