import semver from "semver";
import { shorten } from "../../common/wording.js";
import { typeOf } from "../../terraform/provider-address.js";
import { plainText } from "../changelog/parse.js";
import { isFix } from "../changelog/rank.js";
import { affectedBy, type ChangelogFault, faultsIn } from "../changelog/regressions.js";
import { codeWords, prefixesOf, scopeOf, typesAbout, type Usage } from "../changelog/scope.js";
import { affectsType } from "../known-bad/lookup.js";
import type { KnownBadEntry } from "../known-bad/schema.js";
import { blameOf } from "../tracker/blame.js";
import { argumentsReported, isWish, textOf, typesReported } from "../tracker/text.js";
import type { ReleaseFacts, ReleaseTarget } from "./lookup.js";
import type { ArgumentMention, ReleaseSignals } from "./types.js";

const MAX_QUOTE = 300;
const SURENESS = ["mark", "title", "words"];
const REPLACEMENT = /\b(?:replac|re-?creat|force[sd]? ?new)/i;

export function signalsOf(target: ReleaseTarget, facts: ReleaseFacts, usage: Usage): ReleaseSignals {
  const { provider, from, to } = target;
  const { releases, sinceEntries, urls } = facts;
  const providerType = typeOf(provider);
  const prefixes = prefixesOf(usage, providerType);
  const issues = facts.issues
    .filter((issue) => !isWish(issue))
    .map((issue) => {
      const text = textOf(issue);
      return { issue, text, types: typesReported(issue.title, text, prefixes) };
    });

  const faults = faultsIn(sinceEntries, releases, providerType, prefixes)
    .flatMap((fault) => narrowed(fault, usage, providerType))
    .map((fault) => entryOf(fault, provider, facts))
    .filter(({ versions }) => versions.includes(to));
  const reports = issues
    .flatMap(({ issue, text, types }) => {
      const blame = types.length ? blameOf(issue, text, { providerType, from, to, releases }) : undefined;
      return blame ? [{ ...blame, url: issue.url, title: plainText(issue.title), types }] : [];
    })
    .sort((a, b) => SURENESS.indexOf(a.by) - SURENESS.indexOf(b.by));

  const mentions = (key: string, argument: string): ArgumentMention | undefined => {
    const [type, name] = [key.replace(/^resource\./, ""), argument.slice(argument.lastIndexOf(".") + 1)];
    const fix = sinceEntries.find(
      (entry) =>
        entry.text.includes(name) &&
        semver.gt(entry.version, to) &&
        (isFix(entry) || REPLACEMENT.test(entry.text)) &&
        codeWords(entry.text).includes(name) &&
        affectsType({ "resource-types": typesAbout(entry, prefixes) }, type),
    );
    const url = fix && urls.get(fix.version);
    if (url) return { url, source: "changelog" };
    const report = issues.find(
      ({ issue, text, types }) => types.includes(type) && argumentsReported(issue.title, text).has(name),
    );
    return report && { url: report.issue.url, source: "report" };
  };
  return { faults, reports, mentions };
}

/** An entry that names a service and an argument, but no type, is about the types that set that argument. */
function narrowed(fault: ChangelogFault, usage: Usage, providerType: string): ChangelogFault[] {
  const { entry, types } = fault;
  if (!types.some((type) => type.endsWith("*")) || !codeWords(entry.text).length) return [fault];
  const scope = scopeOf(entry, usage, providerType);
  return scope ? [{ ...fault, types: scope.types }] : [];
}

function entryOf(fault: ChangelogFault, provider: string, { releases, released, urls }: ReleaseFacts): KnownBadEntry {
  const { entry, fixed, types } = fault;
  return {
    provider,
    versions: affectedBy(fault, releases),
    fixed: fixed && released.includes(fixed) ? fixed : undefined,
    basis: "changelog",
    "resource-types": types.length ? types : undefined,
    summary: `The notes of ${entry.version} say: "${shorten(entry.text.replace(/\.$/, ""), MAX_QUOTE)}".`,
    url: urls.get(entry.version),
  };
}
