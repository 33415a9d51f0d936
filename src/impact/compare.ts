// What moving between two probed versions does to one block and to the references to it.
import { NO_SCOPE, type Scope } from "../hcl/evaluator/evaluate.js";
import type { Block } from "../hcl/syntax.js";
import { addressOf, type Module } from "../terraform/module.js";
import type { TypeFacts } from "../providers/facts/types.js";
import { changedDefaults } from "./defaults.js";
import type { Remark } from "./types.js";
import { mentionsOf, validateMention } from "./uses.js";
import { validate } from "./validation.js";

export interface Subject {
  block: Block;
  /** The values of one instance. With `NO_SCOPE`, what holds for any. */
  scope: Scope;
  module: Module;
  isLenient: boolean;
}

/** `isOutdated`: the version in use is later than `before`, and may have gained what `before` does not know. */
export function compareTypes(
  subject: Subject,
  before: TypeFacts | null,
  after: TypeFacts | null,
  isOutdated: boolean,
): Remark[] {
  const { block, scope } = subject;
  if (before === after && !isOutdated) return [];
  if (!before)
    return after && isOutdated
      ? remarksOn(subject, after, after).filter(({ effect }) => effect.kind !== "deprecated")
      : [];
  if (!after) return [{ effect: { kind: "type-removed" }, at: block, path: [] }];
  // What the old version objects to as well is not the upgrade's doing, and may be our own misreading.
  const isExplained = ({ effect }: Remark): boolean => isOutdated && effect.kind.endsWith("removed");
  const old = new Set(
    remarksOn(subject, before, before, after)
      .filter((remark) => !isExplained(remark))
      .map(keyOf),
  );
  const added = remarksOn(subject, after, before, before).filter((remark) => !old.has(keyOf(remark)));
  const hasDefaults = block.type === "resource" && scope !== NO_SCOPE;
  return hasDefaults ? [...added, ...changedDefaults(block, scope, before.fields, after.fields)] : added;
}

export function keyOf({ effect, at, path }: Remark): string {
  return `${at.source.path} ${at.start} ${effect.kind} ${path.join(".")}`;
}

function remarksOn(
  { block, scope, module, isLenient }: Subject,
  { fields, deprecated }: TypeFacts,
  before: TypeFacts,
  counterpart?: TypeFacts,
): Remark[] {
  const uses = block.type === "provider" || scope !== NO_SCOPE ? [] : mentionsOf(module, addressOf(block));
  return [
    ...(deprecated ? [{ effect: { kind: "deprecated" as const }, at: block, path: [] }] : []),
    ...validate(block, scope, { fields, earlier: before.fields, counterpart: counterpart?.fields, isLenient }),
    ...uses.flatMap((use) => validateMention(use, fields, isLenient)),
  ];
}

/** Whether the new version rejects what is written. */
export function isBreak({ effect }: Pick<Remark, "effect">): boolean {
  return effect.kind !== "default" && effect.kind !== "deprecated";
}
