// Converts a value to a type, as Terraform does for variables, arguments of functions and branches of conditionals.
import { perObject } from "../../common/collections.js";
import type { Position } from "../source.js";
import {
  ANY,
  asBoolean,
  asNumber,
  asText,
  derived,
  extentOf,
  extentOfType,
  innerTypes,
  known,
  type KnownValue,
  mayBeNull,
  membersOf,
  STRING,
  unknown,
  unknownIn,
  UNSURE,
  type Value,
  type ValueType,
} from "../value.js";
import { attempt, fail, giveUp, spend, spendOnText } from "./limits.js";
import { inSetOrder } from "./sets.js";
import { familyOf, isSure, looksSame, mapInner, MAPPING, typeOf, unify } from "./unify.js";

/** Why Terraform certainly rejects a value. */
export interface Mismatch {
  is: "mismatch";
  /** The keys and indexes that lead to the part at fault. */
  path: (string | number)[];
  /** Such as "a number is required". */
  reason: string;
}

/** The type that values have once they meet a constraint. */
const withoutOptions = perObject((type: ValueType): ValueType => mapInner(type, withoutOptions));
/** The same for a value that we cannot see, where `any` stands for whatever it brings. */
const unseen = perObject((type: ValueType): ValueType => (type === ANY ? UNSURE : mapInner(type, unseen)));

/** Stops with an error on a mismatch. */
export function coerce(value: Value, type: ValueType, at: Position): Value {
  const result = converted(value, type, at);
  return result.is === "mismatch" ? fail() : result;
}

/** `at` is blamed for a part that we cannot be sure of. */
export function converted(value: Value, type: ValueType, at: Position): Value | Mismatch {
  spend(1);
  if (type === ANY || (value.is === "unknown" && value.fails)) return value;
  const own = typeOf(value);
  // Where there are members, they tell more exactly what is wrong.
  const hasOnlyType = value.is !== "known" || (value.type && extentOf(value).breadth === 1);
  if (hasOnlyType && !mayConvert(own, type)) return required(type);
  if (value.is !== "known") {
    if (value.is === "null" && own === ANY) return { ...value, type: withoutOptions(type) };
    return { ...value, type: value.is === "null" && looksSame(own, type) ? own : unseen(type) };
  }
  const { data } = value;
  if (type === UNSURE) return loosened(value, at);
  if (typeof data !== "object") return toScalar(value, type, at);
  if (familyOf(type) !== (Array.isArray(data) ? "sequence" : "mapping")) return required(type);
  if (own === type && isSure(own)) return value;
  spend(extentOf(value).breadth + extentOfType(type).breadth);
  const blamed = value.at ?? at;
  return attempt(
    blamed,
    () => ("element" in type ? toCollection(value, type, blamed) : toStructure(value, type, blamed)),
    unseen(type),
  );
}

/** False only if Terraform has no conversion between the types, whatever the value. */
function mayConvert(from: ValueType, to: ValueType): boolean {
  spend(1 + innerTypes(from).length);
  const [family, wanted] = [familyOf(from), familyOf(to)];
  if (!family || !wanted) return true;
  if (family !== wanted) return false;
  if (family === "scalar") return from === to || from === STRING || to === STRING;
  if (!isSure(from)) return true;
  if ("element" in to) return innerTypes(from).every((inner) => mayConvert(inner, to.element));
  if (to.kind === "tuple") {
    if (from.kind !== "tuple") return false;
    const { elements } = from;
    return elements.length === to.elements.length && to.elements.every((t, i) => mayConvert(elements[i] ?? ANY, t));
  }
  if (to.kind !== "object" || from.kind !== "object") return true;
  return [...to.attributes].every(([name, attribute]) => {
    const inner = from.attributes.get(name);
    return inner ? mayConvert(inner, attribute) : to.optional?.has(name);
  });
}

function mismatch(reason: string): Mismatch {
  return { is: "mismatch", path: [], reason };
}

function required({ kind }: ValueType): Mismatch {
  return mismatch(`${kind === "object" ? "an" : "a"} ${kind} is required`);
}

