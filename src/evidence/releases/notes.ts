import { NO_NOTES, type ReleaseNotes } from "../../common/result.js";
import { listOf, shorten } from "../../common/wording.js";
import { typeOf } from "../../terraform/provider-address.js";
import { relevantEntries } from "../changelog/rank.js";
import type { Usage } from "../changelog/scope.js";
import type { ReleaseFacts, ReleaseTarget } from "./lookup.js";

const MAX_ENTRIES = 8;
const MAX_WARNINGS = 3;
const MAX_LENGTH = 400;

/** Undefined where nothing is known that a reviewer could use. */
export function notesOf(
  { provider, from, to }: ReleaseTarget,
  facts: ReleaseFacts,
  usage: Usage,
): ReleaseNotes | undefined {
  const { urls, upgradeGuide, warnings, undocumented } = facts;
  const entries = relevantEntries(facts.entries, usage, typeOf(provider));
  const latest = facts.laterPatches.at(-1);
  const isUndated = !facts.publishedAt && !facts.unlisted && !facts.failures.length;
  const advisories = [
    ...warnings.slice(0, MAX_WARNINGS).map((warning) => `The registry warns: ${shorten(warning, MAX_LENGTH)}`),
    latest && !facts.unlisted && `A later patch, ${latest}, is available.`,
    isUndated && `The registry gives no date for ${to}, so check its age yourself.`,
    undocumented.length > 0 && `${NO_NOTES} for ${listOf(undocumented)}.`,
  ].filter((advisory) => typeof advisory === "string");
  if (!facts.entries.length && !advisories.length && !upgradeGuide) return undefined;
  return {
    provider,
    from: from ?? "",
    to,
    entries: entries
      .slice(0, MAX_ENTRIES)
      .map(({ version, section, text }) => ({ version, section, text: shorten(text, MAX_LENGTH) })),
    total: entries.length,
    url: urls.get(to) ?? [...urls.values()].at(-1),
    upgradeGuide,
    advisories,
  };
}

export function cautionOf({ unlisted, warnings }: ReleaseFacts): string | undefined {
  if (unlisted) return "not in the registry, so init will fail";
  return warnings.length ? "the registry has a warning" : undefined;
}
