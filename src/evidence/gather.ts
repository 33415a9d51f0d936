// Everything that rules need from outside the repository is gathered here first, and passed on as plain data.
import type { Survey, Trees } from "../changes/survey.js";
import type { Run } from "../net/run.js";
import type { Gap } from "../common/result.js";
import { gatherImpact, type Impacts } from "./upgrades.js";
import { bundledKnownBad, type KnownBadEntry } from "./known-bad/lookup.js";
import { gatherPlans, type PlanEvidence } from "./plans/gather.js";
import { gatherReleases, type ReleaseEvidence } from "./releases/gather.js";

export interface Evidence extends ReleaseEvidence, PlanEvidence {
  impacts: Impacts;
  knownBad: KnownBadEntry[];
  gaps: Gap[];
}

/** What the policy file says about evidence. */
export interface EvidencePolicy {
  knownBadReleases: KnownBadEntry[];
  bundledKnownBadReleases: boolean;
}

export async function gatherEvidence(found: Survey, trees: Trees, run: Run, policy: EvidencePolicy): Promise<Evidence> {
  const plans = await gatherPlans(found, trees, run.options.plans ?? {});
  // One after the other, so that analysing a large upgrade does not use up the network's deadline.
  const releases = await gatherReleases(found.diffs, run);
  const { impacts, gaps } = await gatherImpact(found.diffs, run);
  const knownBad = [...(policy.bundledKnownBadReleases ? bundledKnownBad() : []), ...policy.knownBadReleases];
  return { ...plans, ...releases, impacts, knownBad, gaps: [...gaps, ...plans.gaps, ...releases.gaps] };
}
