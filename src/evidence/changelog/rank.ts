import semver from "semver";
import type { ChangelogEntry } from "./parse.js";
import { scopeOf, type EntryScope, type Usage } from "./scope.js";

export interface VersionedEntry extends ChangelogEntry {
  version: string;
}

type ScopedEntry = VersionedEntry & EntryScope;

const BREAKING = /breaking|incompatib/i;
const NOTICE = /note|deprecat|known issue|upgrade|remov|security/i;
const FIX_SECTION = /fix|bug|security/i;
const CHANGES_DEFAULT = /\bdefault(?:s|ed|ing)?\b/i;
const ADDITION = /\b(?:support for|add(?:s|ed|ing)?|export(?:s|ed|ing)?|new)\b/i;

/** The entries that concern a configuration, the most pressing first. */
export function relevantEntries(entries: VersionedEntry[], usage: Usage, providerType: string): ScopedEntry[] {
  const ranked = entries
    .flatMap((entry) => {
      const scope = scopeOf(entry, usage, providerType);
      return scope ? [{ entry: { ...entry, ...scope }, weight: weightOf({ ...entry, ...scope }) }] : [];
    })
    .sort((a, b) => b.weight - a.weight || semver.compare(a.entry.version, b.entry.version));
  // Backports and pre-releases repeat entries.
  const seen = new Set<string>();
  return ranked.map(({ entry }) => entry).filter(({ text }) => !seen.has(text) && seen.add(text));
}

export function isFix({ section, text }: ChangelogEntry): boolean {
  return FIX_SECTION.test(section) || /(?:^|: | - )(?:(?:hot|bug)?fix(?:e[sd]|ing)?|revert(?:s|ed|ing)?)\b/i.test(text);
}

/** Each test outweighs all those after it. */
function weightOf(entry: ScopedEntry): number {
  const { section, text, version, types, namesArgument } = entry;
  const isBreaking =
    BREAKING.test(section) ||
    /\bbreaking change|^\w+(?:\(.*\))?!:/i.test(text) ||
    (/^\d+\.0\.0$/.test(version) && /note/i.test(section));
  const isAddition = ADDITION.test(text) && !isBreaking && !isFix(entry);
  // A default bites exactly those who do not name the argument.
  const changesDefault = CHANGES_DEFAULT.test(text) && types.length > 0 && !isAddition;
  const tests = [
    isBreaking,
    namesArgument || changesDefault,
    isBreaking && changesDefault,
    NOTICE.test(section),
    !isAddition,
    namesArgument,
    types.length > 0,
  ];
  return tests.reduce((weight, passed) => 2 * weight + Number(passed), 0);
}
