// Judges one root's upgrade of one provider against the facts.
import type { RootDiff } from "../changes/diff.js";
import { cached } from "../common/collections.js";
import type { Block } from "../hcl/syntax.js";
import { addressOf } from "../terraform/module.js";
import { compareVersions, type Version } from "../terraform/version.js";
import type { ProviderFacts, TypeKey } from "../providers/facts/types.js";
import { compareTypes, keyOf, type Subject } from "./compare.js";
import { leavesUnset } from "./defaults.js";
import { isAhead, type Span } from "./span.js";
import { predecessors, type ProviderSubject } from "./subjects.js";
import type { Impact, Remark } from "./types.js";

type Seen = Remark & Pick<Impact, "between">;

export interface Analysis {
  impacts: Impact[];
  checked: Set<string>;
  /** Types that the facts know on neither side. */
  unknown: Set<string>;
  /** Resource types whose schema is known and whose defaults are not. */
  withoutDefaults: Set<string>;
}

/** A module that many roots share is judged once for each pair of versions. */
export type AnalysisCache = Map<Block, Map<string, Seen[]>>;

export function analyse(
  { base, head }: RootDiff,
  subjects: ProviderSubject[],
  span: Span,
  facts: ProviderFacts,
  cache: AnalysisCache,
): Analysis {
  const analysis: Analysis = { impacts: [], checked: new Set(), unknown: new Set(), withoutDefaults: new Set() };
  const predecessorOf = predecessors(base, head);
  const isLenient = head.oldCore?.minor === 11;
  const versions = [...span.from.near, ...span.to.near];
  for (const { use, block, key } of subjects) {
    const localAddress = addressOf(block);
    const type = localAddress.slice(0, localAddress.lastIndexOf("."));
    const known = key ? versions.flatMap(({ text }) => facts.typeAt(key, text) ?? []) : [];
    if (key !== "provider") (known.length ? analysis.checked : analysis.unknown).add(type);
    if (!key) continue;
    const isUnseen =
      known.length > 0 && isAhead(span.from) && !span.from.near.some(({ text }) => facts.typeAt(key, text));
    if (block.type === "resource" && (isUnseen || known.some(({ planned }) => !planned)))
      analysis.withoutDefaults.add(type);

    const question = `${isLenient} ${[span.from, span.to]
      .flatMap(({ version, around }) => [version, ...around])
      .map(({ text }) => text)
      .join()}`;
    const seen = cached(
      cached(cache, block, () => new Map<string, Seen[]>()),
      question,
      () => weigh({ block, module: use.module, isLenient }, key, span, facts),
    );
    for (const remark of seen) {
      // A default matters only to a resource that exists, and that relied on it before.
      const before = remark.effect.kind === "default" ? predecessorOf(use, localAddress) : undefined;
      if (remark.effect.kind === "default" && !(before && leavesUnset(before, remark.path))) continue;
      analysis.impacts.push({ ...remark, localAddress, address: use.prefix + localAddress });
    }
  }
  return analysis;
}

/**
 * A root that is not pinned may still be written for an earlier major than its range now selects. What the target
 * rejects, it rejects all the same. Defaults are left out, since nothing shows which of them the state holds.
 */
export function addEarlierBreaks(impacts: Impact[], spans: Span[], analyseFrom: (span: Span) => Impact[]): void {
  const identify = (impact: Impact): string => `${impact.address} ${keyOf(impact)}`;
  const known = new Set(impacts.map(identify));
  for (const span of spans) {
    for (const impact of analyseFrom(span)) {
      if (impact.effect.kind === "default" || impact.effect.kind === "deprecated" || known.has(identify(impact)))
        continue;
      known.add(identify(impact));
      impacts.push({ ...impact, worksOn: span.from.version.text });
    }
  }
}

/** Compares each pair of probed versions that could stand for the two ends. What only some pairs show is uncertain. */
function weigh(subject: Subject, key: TypeKey, { from, to }: Span, facts: ProviderFacts): Seen[] {
  const direction = compareVersions(from.version, to.version);
  const results = new Map<string, Map<string, Remark>>();
  const remarksBetween = (old: Version, next: Version): Map<string, Remark> =>
    cached(results, `${old.text} ${next.text}`, () => {
      const remarks =
        compareVersions(old, next) === direction
          ? compareTypes(subject, facts.typeAt(key, old.text), facts.typeAt(key, next.text), isAhead(from))
          : [];
      return new Map(remarks.map((remark) => [keyOf(remark), remark]));
    });

  const seen = new Map<string, Seen>();
  for (const old of from.near) {
    for (const next of to.near) {
      for (const [id, remark] of remarksBetween(old, next)) {
        // What the new version rejects, it rejects whichever version came before.
        const olds = remark.effect.kind === "default" ? from.around : [old];
        const holds = (a: Version, b: Version): boolean => agree(remark, remarksBetween(a, b).get(id));
        const isCertain =
          to.isEnclosed &&
          (from.isEnclosed || remark.effect.kind !== "default") &&
          olds.every((a) => to.around.every((b) => holds(a, b)));
        if (isCertain) seen.set(id, remark);
        else if (!seen.has(id)) seen.set(id, { ...remark, between: [old.text, next.text] });
      }
    }
  }
  return [...seen.values()];
}

function agree({ effect }: Remark, other: Remark | undefined): boolean {
  if (effect.kind !== "default" || other?.effect.kind !== "default") return other !== undefined;
  const describe = ({ from, to, replaces }: typeof effect): string =>
    JSON.stringify([from, to, replaces]).toLowerCase();
  return describe(effect) === describe(other.effect);
}
