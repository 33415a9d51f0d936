// The whole flow. It returns data, and neither prints nor publishes.
import { newLineTest } from "./changes/changed-lines.js";
import { survey, type Trees } from "./changes/survey.js";
import type { Settings } from "./common/request.js";
import type { Review } from "./common/result.js";
import { gatherEvidence } from "./evidence/gather.js";
import { gatherPipelines } from "./evidence/pipelines.js";
import { type Acceptance, applyAcceptance } from "./policy/acceptance.js";
import { toFindings } from "./policy/findings.js";
import { collectGaps } from "./policy/gaps.js";
import { applyIgnores } from "./policy/ignores.js";
import { addedIgnores } from "./policy/inline-ignores.js";
import { layoutOf } from "./policy/layout.js";
import { loadPolicy } from "./policy/load.js";
import { Observer } from "./policy/observations.js";
import { overallRisk, rateChanges } from "./policy/risk.js";
import { observePreview, observeWithStatus } from "./policy/status.js";
import { byWorkNeeded, summariseRoot } from "./policy/summaries.js";

export interface ReviewInput extends Trees {
  acceptance?: Acceptance;
}

export async function review(input: ReviewInput, settings: Settings): Promise<Review> {
  const { head, base, scope, preview } = input;
  const now = settings.now ?? new Date();
  const { policy, changes: policyChanges } = await loadPolicy(input, settings.config);
  const layout = layoutOf(policy, settings);
  const found = await survey(input, layout, settings.roots ?? []);

  const evidence = await gatherEvidence(found, input, settings, policy);
  const pipelines = await gatherPipelines(input, found.changed);

  const observer = new Observer(policy, { standards: policy, evidence, now });
  const observations = preview ? observePreview(found, observer) : observeWithStatus(found, pipelines, observer);
  applyIgnores(observations, policy.ignore, now);
  const acceptance = input.acceptance && (await applyAcceptance(observations, input.acceptance, layout, found.base));

  const findings = toFindings(observations, {
    failOn: settings.failOn ?? policy.failOn,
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
