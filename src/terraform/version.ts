import type { SemVer } from "semver";
import parse from "semver/functions/parse.js";
import { perText } from "../common/collections.js";

export interface Version {
  major: number;
  minor: number;
  patch: number;
  prerelease: string;
  /** Three segments, with any prerelease and build. Two versions are the same only if this is. */
  text: string;
  order: SemVer;
}

export type Move = "major" | "minor" | "patch" | "downgrade";

const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-([\dA-Za-z.-]*))?(\+[\dA-Za-z.-]+)?$/;
/** The largest segment that semver takes. */
const OPEN_SEGMENT = Number.MAX_SAFE_INTEGER;

/** Reads "3", "v3.1" or "3.1.0-beta1+build", padding with zeros. */
export const parseVersion = perText((text): Version | undefined => {
  const [, major, minor = 0, patch = 0, prerelease = "", build = ""] = VERSION.exec(text) ?? [];
  const core = `${Number(major)}.${Number(minor)}.${Number(patch)}${prerelease && `-${prerelease}`}`;
  const order = parse(core, { loose: true });
  return order
    ? { major: order.major, minor: order.minor, patch: order.patch, prerelease, text: core + build, order }
    : undefined;
});

export function release(major: number, minor: number, patch: number): Version {
  const cap = (segment: number): number => Math.min(segment, OPEN_SEGMENT);
  return parseVersion(`${cap(major)}.${cap(minor)}.${cap(patch)}`) as Version;
}

export function compareVersions(a: Version, b: Version): number {
  return a === b ? 0 : a.order.compare(b.order);
}

/** Names a change of version by the position that moved. */
export function moveBetween(from: Version, to: Version): Move | undefined {
  if (from.text === to.text) return undefined;
  if (compareVersions(to, from) < 0) return "downgrade";
  return to.major !== from.major ? "major" : to.minor !== from.minor ? "minor" : "patch";
}

/** The versions among some texts, ascending. */
export function sortedVersions(texts: readonly string[]): Version[] {
  return texts.flatMap((text) => parseVersion(text) ?? []).sort(compareVersions);
}
