// Compares a block on each pair of probed releases that could stand for the two ends of an upgrade.
import { cached, perObject } from "../common/collections.js";
import type { Scope } from "../hcl/evaluator/evaluate.js";
import type { Block } from "../hcl/syntax.js";
import type { ProviderFacts, TypeFacts, TypeKey } from "../providers/facts/types.js";
import type { Module } from "../terraform/module.js";
import { compareVersions, type Version } from "../terraform/version.js";
import { compareTypes, keyOf, type Subject } from "./compare.js";
import { isAhead, isBeyond, type Span } from "./span.js";
import type { Impact, Remark } from "./types.js";

export type Weighed = Remark & Pick<Impact, "between">;

export class Scales {
  /** Equal calls share a scope, and so are weighed once. A block alone is no key: units overlay one module differently. */
  private readonly results = perObject<Scope, Map<Module, Map<Block, Weighed[]>>>(() => new Map());
  /** The version in use is later than its facts, and the target is not, so a name that neither knows has come and gone. */
  private readonly isOutdated: boolean;

  constructor(
    private readonly span: Span,
    private readonly facts: ProviderFacts,
    private readonly isLenient: boolean,
  ) {
    this.isOutdated = isAhead(span.from) && !isAhead(span.to);
  }

  mayDiffer(key: TypeKey): boolean {
    return this.isOutdated || new Set(this.typesAt(key)).size > 1;
  }

  /** Where only the type as a whole changes, as when it is deprecated, no value matters. */
  mayDifferInFields(key: TypeKey): boolean {
    return this.isOutdated || new Set(this.typesAt(key).flatMap((type) => (type ? [type.fields] : []))).size > 1;
  }

  private typesAt(key: TypeKey): (TypeFacts | null)[] {
    const { from, to } = this.span;
    return [...from.near, ...to.near].map(({ text }) => this.facts.typeAt(key, text));
  }

  weigh(key: TypeKey, module: Module, block: Block, scope: Scope): Weighed[] {
    const ofModule = cached(this.results(scope), module, () => new Map<Block, Weighed[]>());
    return cached(ofModule, block, () => this.compare(key, { block, module, scope, isLenient: this.isLenient }));
  }

  /** What only some pairs show is uncertain. */
  private compare(key: TypeKey, subject: Subject): Weighed[] {
    const {
      span: { from, to },
      facts,
    } = this;
    const direction = compareVersions(from.version, to.version);
    const results = new Map<string, Map<string, Remark>>();
    const remarksBetween = (old: Version, next: Version): Map<string, Remark> =>
      cached(results, `${old.text} ${next.text}`, () => {
        const remarks =
          compareVersions(old, next) === direction
            ? compareTypes(subject, facts.typeAt(key, old.text), facts.typeAt(key, next.text), this.isOutdated)
            : [];
        // Of the elements of a dynamic block, one that is certain speaks for all.
        return new Map(
          remarks.toSorted((a, b) => Number(!a.doubt) - Number(!b.doubt)).map((remark) => [keyOf(remark), remark]),
        );
      });

    const seen = new Map<string, Weighed>();
    for (const old of from.near) {
      for (const next of to.near) {
        for (const [id, remark] of remarksBetween(old, next)) {
          const isDefault = remark.effect.kind === "default";
          // What the new version rejects, it rejects whichever version came before, and so do the releases after it.
          const olds = isDefault ? from.around : [old];
          const news = !isDefault && direction < 0 && isAhead(to) ? to.near : to.around;
          const isCertain =
            (to.isEnclosed || isBeyond(to)) &&
            (from.isEnclosed || !isDefault) &&
            olds.every((a) => news.every((b) => agree(remark, remarksBetween(a, b).get(id))));
          if (isCertain) seen.set(id, remark);
          else if (!seen.has(id)) seen.set(id, { ...remark, between: [old.text, next.text] });
        }
      }
    }
    return [...seen.values()];
  }
}

function agree({ effect }: Remark, other: Remark | undefined): boolean {
  if (effect.kind !== "default" || other?.effect.kind !== "default") return other !== undefined;
  const describe = ({ from, to, replaces }: typeof effect): string =>
    JSON.stringify([from, to, replaces]).toLowerCase();
  return describe(effect) === describe(other.effect);
}
