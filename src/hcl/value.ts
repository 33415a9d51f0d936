// What an expression comes to: known, null or unknown.
import { byText } from "../common/collections.js";
import type { Position } from "./source.js";

/**
 * `any` is Terraform's own: the type of a bare `null`, or a constraint that admits all. `unsure` is a type that
 * Terraform knows and we do not. A list or map with `unsure` anywhere in its type may really be a tuple or object.
 */
export type ValueType =
  | { kind: "string" | "number" | "bool" | "any" | "unsure" }
  | { kind: "list" | "set" | "map"; element: ValueType }
  | { kind: "tuple"; elements: ValueType[] }
  /** `optional` holds the default of each attribute that may be left out, which is null if it has none. */
  | { kind: "object"; attributes: Map<string, ValueType>; optional?: Map<string, Value> };

export type Scalar = string | number | boolean;

export interface KnownValue {
  is: "known";
  /** Members may be unknown. Maps and sets are in Terraform's order. */
  data: Scalar | Value[] | Map<string, Value>;
  /** Where it was written, or else computed. */
  at?: Position;
  /**
   * Marks a list, set or map; without it a collection is a tuple or object. `unsure` marks an empty sequence of any
   * kind, or a number or bool that Terraform may have turned into the string that spells it.
   */
  type?: ValueType;
}

export interface UnknownValue {
  is: "unknown";
  /** Null is a visible outcome, as in `unknown ? null : "x"`. */
  mayBeNull: boolean;
  because: Position;
  /** Terraform certainly raises an error here, which `try` and `can` catch. */
  fails?: true;
  /** One of our limits stopped the work. */
  capped?: true;
  type?: ValueType;
}

export type Value = KnownValue | { is: "null"; at?: Position; type?: ValueType } | UnknownValue;

export const STRING: ValueType = { kind: "string" };
export const NUMBER: ValueType = { kind: "number" };
export const BOOL: ValueType = { kind: "bool" };
export const ANY: ValueType = { kind: "any" };
export const UNSURE: ValueType = { kind: "unsure" };

export const nullValue: Value = { is: "null" };

/** Strings and keys are brought into NFC and keys are sorted, as in Terraform. */
export function known(data: KnownValue["data"], at?: Position, type?: ValueType): KnownValue {
  if (typeof data === "string") data = normalized(data);
  else if (data instanceof Map) {
    const entries = [...data].map(([key, member]) => [normalized(key), member] as const);
    data = new Map(entries.sort(([a], [b]) => byBytes(a, b)));
  }
  return type ? { is: "known", data, at, type } : { is: "known", data, at };
}

/** Like Go, replaces half a surrogate pair and parts a run of over 30 marks, which would take quadratic time. */
function normalized(text: string): string {
  if (!/[\u0300-\uffff]/.test(text)) return text;
  return text
    .replace(/\p{Surrogate}/gu, "\ufffd")
    .replace(/[^\P{M}\u034f]{30}(?=[^\P{M}\u034f])/gu, "$&\u034f")
    .normalize();
}

export function unknown(because: Position, mayBeNull = false): UnknownValue {
  return { is: "unknown", mayBeNull, because };
}

/** The result of an expression that Terraform rejects. */
export function failure(because: Position, type = ANY): UnknownValue {
  return { ...unknown(because), fails: true, type };
}

export function fails(value: Value): value is UnknownValue & { fails: true } {
  return value.is === "unknown" && value.fails === true;
}

/** Something computed from an unknown, which is unknown for the same reason. */
export function derived({ because, capped }: UnknownValue, type?: ValueType, mayBeNull = false): UnknownValue {
  const isTyped = type && !extentOfType(type).hasAny;
  return { is: "unknown", mayBeNull, because, ...(capped && { capped }), ...(isTyped && { type }) };
}

export function mayBeNull(value: Value): boolean {
  return value.is === "null" || (value.is === "unknown" && value.mayBeNull);
}

/** A string, number or bool, as Terraform would convert it to a string. */
export function asText(value: Value | undefined): string | undefined {
  return value?.is === "known" && typeof value.data !== "object" ? String(value.data) : undefined;
}

export function asBoolean(value: Value | undefined): boolean | undefined {
  const data = value?.is === "known" ? value.data : undefined;
  if (data === true || data === "true" || data === "1") return true;
  return data === false || data === "false" || data === "0" ? false : undefined;
}

export function asNumber(value: Value | undefined): number | undefined {
  const data = value?.is === "known" ? value.data : undefined;
  return typeof data === "number" ? data : typeof data === "string" ? exactNumber(data) : undefined;
}

/** The members of a tuple, list or set. */
export function asList(value: Value | undefined): Value[] | undefined {
  return value?.is === "known" && Array.isArray(value.data) ? value.data : undefined;
}

/** The members of an object or map. */
export function asMap(value: Value | undefined): Map<string, Value> | undefined {
  return value?.is === "known" && value.data instanceof Map ? value.data : undefined;
}

export function membersOf(value: Value): Value[] | undefined {
  const map = asMap(value);
  return map ? [...map.values()] : asList(value);
}

/** A collection as `for` and `for_each` see it: the key is a name, an index, or in a set the member itself. */
export function entriesOf(value: Value): [key: Value, value: Value][] | undefined {
  if (value.is !== "known" || typeof value.data !== "object") return undefined;
  const isSet = value.type?.kind === "set";
  return [...value.data.entries()].map(([key, member]) => [isSet ? member : known(key, value.at), member]);
}

