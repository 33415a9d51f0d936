// Which probed versions speak for the two ends of an upgrade.
import type { Choice } from "../changes/moves.js";
import { admits, lowest, newestAdmitted } from "../terraform/range.js";
import { compareVersions, parseVersion, sortedVersions, type Version } from "../terraform/version.js";

export interface End {
  version: Version;
  /** Itself if it was probed, else its nearest neighbours. A fact holds for it only if it holds for all of these. */
  around: Version[];
  /** Those of `around` in its own major. Across a major, a neighbour says nothing of what it may do. */
  near: Version[];
  /** It was probed, or lies between two that were. */
  isEnclosed: boolean;
}

export interface Span {
  from: End;
  to: End;
}

/** Undefined where the facts have no two releases to compare. */
export function spanOf(before: Choice, after: Choice, probed: string[]): Span | undefined {
  const known = sortedVersions(probed);
  const [from, to] = [endOf(before, known), endOf(after, known)];
  if (!from || !to) return undefined;
  // What the last known release rejects, later majors reject too.
  if (!to.near.length && isBeyond(to) && from.version.major < to.version.major) to.near = to.around;
  const direction = compareVersions(from.version, to.version);
  const isCompared = from.near.some((old) => to.near.some((next) => compareVersions(old, next) === direction));
  return isCompared ? { from, to } : undefined;
}

/** It was probed, or lies between two probed releases of its major. */
export function isSpokenFor({ version, near }: End): boolean {
  return near.length === 2 || near[0]?.text === version.text;
}

/** It is later than every probed release. */
export function isBeyond({ version, around }: End): boolean {
  return around.length > 0 && around.every((probed) => compareVersions(probed, version) < 0);
}

/** The same move from the last probed release of each earlier major that an unpinned root admits, newest first. */
export function earlierSpans({ version: chosen, terms }: Choice, { from, to }: Span, probed: string[]): Span[] {
  const below = Math.min(from.version.major, to.version.major);
  const admitted = (chosen ? [] : probed)
    .flatMap((text) => parseVersion(text) ?? [])
    .filter((version) => version.major < below && admits(terms, version));
  return [...new Map(admitted.map((version) => [version.major, version])).values()].reverse().map((version) => ({
    from: { version, around: [version], near: [version], isEnclosed: true },
    to,
  }));
}

/** It is later than every probed release of its major, so it may have types and arguments that no facts show. */
export function isAhead({ version, near }: End): boolean {
  return near.every((probed) => compareVersions(probed, version) < 0);
}

export function endAt(version: Version, probed: string[]): End | undefined {
  return endOf({ version, terms: [] }, sortedVersions(probed));
}

function endOf({ version: chosen, newest, terms }: Choice, known: Version[]): End | undefined {
  const version = chosen ?? newest ?? newestAdmitted(terms, known) ?? lowest(terms);
  if (!version) return undefined;
  const below = known.findLast((candidate) => compareVersions(candidate, version) <= 0);
  const above = known.find((candidate) => compareVersions(candidate, version) >= 0);
  const around = [...new Set([below, above])].filter((candidate) => candidate !== undefined);
  return {
    version,
    around,
    near: around.filter(({ major }) => major === version.major),
    isEnclosed: Boolean(below && above),
  };
}
