// The whole flow. It returns data, and neither prints nor publishes.
import { newLineTest } from "./changes/changed-lines.js";
import { survey, type Trees } from "./changes/survey.js";
import type { Run } from "./net/run.js";
import type { Review } from "./common/result.js";
import { gatherEvidence } from "./evidence/gather.js";
import { gatherPipelines } from "./evidence/pipelines.js";
import { type Acceptance, applyAcceptance } from "./verdict/acceptance.js";
import { toFindings } from "./verdict/findings.js";
import { collectGaps } from "./verdict/gaps.js";
import { applyIgnores } from "./verdict/ignores.js";
import { addedIgnores } from "./policy/inline-ignores.js";
import { layoutOf } from "./policy/layout.js";
import { loadPolicy } from "./policy/load.js";
import { Observer } from "./verdict/observations.js";
import { overallRisk, rateChanges } from "./verdict/risk.js";
import { observePreview, observeWithStatus } from "./verdict/status.js";
import { byWorkNeeded, summariseRoot } from "./verdict/summaries.js";

export interface ReviewInput extends Trees {
  acceptance?: Acceptance;
}

export async function review(input: ReviewInput, run: Run): Promise<Review> {
  const { head, base, scope, preview } = input;
  const now = run.now;
  const { policy, changes: policyChanges } = await loadPolicy(input, run.options.config);
  const layout = layoutOf(policy, run.options);
  const found = await survey(input, layout, run.options.roots ?? []);

  const evidence = await gatherEvidence(found, input, run, policy);
  const pipelines = await gatherPipelines(input, found);

  const observer = new Observer(policy, { standards: policy, evidence, now });
  const observations = preview ? observePreview(found, observer) : observeWithStatus(found, pipelines, observer);
  applyIgnores(observations, policy.ignore, now);
  const acceptance = input.acceptance && (await applyAcceptance(observations, input.acceptance, layout, found.base));

  const findings = toFindings(observations, {
    failOn: run.options.failOn ?? policy.failOn,
    isNewLine: base ? newLineTest(base, found.changed) : () => false,
    seesAllRoots: !base && scope === ".",
  });
  const changes = rateChanges(found, observations, evidence);
  const roots = found.diffs.map((diff) => summariseRoot(diff, policy.platforms));
  return {
    mode: preview ? "preview" : base ? "comparison" : "audit",
    verdict: findings.some(({ blocking }) => blocking) ? "fail" : "pass",
    risk: overallRisk(changes, findings),
    roots: preview ? byWorkNeeded(roots, findings) : roots,
    changes,
    findings,
    gaps: collectGaps(found, evidence.gaps),
    notes: evidence.notes,
    policyChanges: base ? [...policyChanges, ...(await addedIgnores(base, head, found.changed))] : [],
    acceptance,
  };
}
