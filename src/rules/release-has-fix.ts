import { count, shorten } from "../common/wording.js";
import { knownBadOf } from "../evidence/known-bad/lookup.js";
import type { ChangeRule } from "./rule.js";
import { atVersion, nameOfProvider } from "./support/providers.js";
import { upgradeAdvice, withSource } from "./support/releases.js";

const MAX_QUOTED = 2;
const MAX_QUOTE_LENGTH = 200;

export const releaseHasFix: ChangeRule = function* ({ head, providers }, { evidence }) {
  for (const change of providers) {
    const { address, after } = change;
    const release = evidence.releases.get(change);
    if (!after || !release?.version) continue;
    const bad = knownBadOf(evidence.knownBad, address).flatMap(({ versions }) => versions);
    // A fix that comes only with a known bad release is no reason to move.
    const best = release.laterPatches.findLastIndex((version) => !bad.includes(version));
    const fixes = release.fixes.filter(({ version }) => release.laterPatches.indexOf(version) <= best);
    if (!fixes[0]) continue;
    const name = `${nameOfProvider(address)} ${release.version}`;
    const quotes = fixes
      .slice(0, MAX_QUOTED)
      .map(({ version, text }) => `${version}: "${shorten(text.replace(/\.$/, ""), MAX_QUOTE_LENGTH)}".`);
    yield {
      ...atVersion(after),
      title: `${name} lacks a fix from ${fixes[0].version}`,
      problem: `${name} lacks ${count(fixes.length, "later fix", "later fixes")} to the provider itself or to a type in use. ${quotes.join(" ")}`,
      remedy: withSource(
        upgradeAdvice(head, address, release.version, release.laterPatches[best] ?? ""),
        release.notesUrl,
      ),
    };
  }
};
