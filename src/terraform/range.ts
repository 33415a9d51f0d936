// The set of versions that a list of terms admits.
import { perObject } from "../common/collections.js";
import type { Term } from "./constraint.js";
import { compareVersions, release, type Version } from "./version.js";

/** From narrowest to widest. `majors` has an upper bound, in a later major than its lower one. */
export const WIDTHS = ["exact", "minor", "major", "majors", "unbounded"] as const;
export type Width = (typeof WIDTHS)[number];

export function admits(terms: readonly Term[], version: Version): boolean {
  // Only an exact pin selects a prerelease.
  if (version.prerelease && !terms.some(({ operator }) => operator === "=")) return false;
  return terms.every((term) => satisfies(term, version));
}

export function satisfies({ operator, version: bound, ceiling }: Term, version: Version): boolean {
  const order = compareVersions(version, bound);
  switch (operator) {
    case "=":
      return version.text === bound.text;
    case "!=":
      return version.text !== bound.text;
    case ">":
      return order > 0;
    case ">=":
      return order >= 0;
    case "<":
      return order < 0;
    case "<=":
      return order <= 0;
    case "~>":
      return order >= 0 && (!ceiling || compareVersions(version, ceiling) < 0);
  }
}

/** The earliest version admitted. Undefined means that the terms conflict. */
export const lowest = perObject(findLowest);

/** The upper bound, with its open segments at their largest: `< 4.0.0` gives 3.MAX.MAX. Undefined if there is none. */
export const highest = perObject(findHighest);

function findLowest(terms: readonly Term[]): Version | undefined {
  const pin = terms.find(({ operator }) => operator === "=");
  if (pin) return admits(terms, pin.version) ? pin.version : undefined;
  let candidate = release(0, 0, 0);
  for (const { operator, version } of terms) {
    if (operator !== ">" && operator !== ">=" && operator !== "~>") continue;
    const floor = release(
      version.major,
      version.minor,
      version.patch + (operator === ">" && !version.prerelease ? 1 : 0),
    );
    if (compareVersions(floor, candidate) > 0) candidate = floor;
  }
  const excluded = exclusions(terms);
  while (excluded.delete(candidate.text)) candidate = release(candidate.major, candidate.minor, candidate.patch + 1);
  return admits(terms, candidate) ? candidate : undefined;
}

function findHighest(terms: readonly Term[]): Version | undefined {
  const bounds = terms.flatMap(({ operator, version, ceiling }) => {
    if (operator === "=" || operator === "<=") return [version];
    const limit = operator === "<" ? version : ceiling;
    return limit ? [justBelow(limit)] : [];
  });
  let [top] = bounds.sort(compareVersions);
  const excluded = exclusions(terms);
  while (top && excluded.delete(top.text)) top = justBelow(top);
  return top;
}

function exclusions(terms: readonly Term[]): Set<string> {
  return new Set(terms.filter(({ operator }) => operator === "!=").map(({ version }) => version.text));
}

function justBelow({ major, minor, patch }: Version): Version {
  if (patch) return release(major, minor, patch - 1);
  if (minor) return release(major, minor - 1, Infinity);
  return major ? release(major - 1, Infinity, Infinity) : release(0, 0, 0);
}

export function widthOf(terms: readonly Term[]): Width {
  const top = highest(terms);
  if (!top) return "unbounded";
  const bottom = lowest(terms) ?? top;
  if (top.major !== bottom.major) return "majors";
  return top.minor !== bottom.minor ? "major" : top.patch !== bottom.patch ? "minor" : "exact";
}

/** The one version admitted, where there is only one. */
export function pinOf(terms: readonly Term[]): Version | undefined {
  return widthOf(terms) === "exact" ? lowest(terms) : undefined;
}

/** The one that `init` would choose among some versions, which are ascending. */
export function newestAdmitted(terms: readonly Term[], versions: readonly Version[]): Version | undefined {
  return versions.findLast((version) => admits(terms, version));
}

/** Whether it admits more than one major. */
export function isOpen(terms: Term[]): boolean {
  return ["majors", "unbounded"].includes(widthOf(terms));
}
