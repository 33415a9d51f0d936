import { type Finding, needsAttention, type Proposal, type Review } from "../common/result.js";
import type { Run } from "../net/run.js";
import type { ReviewInput } from "../review.js";
import { infoOf } from "../rules/catalog.js";
import { gate } from "./gate.js";

export function safeProposals(finding: Finding): Proposal[] {
  return infoOf(finding)?.isFixedOnlyByUpgrade ? [] : finding.proposals();
}

/** Gives each finding that asks something of the change the edits that the gate lets through. */
export async function withFixes(result: Review, input: ReviewInput, run: Run): Promise<Review> {
  const proposed = new Map(result.findings.filter(needsAttention).map((finding) => [finding, safeProposals(finding)]));
  const accepted = new Set((await gate(run, input, [...proposed.values()].flat(), { isEachAlone: true })).accepted);
  const findings = result.findings.map((finding) => {
    // Several roots may each need an edit of their own. The first is as much as one suggestion can hold.
    const fix = proposed.get(finding)?.find((proposal) => accepted.has(proposal))?.edits ?? [];
    return { ...finding, fix };
  });
  return { ...result, findings };
}
