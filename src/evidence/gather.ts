// Everything that rules need from outside the repository is gathered here first, and passed on as plain data.
import type { ModuleChange } from "../changes/modules.js";
import type { ProviderChange } from "../changes/providers.js";
import type { Survey, Trees } from "../changes/survey.js";
import type { Gap } from "../common/result.js";
import { analyseModule } from "../impact/modules/analyse.js";
import type { ModuleReport } from "../impact/modules/types.js";
import type { Mounter } from "../modules/mounter.js";
import type { Run } from "../net/run.js";
import { bundledKnownBad, type KnownBadEntry } from "./known-bad/lookup.js";
import { gatherPlans, type PlanEvidence } from "./plans/gather.js";
import { type Published, resolveRanges } from "./published.js";
import { gatherReleases, type ReleaseEvidence } from "./releases/gather.js";
import { type ExaminedUpgrade, examineUpgrades } from "./upgrades.js";
import { findWorkingVersions, type WorkingVersions } from "./working-versions.js";

export interface Evidence extends ReleaseEvidence, PlanEvidence {
  upgrades: Map<ProviderChange, ExaminedUpgrade>;
  modules: Map<ModuleChange, ModuleReport>;
  workingVersions: WorkingVersions;
  published: Published;
  knownBad: KnownBadEntry[];
  gaps: Gap[];
}

/** What the policy file says about evidence. */
export interface EvidencePolicy {
  knownBadReleases: KnownBadEntry[];
  bundledKnownBadReleases: boolean;
}

/** What the review is for. An inventory runs no provider unasked, and edits need the newest release of every range. */
export type Purpose = "check" | "inventory" | "edits";

export async function gatherEvidence(
  found: Survey,
  input: Trees & { purpose?: Purpose },
  { run, mounter, policy }: { run: Run; mounter: Mounter; policy: EvidencePolicy },
): Promise<Evidence> {
  const { diffs } = found;
  const plans = await gatherPlans(found, input, run.options.plans ?? {});
  const ranges = await resolveRanges(diffs, run, input.purpose === "edits");
  // One after the other, so that analysing a large upgrade does not make a request time out.
  const releases = await gatherReleases(input.purpose === "edits" ? [] : diffs, run);
  const { upgrades, gaps } = await examineUpgrades(diffs, run, input.purpose === "inventory");
  const searched = run.options.offline || input.purpose === "edits" ? [] : diffs;
  return {
    ...plans,
    ...releases,
    upgrades,
    modules: new Map(diffs.flatMap((diff) => diff.modules.map((change) => [change, analyseModule(diff, change)]))),
    workingVersions: await findWorkingVersions(searched, upgrades, found.head, mounter),
    published: ranges.published,
    knownBad: knownBadFor(policy),
    gaps: [...gaps, ...ranges.gaps, ...plans.gaps, ...releases.gaps],
  };
}

/** All that judging a root as it stands needs, with no request. */
export function standingEvidence(policy: EvidencePolicy): Evidence {
  const maps = { releases: new Map(), replacements: new Map(), upgrades: new Map(), modules: new Map() };
  return {
    ...maps,
    workingVersions: new Map(),
    published: new Map(),
    knownBad: knownBadFor(policy),
    notes: [],
    gaps: [],
  };
}

function knownBadFor(policy: EvidencePolicy): KnownBadEntry[] {
  return [...(policy.bundledKnownBadReleases ? bundledKnownBad() : []), ...policy.knownBadReleases];
}
