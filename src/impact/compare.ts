// What moving between two probed versions does to one block and to the references to it.
import type { Block } from "../hcl/syntax.js";
import { addressOf, type Module } from "../terraform/module.js";
import type { TypeFacts } from "../providers/facts/types.js";
import { changedDefaults } from "./defaults.js";
import type { Remark } from "./types.js";
import { usesOf, validateUse } from "./uses.js";
import { validate } from "./validation.js";

export interface Subject {
  block: Block;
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
  const { block } = subject;
  if (!before)
    return after && isOutdated
      ? remarksOn(subject, after, after).filter(({ effect }) => effect.kind !== "deprecated")
      : [];
  if (!after) return [{ effect: { kind: "type-removed" }, at: block, path: [] }];
  // What the old version objects to as well is not the upgrade's doing, and may be our own misreading.
  const isExplained = ({ effect }: Remark): boolean => isOutdated && effect.kind.endsWith("removed");
  const old = new Set(
    remarksOn(subject, before, before)
      .filter((remark) => !isExplained(remark))
      .map(keyOf),
  );
  const added = remarksOn(subject, after, before).filter((remark) => !old.has(keyOf(remark)));
  return block.type === "resource" ? [...added, ...changedDefaults(block, before.fields, after.fields)] : added;
}

export function keyOf({ effect, at, path }: Remark): string {
  return `${at.source.path} ${at.start} ${effect.kind} ${path.join(".")}`;
}

function remarksOn(
  { block, module, isLenient }: Subject,
  { fields, deprecated }: TypeFacts,
  before: TypeFacts,
): Remark[] {
  const uses = block.type === "provider" ? [] : usesOf(module, addressOf(block));
  return [
    ...(deprecated ? [{ effect: { kind: "deprecated" as const }, at: block, path: [] }] : []),
    ...validate(block, { fields, earlier: before.fields, isLenient }),
    ...uses.flatMap((use) => validateUse(use, fields, isLenient)),
  ];
}
