// Finds the faults whose origin a changelog names.
import semver from "semver";
import { groupBy, unique } from "../../common/collections.js";
import { type NamedVersion, versionsNamedIn } from "../named-versions.js";
import { isFix, type VersionedEntry } from "./rank.js";
import { typesAbout } from "./scope.js";

const FAULT =
  /\b(?:regress|breaking change|revert|crash|panic|accidental|inadvertent|unintend|unintention|mistaken|erroneous)/i;
const KNOWN_ISSUE = /^known issues?\b/i;
/** Each is tested on the words before a version. */
const ORIGIN =
  /\b(?:(?:introduced|started|starting|began|beginning|appeared|came|broke|broken|caused)(?: (?:in|with|by|from))|as of|since|regressions? from)$/;
const UPGRADE = /\b(?:upgrad|updat|migrat|mov)(?:e|es|ed|ing)(?: (?:the|provider|version))*(?: from(?: \S+){1,3})? to$/;
const PLACE = /\b(?:in|with|using|on|after|by)$/;
const INNOCENT =
  /\b(?:reverted|fixed|resolved|deprecated|available|implementation|created|written|stored|imported|provisioned) (?:in|with|using|by)$/;
/** "`weight`, which was introduced in 2.4.0" dates a feature. */
const FEATURE =
  /(?:`[^`]+`(?: (?:field|argument|attribute|property|block))?,?(?: which| that)?|\bit)(?: was| were)? introduced\b/i;
const COMPLAINT = /\b(?:bug|issue|problem|error|fault|case|diff)s?\b/i;
const NOT_OURS_OR_OLDER = /^(?:(?:and|or) (?:earlier|older|below|before|lower)|of (?!the (?:\w+ ){0,2}provider))/;

export interface ChangelogFault {
  /** The first release that has it. */
  origin: string;
  /** The first that does not. Left out where a known issue names none. */
  fixed?: string;
  /** With `*` for any run of characters. Empty for a fault of the provider as a whole. */
  types: string[];
  entry: VersionedEntry;
}

/** `releases` are the provider's versions, which tells them from Python 3.11. `prefixes` start its types' names. */
export function faultsIn(
  entries: VersionedEntry[],
  releases: ReadonlySet<string>,
  providerType: string,
  prefixes: string[],
): ChangelogFault[] {
  const faults = entries.flatMap((entry) => {
    const isKnownIssue = KNOWN_ISSUE.test(entry.section) || KNOWN_ISSUE.test(entry.text);
    if (!isKnownIssue && !isFix(entry) && !/\bregression/i.test(entry.text)) return [];
    const named = versionsNamedIn(entry.text, providerType).filter(({ version }) => releases.has(version));
    const first = (versions: NamedVersion[]): string | undefined =>
      semver.sort(versions.map(({ version }) => version))[0];
    const good = named.filter(isLeftBehind).map(({ version }) => version);
    const suspects = named.filter(({ version }) => semver.lt(version, entry.version) && !good.includes(version));
    const origin = isKnownIssue ? entry.version : first(suspects.filter((name) => blames(name, entry.text)));
    const fixed = isKnownIssue
      ? first(named.filter(({ version }) => semver.gt(version, entry.version)))
      : entry.version;
    const types = origin && typesAbout(entry, prefixes);
    return origin && types ? [{ origin, fixed, types, entry }] : [];
  });
  // A patch's entry is repeated in the next minor, which never had the fault.
  const repeats = groupBy(faults, ({ origin, entry }) => `${origin} ${entry.text.replace(/\W+$/, "")}`);
  return Array.from(repeats.values(), (same) =>
    same.reduce((a, b) => (semver.lt(b.entry.version, a.entry.version) ? b : a)),
  );
}

/** Every release from the origin up to the fix. */
export function affectedBy({ origin, fixed }: ChangelogFault, releases: Iterable<string>): string[] {
  const between = [...releases].filter((version) => fixed && semver.gt(version, origin) && semver.lt(version, fixed));
  return semver.sort(unique([origin, ...between]));
}

/** The A of "from A to B". */
function isLeftBehind({ before, after }: NamedVersion): boolean {
  return /\bfrom$/.test(before) && after.startsWith("to ");
}

function blames({ before, after }: NamedVersion, text: string): boolean {
  if (NOT_OURS_OR_OLDER.test(after) || INNOCENT.test(before)) return false;
  if (UPGRADE.test(before)) return true;
  if (FAULT.test(text))
    return ORIGIN.test(before) || PLACE.test(before) || (/\bfrom$/.test(before) && /^(?:or|and) later/.test(after));
  return ORIGIN.test(before) && (COMPLAINT.test(text) || !FEATURE.test(text));
}
