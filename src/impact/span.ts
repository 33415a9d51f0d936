// Which probed versions speak for the two ends of an upgrade.
import type { Choice } from "../changes/moves.js";
import { admits, lowest } from "../terraform/range.js";
import { compareVersions, parseVersion, type Version } from "../terraform/version.js";

/** The bundle's usual step. A probed release that is further behind cannot vouch for a later one. */
const MAX_MINORS_BEHIND = 10;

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
  /** No part of the move lies beyond the versions that speak for its ends. */
  isCovered: boolean;
}

export function spanOf(before: Choice, after: Choice, probed: string[]): Span | undefined {
  const known = probed.flatMap((text) => parseVersion(text) ?? []);
  const [from, to] = [endOf(before, known), endOf(after, known)];
  if (!from || !to) return undefined;
  const [low, high] = compareVersions(from.version, to.version) <= 0 ? [from, to] : [to, from];
  const isCovered =
    low.near.some((version) => compareVersions(version, low.version) <= 0) &&
    low.near.some((version) => version.minor >= low.version.minor - MAX_MINORS_BEHIND) &&
    high.near.some((version) => compareVersions(version, high.version) >= 0);
  return { from, to, isCovered };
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
    isCovered: true,
  }));
}

/** It is later than every probed release of its major, so it may have types and arguments that no facts show. */
export function isAhead({ version, near }: End): boolean {
  return near.every((probed) => compareVersions(probed, version) < 0);
}

function endOf({ version: chosen, terms }: Choice, known: Version[]): End | undefined {
  const version = chosen ?? known.findLast((candidate) => admits(terms, candidate)) ?? lowest(terms);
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
