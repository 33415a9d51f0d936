// The references in a module to its own resources, data sources and calls.
import { groupBy, perObject } from "../common/collections.js";
import { expressionOf, parseExpression, type Step } from "../hcl/expression.js";
import { allAttributes, referencesIn } from "../hcl/references.js";
import type { Position } from "../hcl/source.js";
import { attributeOf, type Block, blocksOf } from "../hcl/syntax.js";
import { splitReference } from "../terraform/definitions.js";
import { addressOf, fullBlocks, type Module } from "../terraform/module.js";
import type { Field, Fields } from "../providers/facts/types.js";
import type { Remark } from "./types.js";
import { fieldNamed } from "./written.js";

export interface Mention {
  /** `aws_vpc.main` or `data.aws_ami.base`. */
  target: string;
  at: Position;
  /** What follows one instance of the target. */
  steps: Step[];
  /** `try()` or `can()` would catch an error in it. */
  guarded: boolean;
}

const mentionsByTarget = perObject((module: Module) => {
  // These blocks name addresses that need not exist any more.
  const blocks = fullBlocks(module).filter(({ type }) => !["moved", "removed", "terraform"].includes(type));
  return groupBy(blocks.flatMap(mentionsIn), (use) => use.target);
});

export function mentionsOf(module: Module, target: string): Mention[] {
  return mentionsByTarget(module).get(target) ?? [];
}

function mentionsIn(block: Block): Mention[] {
  const forEach = attributeOf(block, "for_each");
  const [collection] = forEach && expressionOf(forEach).kind === "traversal" ? referencesIn(forEach) : [];
  const [each, beyond] = collection ? splitReference(collection) : [];

  const attributes = allAttributes(block).filter(({ name }) => name !== "ignore_changes");
  const uses = attributes.flatMap(referencesIn).map((reference): Mention => {
    const { root, steps, guarded } = reference;
    if (root === "self") return { target: addressOf(block), at: reference, steps, guarded };
    const [target, rest] = splitReference(reference);
    if (target === "each.value" && each && !beyond?.length)
      return { target: each, at: reference, steps: rest, guarded };
    return { target, at: reference, steps: rest[0]?.kind === "attribute" ? rest : rest.slice(1), guarded };
  });
  const ignored = ignoredChanges(block);
  return ignored === "all"
    ? uses
    : [...uses, ...ignored.map((entry) => ({ ...entry, target: addressOf(block), guarded: false }))];
}

/** The entries of `lifecycle.ignore_changes`. */
export function ignoredChanges(block: Block): "all" | { at: Position; steps: Step[] }[] {
  const attribute = blocksOf(block, "lifecycle")
    .map((lifecycle) => attributeOf(lifecycle, "ignore_changes"))
    .find(Boolean);
  if (!attribute) return [];
  const value = expressionOf(attribute);
  if (value.kind !== "tuple" || value.items.some((item) => item.kind === "literal" && item.value === "*")) return "all";
  return value.items.flatMap((item) => {
    const path = item.kind === "literal" ? parseExpression(String(item.value)) : item;
    const [base, steps] = path.kind === "traversal" ? [path.base, path.steps] : [path, []];
    const at = { source: attribute.source, start: item.start };
    return base.kind === "name" ? [{ at, steps: [{ kind: "attribute" as const, name: base.name }, ...steps] }] : [];
  });
}

/** What one provider version would say of a reference. */
export function validateMention({ at, steps, guarded }: Mention, fields: Fields, isLenient: boolean): Remark[] {
  const remarks: Remark[] = [];
  const path: string[] = [];
  let current: Field = { shape: "object", fields };
  for (const step of steps) {
    const { shape }: Field = current;
    const isSequence = shape === "list" || shape === "set";
    if (shape === "dynamic" || (shape === "object" && !current.fields)) break;
    if (
      shape === "map"
        ? step.kind !== "splat"
        : isSequence && (step.kind === "splat" || (step.kind === "index" && (shape === "list" || isLenient)))
    ) {
      current = { shape: current.element ?? (current.fields ? "object" : "dynamic"), fields: current.fields };
    } else if (step.kind === "splat") {
      // A splat wraps a single value in a list.
      continue;
    } else if (shape === "object" && step.kind === "attribute") {
      const field = fieldNamed(current.fields, step.name);
      path.push(step.name);
      if (!field) return guarded ? remarks : [{ effect: { kind: "reference-removed" }, at, path }];
      if (field.deprecated) remarks.push({ effect: { kind: "deprecated" }, at, path: [...path] });
      current = field;
    } else {
      const isByName =
        shape === "object" &&
        step.kind === "index" &&
        !(step.key.kind === "literal" && typeof step.key.value === "number");
      return guarded || isLenient || isByName ? remarks : [{ effect: { kind: "reference-shape", shape }, at, path }];
    }
  }
  return remarks;
}