/** The number that decimal text spells, if a double prints as just that number. Terraform keeps 512 bits. */
export function exactNumber(text: string): number | undefined {
  if (text.length > 100 || !/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) return undefined;
  const number = Number(text);
  const digits = (spelling: string): string => spelling.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
  const isPlain = !String(number).includes("e") && Math.abs(number) <= Number.MAX_SAFE_INTEGER;
  return isPlain && !Object.is(number, -0) && digits(String(number)) === digits(text) ? number : undefined;
}

/** Terraform orders strings by their UTF-8, which differs from UTF-16 past U+D7FF. */
export function byBytes(a: string, b: string): number {
  const isHigh = /[\ud800-\uffff]/;
  return isHigh.test(a) && isHigh.test(b) ? Buffer.compare(Buffer.from(a), Buffer.from(b)) : byText(a, b);
}

/** What a value or type amounts to with all that it holds. Shared parts count each time, and are walked once. */
interface Extent {
  size: number;
  /** The size without what its members hold. */
  breadth: number;
  depth: number;
  unknown: UnknownValue | undefined;
  isUnsure: boolean;
  hasAny: boolean;
}

/** Text weighs one for this many characters, where a member weighs one. */
export const CHARACTERS_PER_UNIT = 16;
const extents = new WeakMap<object, Extent>();

function sum(parts: Extent[], size: number, depth: number): Extent {
  const total: Extent = {
    size,
    breadth: size + parts.length,
    depth,
    unknown: undefined,
    isUnsure: false,
    hasAny: false,
  };
  for (const part of parts) {
    total.size += part.size;
    total.depth = Math.max(total.depth, part.depth + depth);
    if (!total.unknown || (part.unknown?.capped && !total.unknown.capped)) total.unknown = part.unknown;
    total.isUnsure ||= part.isUnsure;
    total.hasAny ||= part.hasAny;
  }
  return total;
}

function remembered(key: object, measure: () => Extent): Extent {
  let extent = extents.get(key);
  if (!extent) extents.set(key, (extent = measure()));
  return extent;
}

export function innerTypes(type: ValueType): ValueType[] {
  if (type.kind === "object") return [...type.attributes.values()];
  return type.kind === "tuple" ? type.elements : "element" in type ? [type.element] : [];
}

export function extentOfType(type: ValueType): Extent {
  return remembered(type, () => {
    const total = sum(innerTypes(type).map(extentOfType), 1, 1);
    return { ...total, isUnsure: total.isUnsure || type === UNSURE, hasAny: total.hasAny || type === ANY };
  });
}

function extentOfMembers(data: Value[] | Map<string, Value>): Extent {
  return remembered(data, () => {
    const names = data instanceof Map ? [...data.keys()].reduce((length, key) => length + key.length, 0) : 0;
    return sum([...data.values()].map(extentOf), 1 + names / CHARACTERS_PER_UNIT, 1);
  });
}

export function extentOf(value: Value): Extent {
  const data = value.is === "known" ? value.data : 0;
  const own =
    typeof data === "object"
      ? extentOfMembers(data)
      : sum([], typeof data === "string" ? 1 + data.length / CHARACTERS_PER_UNIT : 1, 0);
  if (value.is === "unknown") own.unknown = value;
  if (!value.type) return own;
  return Object.assign(sum([own, extentOfType(value.type)], 0, 0), { breadth: own.breadth });
}

/** The value itself if it is unknown, or else an unknown that it holds: a capped one if there is any. */
export function unknownIn(value: Value): UnknownValue | undefined {
  return extentOf(value).unknown;
}

export function isWhollyKnown(value: Value): boolean {
  return !unknownIn(value);
}

/** Equal for values that no expression can tell apart, wherever they were written. Unknowns of one sort share a key. */
export function keyOf(value: Value): string {
  const type = value.type ? `<${typeKey(value.type)}>` : "";
  if (value.is === "null") return `${type}null`;
  if (value.is === "unknown") return `${type}?${+value.mayBeNull}${+!!value.fails}${+!!value.capped}`;
  const { data } = value;
  if (Array.isArray(data)) return `${type}[${data.map(keyOf).join()}]`;
  if (typeof data !== "object") return type + JSON.stringify(data);
  return `${type}{${[...data].map(([key, member]) => JSON.stringify(key) + keyOf(member)).join()}}`;
}

function typeKey(type: ValueType): string {
  const inner = innerTypes(type).map(typeKey);
  const names = type.kind === "object" ? JSON.stringify([...type.attributes.keys()]) : "";
  return inner.length ? `${type.kind}${names}(${inner.join()})` : type.kind;
}

/** A value in HCL on one line, for a message. What passes `limit` characters is cut. */
export function renderValue(value: Value, limit = 60): string {
  const quote = (text: string): string => JSON.stringify(text.slice(0, limit)).replace(/([$%])\{/g, "$1$1{");
  let left = limit;
  const render = (part: Value): string => {
    if (left-- < 0) return "";
    if (part.is !== "known") return part.is === "null" ? "null" : "(unknown)";
    const { data } = part;
    if (typeof data !== "object") return typeof data === "string" ? quote(data) : String(data);
    if (Array.isArray(data)) return `[${data.slice(0, limit).map(render).join(", ")}]`;
    const name = (key: string): string => (/^(?!for$)[a-z_][\w-]*$/i.test(key) ? key : quote(key));
    const entries = [...data].slice(0, limit).map(([key, member]) => `${name(key)} = ${render(member)}`);
    return entries.length ? `{ ${entries.join(", ")} }` : "{}";
  };
  const text = render(value);
  return text.length > limit ? `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}
