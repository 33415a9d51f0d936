// What `count`, `for_each` and `enabled` make of a block.
import { type Scope, valueOf } from "../hcl/evaluator/evaluate.js";
import type { Position } from "../hcl/source.js";
import { attributeOf, type Block, blocksOf } from "../hcl/syntax.js";
import { asBoolean, asNumber, asText, entriesOf, known, unknown, unknownIn, type Value } from "../hcl/value.js";

export type Existence = "yes" | "no" | "unknown";

/** One instance of a block. Where there is none, or nobody can tell, a single one stands in for any. */
export interface Repeat {
  /** `[0]`, `["a"]`, "" for a block that does not repeat, or `[*]` for a stand-in. */
  key: string;
  exists: Existence;
  /** `each` or `count`. */
  names: Map<string, Value>;
  /** Where it became unknown whether it exists. */
  because?: Position;
  /** It stands in for instances past a limit. */
  isCapped?: boolean;
}

export const ANY_KEY = "[*]";
export const MAX_KEYS = 1000;
const NO_NAMES = new Map<string, Value>();

export function repeatsOf(block: Block, scope: Scope): Repeat[] {
  const attribute = attributeOf(block, "count") ?? attributeOf(block, "for_each");
  if (!attribute) {
    const enabled = blocksOf(block, "lifecycle").flatMap((lifecycle) => attributeOf(lifecycle, "enabled") ?? [])[0];
    const value = enabled && valueOf(enabled, scope);
    const isOn = !value || asBoolean(value);
    return [{ ...standIn(isOn === undefined ? "unknown" : isOn ? "yes" : "no", value), key: "" }];
  }
  const value = valueOf(attribute, scope);
  const repeats = attribute.name === "count" ? counted(value) : keyed(value);
  if (!repeats) return [standIn("unknown", unknownIn(value) ?? unknown(attribute))];
  if (repeats.length > MAX_KEYS) return [...repeats.slice(0, MAX_KEYS), { ...standIn("yes"), isCapped: true }];
  return repeats.length ? repeats : [standIn("no")];
}

/** Of an instance inside another. */
export function both(outer: Existence, inner: Existence): Existence {
  return outer === "no" || inner === "no" ? "no" : outer === "yes" ? inner : "unknown";
}

function standIn(exists: Existence, value?: Value): Repeat {
  const cause = value?.is === "unknown" ? value : undefined;
  return { key: ANY_KEY, exists, names: NO_NAMES, because: cause?.because, isCapped: cause?.capped };
}

function counted(value: Value): Repeat[] | undefined {
  // Terraform 0.11 takes a boolean for a count.
  const amount = asNumber(value) ?? (asBoolean(value) === undefined ? undefined : Number(asBoolean(value)));
  if (amount === undefined || amount < 0 || !Number.isInteger(amount)) return undefined;
  return Array.from({ length: Math.min(amount, MAX_KEYS + 1) }, (_, index) =>
    instance(`[${index}]`, "count", { index: known(index) }),
  );
}

function keyed(value: Value): Repeat[] | undefined {
  const entries = entriesOf(value)?.slice(0, MAX_KEYS + 1);
  if (!entries || entries.some(([key]) => asText(key) === undefined)) return undefined;
  return entries.map(([key, member]) => instance(`[${JSON.stringify(asText(key))}]`, "each", { key, value: member }));
}

function instance(key: string, name: string, members: Record<string, Value>): Repeat {
  return { key, exists: "yes", names: new Map([[name, known(new Map(Object.entries(members)))]]) };
}
