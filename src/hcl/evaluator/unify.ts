// The types of values, and the one type that Terraform finds for several.
import { perObject } from "../../common/collections.js";
import { ANY, BOOL, extentOfType, innerTypes, NUMBER, STRING, UNSURE, type Value, type ValueType } from "../value.js";
import { giveUp, spend } from "./limits.js";

export function listOf(element: ValueType): ValueType {
  return { kind: "list", element };
}

/** A list or tuple of which nothing more is known. */
export const SEQUENCE: ValueType = { kind: "list", element: UNSURE };
/** A map or object of which nothing more is known. */
export const MAPPING: ValueType = { kind: "map", element: UNSURE };
export const STRINGS: ValueType = { kind: "list", element: STRING };

const structureOf = perObject((data: Value[] | Map<string, Value>): ValueType => {
  if (Array.isArray(data)) return { kind: "tuple", elements: data.map(typeOf) };
  return { kind: "object", attributes: new Map([...data].map(([name, member]) => [name, typeOf(member)])) };
});

export function typeOf(value: Value): ValueType {
  if (value.type) return value.type;
  if (value.is !== "known") return value.is === "null" ? ANY : UNSURE;
  const { data } = value;
  if (typeof data === "object") return structureOf(data);
  return typeof data === "string" ? STRING : typeof data === "number" ? NUMBER : BOOL;
}

export function isSure(type: ValueType): boolean {
  return !extentOfType(type).isUnsure;
}

export function familyOf({ kind }: ValueType): "scalar" | "sequence" | "mapping" | undefined {
  if (kind === "list" || kind === "set" || kind === "tuple") return "sequence";
  if (kind === "map" || kind === "object") return "mapping";
  return kind === "any" || kind === "unsure" ? undefined : "scalar";
}

/** Undefined if either is not sure. */
export function sameType(a: ValueType, b: ValueType): boolean | undefined {
  return isSure(a) && isSure(b) ? looksSame(a, b) : undefined;
}

export function looksSame(a: ValueType, b: ValueType): boolean {
  if (a === b) return true;
  const others = innerTypes(b);
  spend(others.length);
  return haveOneShape(a, b) && innerTypes(a).every((inner, index) => looksSame(inner, others[index] ?? ANY));
}

function haveOneShape(a: ValueType, b: ValueType): boolean {
  if (a.kind === "tuple" && b.kind === "tuple") return a.elements.length === b.elements.length;
  if (a.kind !== "object" || b.kind !== "object") return a.kind === b.kind;
  return a.attributes.size === b.attributes.size && [...a.attributes.keys()].every((name) => b.attributes.has(name));
}

/** A type of the same shape, with other types inside and no optional attributes. */
export function mapInner(type: ValueType, change: (inner: ValueType, index: number) => ValueType): ValueType {
  if (type.kind === "tuple") return { kind: "tuple", elements: type.elements.map(change) };
  if (type.kind !== "object") return "element" in type ? { kind: type.kind, element: change(type.element, 0) } : type;
  const attributes = [...type.attributes].map(([name, inner], index) => [name, change(inner, index)] as const);
  return { kind: "object", attributes: new Map(attributes) };
}

/** The type of a value that may or may not have been converted to `type`. */
export function blurred(type: ValueType): ValueType {
  spend(1);
  return type.kind === "set" || (familyOf(type) ?? "scalar") === "scalar" ? UNSURE : mapInner(type, blurred);
}

/** Undefined if they certainly have no type in common. Follows go-cty's `convert.UnifyUnsafe`, or gives up. */
export function unify(all: ValueType[]): ValueType | undefined {
  spend(all.length);
  const types = [...new Set(all)];
  const [first] = types;
  if (!first || types.length === 1) return first;
  const kinds = new Set(types.map(({ kind }) => kind));
  const families = new Set(types.map(familyOf).filter(Boolean));
  if (families.size === 1 && kinds.has("string")) return STRING;
  if (kinds.has("unsure")) return UNSURE;
  if (kinds.has("any")) {
    if (kinds.size > 2) giveUp();
    return families.has("scalar") ? types.find((type) => type !== ANY) : ANY;
  }
  if (families.size > 1 || families.has("scalar")) return undefined;
  const common =
    kinds.size === 1 ? ofOneKind(types, first) : kinds.has("set") ? withSets(types) : withStructures(types);
  // What may be a tuple or object must not come out as certainly a list or map.
  return common && types.some((type) => "element" in type && !isSure(type)) ? blurred(common) : common;
}

function ofOneKind(types: ValueType[], first: ValueType): ValueType | undefined {
  if (types.every((type) => haveOneShape(type, first))) {
    const rows = types.map(innerTypes);
    const columns = innerTypes(first).map((_, index) => unify(rows.map((row) => row[index] ?? ANY)));
    return columns.includes(undefined) ? undefined : mapInner(first, (_, index) => columns[index] ?? ANY);
  }
  const element = elementFor(types.flatMap(innerTypes));
  return element && { kind: first.kind === "tuple" ? "list" : "map", element };
}

/** Beside a bare null, collections unify to `any`, which Terraform then mostly fails to convert them to. */
function elementFor(members: ValueType[]): ValueType | undefined {
  const element = unify(members);
  return element === ANY && members.some((type) => type !== ANY) ? giveUp() : element;
}

/** Lists with tuples, or maps with objects. */
function withStructures(types: ValueType[]): ValueType {
  const collections = types.filter((type) => "element" in type);
  const members = types.flatMap((type) => ("element" in type ? [] : innerTypes(type)));
  const elements = collections.flatMap(innerTypes);
  if (!members.length) return theOne(collections);
  // Where this fails Terraform tries each type as it stands, and may drop attributes to make one fit.
  const element = unify([elementFor(members) ?? giveUp(), ...elements]) ?? giveUp();
  if (extentOfType(element).hasAny) theOne(members);
  return { kind: collections[0]?.kind === "list" ? "list" : "map", element };
}

/** A list wins over a set, and a set over a tuple, each with its own element type. */
function withSets(types: ValueType[]): ValueType {
  if (!types.every(isSure)) return UNSURE;
  const kind = types.some((type) => type.kind === "list") ? "list" : "set";
  const winner = theOne(types.filter((type) => type.kind === kind));
  const [element = ANY] = innerTypes(winner);
  const common = unify(types.flatMap(innerTypes)) ?? giveUp();
  return element === ANY || looksSame(element, common) ? winner : giveUp();
}

function theOne([first, ...others]: ValueType[]): ValueType {
  return first && others.every((type) => looksSame(type, first)) ? first : giveUp();
}
