// The unset arguments of a resource whose default differs between two versions.
import { valueOf } from "../hcl/evaluate.js";
import { attributeNames } from "../hcl/references.js";
import { attributeOf, type Block } from "../hcl/syntax.js";
import type { DefaultValue, Field, Fields } from "../providers/facts/types.js";
import type { DefaultChange, Remark } from "./types.js";
import { ignoredChanges } from "./uses.js";
import { fieldNamed, isSet, writtenIn } from "./written.js";

export function changedDefaults(resource: Block, before: Fields, after: Fields): Remark[] {
  const ignored = ignoredChanges(resource);
  if (ignored === "all" || hasNoInstances(resource)) return [];
  const ignoredPaths = ignored.map(({ steps }) => attributeNames(steps));
  const isIgnored = ({ path }: Remark): boolean =>
    ignoredPaths.some((prefix) => prefix.every((name, index) => path[index] === name));
  return [...walk(resource, before, after, [])].filter((remark) => !isIgnored(remark));
}

function hasNoInstances(block: Block): boolean {
  const each = valueOf(attributeOf(block, "for_each"));
  const isEmpty = each instanceof Map ? !each.size : Array.isArray(each) && !each.length;
  return isEmpty || valueOf(attributeOf(block, "count")) === 0;
}

/** A nested default matters only where its block is written. */
function* walk(holder: Block, before: Fields, after: Fields, path: string[], at = holder): Generator<Remark> {
  const written = writtenIn(holder, after, !path.length);
  for (const [name, field] of Object.entries(after)) {
    if (field.syntax === "block" || field.required || field.readOnly || field.default === undefined) continue;
    const change = compare(fieldNamed(before, name), field);
    if (change && !isSet(written, name))
      yield { effect: { kind: "default", ...change, holder }, at, path: [...path, name] };
  }
  for (const { name, body, at: opener, isDynamic } of written.nested) {
    const [old, field] = [fieldNamed(before, name), fieldNamed(after, name)];
    if (isDynamic && hasNoInstances(opener)) continue;
    if (old?.fields && field?.fields) yield* walk(body, old.fields, field.fields, [...path, name], opener);
  }
}

function compare(old: Field | undefined, field: Field): Omit<DefaultChange, "kind" | "holder"> | undefined {
  const to = field.default ?? null;
  // A refresh fills in a new argument, so it replaces nothing. A new switch that is on is still worth knowing of.
  if (!old) return to === true ? { from: null, to, was: "absent", replaces: "no" } : undefined;
  if (old.default === undefined || old.readOnly) return undefined;
  const from = old.default;
  if (normalised(from) === normalised(to) || (to === null && field.computed)) return undefined;
  if (from === null && old.computed) return { from, to, was: "computed", replaces: field.forceNew ? "maybe" : "no" };
  // With no default on one side the state may hold anything, and a false "will be replaced" is worse than none.
  const replaces = !field.forceNew ? "no" : from === null || to === null ? "maybe" : "yes";
  return { from, to, was: "default", replaces };
}

/** A change of case or type alone is no change, and providers take an empty value for an unset one. */
function normalised(value: DefaultValue | null): string {
  const text = typeof value === "object" ? JSON.stringify(value).replaceAll('"', "") : String(value);
  return ["null", "false", "0", "[]", "{}"].includes(text.toLowerCase()) ? "" : text.toLowerCase();
}

/** Whether a resource has the block that would hold an argument, and leaves the argument out of it. */
export function leavesUnset(block: Block, [name = "", ...rest]: string[], isTop = true): boolean {
  const written = writtenIn(block, rest.length ? { [name]: { shape: "list", syntax: "block" } } : {}, isTop);
  return rest.length
    ? written.nested.some((nested) => nested.name === name && leavesUnset(nested.body, rest, false))
    : !isSet(written, name);
}
