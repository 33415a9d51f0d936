// The unset arguments of a resource whose default differs between two versions.
import { isDeepStrictEqual } from "node:util";
import type { Scope } from "../hcl/evaluator/evaluate.js";
import { attributeNames } from "../hcl/references.js";
import type { Block } from "../hcl/syntax.js";
import type { DefaultValue, Field, Fields } from "../providers/facts/types.js";
import { both, type Existence } from "../terraform/repeats.js";
import { hasSameEffect } from "./same-effect.js";
import type { DefaultChange, Remark } from "./types.js";
import { ignoredChanges } from "./uses.js";
import { isAccepted } from "./validation.js";
import { fieldNamed, presenceOf, writtenIn } from "./written.js";

export function changedDefaults(resource: Block, scope: Scope, before: Fields, after: Fields): Remark[] {
  const ignored = ignoredChanges(resource);
  if (ignored === "all") return [];
  const ignoredPaths = ignored.map(({ steps }) => attributeNames(steps));
  const isIgnored = ({ path }: Remark): boolean =>
    ignoredPaths.some((prefix) => prefix.every((name, index) => path[index] === name));
  return [...walk(resource, scope, before, after, [])].filter((remark) => !isIgnored(remark));
}

/** A nested default matters only where its block is written. */
function* walk(
  holder: Block,
  scope: Scope,
  before: Fields,
  after: Fields,
  path: string[],
  at = holder,
): Generator<Remark> {
  if (before === after) return;
  const written = writtenIn(holder, scope, after, !path.length);
  for (const [name, field] of Object.entries(after)) {
    if (field.syntax === "block" || field.required || field.readOnly) continue;
    const change = compare(name, fieldNamed(before, name), field);
    const { isSet, value } = change ? presenceOf(written, name) : { isSet: "yes", value: undefined };
    if (!change || isSet === "yes") continue;
    const cause = value?.is === "unknown" ? { doubt: "value" as const, origin: value.because } : { origin: value?.at };
    yield { effect: { kind: "default", ...change, holder }, at, path: [...path, name], ...cause };
  }
  for (const { name, body, at: opener, scope: inside, exists } of written.nested) {
    const [old, field] = [fieldNamed(before, name), fieldNamed(after, name)];
    if (exists === "no" || !old?.fields || !field?.fields) continue;
    for (const remark of walk(body, inside, old.fields, field.fields, [...path, name], opener))
      yield exists === "yes" ? remark : { ...remark, doubt: "instances", origin: opener };
  }
}

function compare(
  name: string,
  old: Field | undefined,
  field: Field,
): Omit<DefaultChange, "kind" | "holder"> | undefined {
  const to = field.default ?? null;
  if (!old) {
    // A refresh should fill in a new argument. Where the provider forgets to, one that is force-new replaces.
    if (field.forceNew && (to !== null || !field.computed)) return { from: null, to, was: "absent", replaces: "maybe" };
    return to === true ? { from: null, to, was: "absent", replaces: "no" } : undefined;
  }
  if (old.default === undefined || field.default === undefined || old.readOnly) return undefined;
  const from = old.default;
  // The state holds what the remote system chose, and the configuration now asks for the default, or for nothing.
  if (from === null && old.computed && !field.computed && field.forceNew)
    return { from, to, was: "computed", replaces: "maybe", isNoLongerComputed: true };
  if (hasSameEffect(name, from, to) || (to === null && field.computed)) return undefined;
  if (from === null && old.computed) return { from, to, was: "computed", replaces: field.forceNew ? "maybe" : "no" };
  // With no default on one side the state may hold anything, and a false "will be replaced" is worse than none.
  const replaces = !field.forceNew ? "no" : from === null || to === null ? "maybe" : "yes";
  return { from, to, was: "default", replaces, isFormerRejected: from !== null && rejects(field, from) };
}

function rejects(field: Field, value: DefaultValue): boolean {
  const isListed = field.rejects?.some((rejected) => isDeepStrictEqual(rejected, value)) ?? false;
  return isListed || (typeof value === "string" && !isAccepted(field, value));
}

/** Whether an instance has the block that would hold an argument, and leaves the argument out of it. */
export function leavesUnset(block: Block, scope: Scope, [name = "", ...rest]: string[], isTop = true): Existence {
  const written = writtenIn(block, scope, rest.length ? { [name]: { shape: "list", syntax: "block" } } : {}, isTop);
  if (!rest.length) return ({ yes: "no", no: "yes", unknown: "unknown" } as const)[presenceOf(written, name).isSet];
  return anyOf(
    written.nested.flatMap((nested) =>
      nested.name === name ? both(nested.exists, leavesUnset(nested.body, nested.scope, rest, false)) : [],
    ),
  );
}

export function anyOf(answers: Existence[]): Existence {
  return answers.includes("yes") ? "yes" : answers.includes("unknown") ? "unknown" : "no";
}
