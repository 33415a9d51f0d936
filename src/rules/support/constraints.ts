// What `constraint-missing` and `constraint-loose` share.
import { isFullyRead } from "../../terraform/configuration.js";
import type { Severity } from "../../common/result.js";
import { formatConstraint, parseConstraint, type Term } from "../../terraform/constraint.js";
import type { ProviderNeed } from "../../terraform/providers.js";
import { admits, highest, lowest, newestAdmitted, satisfies } from "../../terraform/range.js";
import type { Root } from "../../terraform/repository.js";
import type { Version } from "../../terraform/version.js";
import type { Context, Standards } from "../rule.js";
import { usableLock } from "./roots.js";

/** The providers whose constraints are all in sight. */
export function judgeableNeeds(root: Root): ProviderNeed[] {
  if (root.mayHideConstraints || root.trail.problems.length) return [];
  return [...root.providers.values()].filter(({ isKnown }) => isKnown);
}

/** Before lock files, only an exact pin held a provider still. */
export function widestAllowed(root: Root, standards: Standards): Standards["constraints"] {
  return root.oldCore ? "exact" : standards.constraints;
}

/** A lock holds the version still until someone runs `init -upgrade`. */
export function severityFor({ lock, hasUnreadLock }: Root, { address }: ProviderNeed): Severity {
  return hasUnreadLock || lock?.entries.has(address) || lock?.problems.length ? "warning" : "error";
}

/** The version that runs today, where capping at it is sure to work: the locked one, else the newest that is admitted. */
export function versionToKeep(root: Root, need: ProviderNeed, { evidence }: Context): Version | undefined {
  const published = (!root.lock && isFullyRead(root) && evidence.published.get(need.address)) || [];
  const version = usableLock(root)?.entries.get(need.address)?.version ?? newestAdmitted(need.terms, published);
  return version && admits(need.terms, version) ? version : undefined;
}

/** The widest allowed range around a version, with those of `kept` that still narrow it. */
export function capAt(version: Version, width: Standards["constraints"], kept: Term[] = []): string {
  if (width === "exact") return version.text;
  const cap = width === "minor" ? `~> ${version.text}` : `~> ${version.major}.${version.minor}`;
  const terms = parseConstraint(cap, "provider") ?? [];
  const ends = [lowest(terms), highest(terms)].filter((end) => end !== undefined);
  const narrows = (term: Term): boolean =>
    term.operator === "!=" ? admits(terms, term.version) : !ends.every((end) => satisfies(term, end));
  return formatConstraint([...terms, ...kept.filter(narrows)]);
}
