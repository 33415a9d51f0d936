// The whole flow. It returns data, and neither prints nor publishes.
import { type Survey, survey, type Trees } from "./changes/survey.js";
import type { Review } from "./common/result.js";
import { gatherEvidence, type Purpose } from "./evidence/gather.js";
import { gatherPipelines } from "./evidence/pipelines.js";
import { Mounter } from "./modules/mounter.js";
import type { Run } from "./net/run.js";
import { addedIgnores } from "./policy/inline-ignores.js";
import { layoutOf } from "./policy/layout.js";
import { loadPolicy } from "./policy/load.js";
import type { Policy } from "./policy/policy.js";
import { type Acceptance, applyAcceptance } from "./verdict/acceptance.js";
import { conclude } from "./verdict/conclude.js";
import { applyIgnores } from "./verdict/ignores.js";
import { Observer } from "./verdict/observations.js";
import { observePreview, observeWithStatus } from "./verdict/status.js";

export interface ReviewInput extends Trees {
  /** The repository's directory on disk, where installed modules may lie. */
  top?: string;
  acceptance?: Acceptance;
  purpose?: Purpose;
  /** Turns what was found into what is to be judged, such as upgrades that nobody has made yet. */
  suppose?: (found: Survey, tools: ReviewTools) => Promise<Survey>;
}

export interface ReviewTools {
  run: Run;
  mounter: Mounter;
  policy: Policy;
}

export async function review(input: ReviewInput, run: Run): Promise<Review> {
  const { head, base, top } = input;
  const { options, now } = run;
  const { policy, changes: policyChanges } = await loadPolicy(input, options.config);
  const tools = { run, policy, mounter: Mounter.of(run, top) };
  const layout = layoutOf(policy, options);
  const surveyed = await survey(input, { layout, namedRoots: options.roots ?? [], completion: tools.mounter });
  const found = (await input.suppose?.(surveyed, tools)) ?? surveyed;

  const evidence = await gatherEvidence(found, input, tools);
  const observer = new Observer(policy, { standards: policy, evidence, now });
  const observations = found.supposed
    ? observePreview(found, observer)
    : observeWithStatus(found, await gatherPipelines(input, found), observer);
  applyIgnores(observations, policy.ignore, now);
  const acceptance = input.acceptance && (await applyAcceptance(observations, input.acceptance, layout, found));

  return {
    ...conclude(found, observations, evidence, options.failOn ?? policy.failOn),
    policyChanges: base ? [...policyChanges, ...(await addedIgnores(base, head, found.changed))] : [],
    acceptance,
  };
}