function toScalar(value: KnownValue, type: ValueType, at: Position): Value | Mismatch {
  if (typeOf(value) === type) return value;
  const text = asText(value) ?? "";
  spendOnText(text.length);
  if (type.kind === "string") return known(text, value.at);
  const data = type.kind === "number" ? asNumber(value) : type.kind === "bool" ? asBoolean(value) : undefined;
  if (data !== undefined) return known(data, value.at);
  // Terraform reads numbers that a double cannot hold, and "1" as a bool.
  const mayFit =
    type.kind === "number" ? /^[-+]?(inf|[\d.][\d.ep+-]*)$/i.test(text) : type.kind === "bool" && value.type === UNSURE;
  return mayFit ? { ...unknown(value.at ?? at), type } : required(type);
}

/** What is certain of a value after Terraform has converted it to a type that we do not know. */
function loosened(value: KnownValue, at: Position): Value | Mismatch {
  const { data } = value;
  if (typeof data === "string") return value;
  if (data instanceof Map) return converted(value, MAPPING, at);
  // As a set it would have another order, and other keys.
  if (Array.isArray(data) && data.length) return derived(unknownIn(value) ?? unknown(value.at ?? at));
  return { ...value, type: UNSURE };
}

function each(
  entries: [string | number, Value][],
  convert: (member: Value, key: string | number) => Value | Mismatch,
): Value[] | Mismatch {
  const members: Value[] = [];
  for (const [key, member] of entries) {
    const result = convert(member, key);
    if (result.is === "mismatch") return { ...result, path: [key, ...result.path] };
    members.push(result);
  }
  return members;
}

function toCollection(
  value: KnownValue,
  type: Extract<ValueType, { element: ValueType }>,
  at: Position,
): Value | Mismatch {
  const keys = [...(value.data as Value[] | Map<string, Value>).keys()];
  const all = (members: Value[], element: ValueType): Value[] | Mismatch =>
    each(
      members.map((member, index) => [keys[index] ?? index, member]),
      (member) => converted(member, element, at),
    );
  let element = withoutOptions(type.element);
  let members = all(membersOf(value) ?? [], type.element);
  if (!Array.isArray(members)) return members;

  // The members decide what `any` stands for.
  if (extentOfType(element).hasAny && members.length) {
    const common = unify(members.map(typeOf));
    if (!common) return mismatch("all elements must have the same type");
    members = all(members, common);
    if (!Array.isArray(members)) giveUp();
    const types = members.map(typeOf);
    element = isSure(common) ? (types[0] ?? common) : common;
    if (isSure(common) && !types.every((own) => looksSame(own, element))) giveUp();
  } else if (extentOfType(element).hasAny && value.type) {
    element = element === ANY && "element" in value.type ? value.type.element : unseen(element);
  }
  const data =
    type.kind === "map"
      ? new Map(members.map((member, index) => [String(keys[index]), member]))
      : type.kind === "set"
        ? inSetOrder(members)
        : members;
  return known(data, value.at, { kind: type.kind, element });
}

function toStructure(value: KnownValue, type: ValueType, at: Position): Value | Mismatch {
  const { data } = value;
  if (type.kind === "tuple" && Array.isArray(data)) {
    const { length } = type.elements;
    if (data.length !== length) return mismatch(`a tuple of ${length} is required`);
    if (value.type && isSure(value.type)) return required(type);
    const members = each([...data.entries()], (member, key) => converted(member, type.elements[+key] ?? ANY, at));
    return Array.isArray(members) ? known(members, value.at) : members;
  }
  if (type.kind !== "object" || !(data instanceof Map)) return required(type);
  const entries: [string, Value][] = [];
  for (const name of type.attributes.keys()) {
    const [given, fallback] = [data.get(name), type.optional?.get(name)];
    const member = fallback && (!given || (given.is === "null" && fallback.is !== "null")) ? fallback : given;
    if (!member) return mismatch(`the attribute ${JSON.stringify(name)} is required`);
    const isFilled = member.is === "unknown" && fallback && !mayBeNull(fallback);
    entries.push([name, isFilled ? { ...member, mayBeNull: false } : member]);
  }
  const members = each(entries, (member, name) => converted(member, type.attributes.get(String(name)) ?? ANY, at));
  if (!Array.isArray(members)) return members;
  return known(new Map(members.map((member, index) => [entries[index]?.[0] ?? "", member])), value.at);
}
