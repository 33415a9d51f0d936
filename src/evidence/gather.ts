// Everything that rules need from outside the repository is gathered here first, and passed on as plain data.
import type { RootDiff } from "../changes/diff.js";
import type { Settings } from "../common/request.js";
import type { Gap, ReleaseNotes } from "../common/result.js";
import { gatherImpact, type Impacts } from "./impact/gather.js";
import type { KnownBadEntry } from "./known-bad/schema.js";

export interface Evidence {
  impacts: Impacts;
  notes: ReleaseNotes[];
  gaps: Gap[];
}

/** What the policy file says about evidence. */
export interface EvidencePolicy {
  knownBadReleases: KnownBadEntry[];
  bundledKnownBadReleases: boolean;
}

export async function gatherEvidence(diffs: RootDiff[], settings: Settings, policy: EvidencePolicy): Promise<Evidence> {
  void policy;
  const { impacts, gaps } = await gatherImpact(diffs, settings);
  return { impacts, notes: [], gaps };
}
