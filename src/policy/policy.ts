import type { Engine, FailOn, Severity } from "../common/result.js";
import type { EvidencePolicy } from "../evidence/gather.js";
import type { RuleId } from "../rules/catalog.js";
import type { Standards } from "../rules/rule.js";

export interface IgnoreEntry {
  rule: RuleId;
  path?: string;
  provider?: string;
  reason: string;
  /** The last day on which it holds, as YYYY-MM-DD. */
  until?: string;
}

export interface Policy extends Standards, EvidencePolicy {
  roots: string[];
  exclude: string[];
  engine: Engine | "auto";
  failOn: FailOn;
  rules: Partial<Record<RuleId, Severity | "off">>;
  ignore: IgnoreEntry[];
}

export const DEFAULT_POLICY: Policy = {
  roots: [],
  exclude: [],
  engine: "auto",
  lockFiles: "required",
  constraints: "major",
  modules: "bounded",
  platforms: [],
  minReleaseAgeDays: 3,
  failOn: "error",
  rules: {},
  ignore: [],
  knownBadReleases: [],
  bundledKnownBadReleases: true,
};
