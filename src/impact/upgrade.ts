// One root's upgrade of one provider, as far as some facts can speak for it.
import type { RootDiff } from "../changes/diff.js";
import type { Choice } from "../changes/moves.js";
import { unique } from "../common/collections.js";
import type { ProviderFacts } from "../providers/facts/types.js";
import { addEarlierBreaks, analyse } from "./analyse.js";
import { earlierSpans, isSpokenFor, spanOf } from "./span.js";
import type { ProviderSubject } from "./subjects.js";
import type { Impact, ImpactReport, Lack } from "./types.js";

/** Undefined where the facts have nothing to compare. */
export function judgeUpgrade(
  diff: RootDiff,
  before: Choice,
  after: Choice,
  subjects: ProviderSubject[],
  facts: ProviderFacts,
): ImpactReport | undefined {
  const span = spanOf(before, after, facts.versions);
  if (!span) return undefined;
  const { from, to } = span;
  const { impacts, checked, unknown, withoutDefaults, oneWay } = analyse(diff, subjects, span, facts);
  if (diff.isPreview) {
    addEarlierBreaks(
      impacts,
      earlierSpans(before, span, facts.versions),
      (earlier) => analyse(diff, subjects, earlier, facts).impacts,
    );
  }
  const lacks: Lack[] = [];
  const between = unique(impacts.filter(matters).flatMap((impact) => impact.between ?? []));
  if (!isSpokenFor(from) || !isSpokenFor(to))
    lacks.push({ kind: "release", nearest: unique([...from.near, ...to.near].map(({ text }) => text)) });
  else if (between.length) lacks.push({ kind: "disagreement", between });
  if (unknown.size) lacks.push({ kind: "types", types: [...unknown] });
  if (withoutDefaults.size) lacks.push({ kind: "defaults", types: [...withoutDefaults] });
  return {
    from: from.version.text,
    to: to.version.text,
    impacts,
    checkedTypes: checked.size,
    oneWay: [...oneWay],
    lacks,
  };
}

/** A deprecation and a new argument are notices whichever release brought them. */
function matters({ effect }: Impact): boolean {
  return effect.kind !== "deprecated" && !(effect.kind === "default" && effect.was === "absent");
}
