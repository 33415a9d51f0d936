// Judges one root's upgrade of one provider against the facts, instance by instance.
import type { RootDiff } from "../changes/diff.js";
import { isEdited } from "../changes/edited.js";
import { NO_SCOPE } from "../hcl/evaluator/evaluate.js";
import type { ProviderFacts, TypeKey } from "../providers/facts/types.js";
import { feeding } from "../terraform/definitions.js";
import { instancesOf, ownPosition } from "../terraform/instance.js";
import { addressOf } from "../terraform/module.js";
import { both } from "../terraform/repeats.js";
import { isBreak, keyOf } from "./compare.js";
import { anyOf, leavesUnset } from "./defaults.js";
import { predecessorsOf } from "./predecessors.js";
import { isAhead, type Span } from "./span.js";
import type { ProviderSubject } from "./subjects.js";
import type { Impact } from "./types.js";
import { Scales, type Weighed } from "./weigh.js";

export interface Analysis {
  impacts: Impact[];
  checked: Set<string>;
  /** Types that the facts know on neither side. */
  unknown: Set<string>;
  /** Resource types whose schema is known and whose defaults are not. */
  withoutDefaults: Set<string>;
  /** Resource types in use whose state schema rises. */
  oneWay: Set<string>;
}

const NOT_IN_SCHEMA = ["removed", "now-block", "now-argument"];

export function analyse(diff: RootDiff, subjects: ProviderSubject[], span: Span, facts: ProviderFacts): Analysis {
  const analysis: Analysis = {
    impacts: [],
    checked: new Set(),
    unknown: new Set(),
    withoutDefaults: new Set(),
    oneWay: new Set(),
  };
  const scales = new Scales(span, facts, diff.head.oldCore?.minor === 11);
  for (const subject of subjects) {
    const { use, block, key } = subject;
    const localAddress = addressOf(block);
    const type = localAddress.slice(0, localAddress.lastIndexOf("."));
    const [olds = [], news = []] = [span.from, span.to].map(({ near }) =>
      near.flatMap(({ text }) => (key && facts.typeAt(key, text)) ?? []),
    );
    const known = [...olds, ...news];
    if (key !== "provider") (known.length ? analysis.checked : analysis.unknown).add(type);
    if (!key || !known.length) continue;
    const exists = (): boolean =>
      instancesOf(diff.head)
        .ofBlock(use, block)
        .some((instance) => instance.exists !== "no");
    if (block.type === "resource") {
      const isUnseen = isAhead(span.from) && !olds.length;
      const isUnplanned = isUnseen || known.some(({ planned }) => !planned);
      if (isUnplanned && !analysis.withoutDefaults.has(type) && exists()) analysis.withoutDefaults.add(type);
      const rises = olds.every((old) => news.every((next) => (next.schemaVersion ?? 0) > (old.schemaVersion ?? 0)));
      if (rises && olds.length && news.length && !analysis.oneWay.has(type) && exists()) analysis.oneWay.add(type);
    }
    // Most types are the same in both releases, and no value has to be worked out for those.
    if (!scales.mayDiffer(key)) continue;
    for (const remark of judge(diff, subject, key, scales)) {
      const isIgnored = block.isOverridden && remark.path.length === 1 && NOT_IN_SCHEMA.includes(remark.effect.kind);
      analysis.impacts.push({ ...remark, use, localAddress, address: use.prefix + localAddress, isIgnored });
    }
  }
  return analysis;
}

function judge({ base, head }: RootDiff, { use, block }: ProviderSubject, key: TypeKey, scales: Scales): Weighed[] {
  const found = new Map<string, Weighed>();
  const note = (remark: Weighed): void => {
    const known = found.get(keyOf(remark));
    if (!known || (known.doubt && !remark.doubt)) found.set(keyOf(remark), remark);
  };
  const always = scales.weigh(key, use.module, block, NO_SCOPE);
  // Working out which instances there are can cost far more than all the rest.
  if (!scales.mayDifferInFields(key)) return always;
  const instances = instancesOf(head)
    .ofBlock(use, block)
    .filter(({ exists }) => exists !== "no");
  // A doubt about a value is settled by the instances, and without any there is no value to doubt.
  always.filter(({ doubt }) => doubt !== "value").forEach(note);

  let predecessors: ReturnType<typeof predecessorsOf> | undefined;
  for (const instance of instances) {
    for (const remark of scales.weigh(key, use.module, block, instance.scope)) {
      let holds = instance.exists;
      let because = instance.because;
      if (remark.effect.kind === "default") {
        // A default matters only to a resource that exists, and that relied on it before.
        const olds = (predecessors ??= predecessorsOf(base, head, use, block))(instance);
        holds = both(holds, anyOf(olds.map((old) => both(old.exists, leavesUnset(old.block, old.scope, remark.path)))));
        because ??= olds[0]?.because;
      } else if (remark.effect.kind === "value-shape" && remark.doubt === "value" && base) {
        // That the value had the old shape follows only while nothing that feeds it is edited.
        const fed = feeding([{ use, address: addressOf(block), name: remark.path[0], block }]);
        if (base !== head && [...fed].some((definition) => isEdited({ ...definition, block: undefined }, base)))
          continue;
      }
      const origin = remark.origin && ownPosition(remark.origin, instance.module);
      if (holds === "yes" || (holds === "unknown" && remark.doubt)) note({ ...remark, origin });
      else if (holds === "unknown") note({ ...remark, doubt: "instances", origin: because });
    }
  }
  return [...found.values()];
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
      if (!isBreak(impact) || known.has(identify(impact))) continue;
      known.add(identify(impact));
      impacts.push({ ...impact, worksOn: span.from.version.text });
    }
  }
}
