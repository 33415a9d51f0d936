import {
  ANY,
  asBoolean,
  asList,
  asMap,
  asText,
  BOOL,
  derived,
  innerTypes,
  known,
  membersOf,
  nullValue,
  NUMBER,
  STRING,
  unknownIn,
  UNSURE,
  type Value,
  type ValueType,
} from "../../value.js";
import { anyOf } from "../choice.js";
import { coerce } from "../convert.js";
import { fail, giveUp, spend } from "../limits.js";
import { equals, obstacle } from "../operators.js";
import { withoutRepeats } from "../sets.js";
import { familyOf, isSure, listOf, looksSame, MAPPING, SEQUENCE, STRINGS, typeOf, unify } from "../unify.js";
import {
  type Argument,
  as,
  type Builtins,
  characters,
  items,
  MANY,
  mapping,
  ordered,
  present,
  text,
  texts,
  whole,
} from "./arguments.js";

export function collectionFunctions(): Builtins {
  const to = (type: ValueType): Builtins[string] => [UNSURE, (value) => coerce(value, type, value.call)];
  return {
    alltrue: [BOOL, (list) => quantify(list, false)],
    anytrue: [BOOL, (list) => quantify(list, true)],
    coalesce: [UNSURE, (first, ...rest) => coalesce([first, ...rest]), MANY],
    coalescelist: [SEQUENCE, (first, ...rest) => coalesceList([first, ...rest]), MANY],
    concat: [SEQUENCE, (first, ...rest) => concat([first, ...rest]), MANY],
    contains: [BOOL, contains],
    distinct: [SEQUENCE, (list) => rearranged(as(listOf(ANY), list), withoutRepeats)],
    element: [UNSURE, element],
    flatten: [SEQUENCE, (list) => known(flatten(items(list), []))],
    index: [NUMBER, indexOf],
    keys: [SEQUENCE, keys],
    length: [NUMBER, length],
    lookup: [UNSURE, (map, key, ...[fallback]) => lookUp(map, key, fallback), 1],
    merge: [MAPPING, (...maps) => merge(maps), MANY],
    nonsensitive: to(ANY),
    one: [UNSURE, one],
    reverse: [SEQUENCE, (list) => rearranged(list, (members) => members.toReversed())],
    sensitive: to(ANY),
    slice: [SEQUENCE, (list, from, until) => slice(list, whole(from), whole(until))],
    tobool: to(BOOL),
    tolist: to(listOf(ANY)),
    tomap: to({ kind: "map", element: ANY }),
    tonumber: to(NUMBER),
    toset: to({ kind: "set", element: ANY }),
    tostring: to(STRING),
    values: [SEQUENCE, (map) => known([...mapping(map).values()], undefined, asListType(map))],
    zipmap: [MAPPING, zipMap],
  };
}

/** A list of the same elements for a list, set or map, and a tuple for a tuple or object. */
function asListType({ type }: Value): ValueType | undefined {
  return type && listOf("element" in type ? type.element : UNSURE);
}

function rearranged(list: Value, change: (members: Value[]) => Value[]): Value {
  return known(change(items(list)), undefined, asListType(list));
}

function length(value: Value): number {
  const { data } = present(value);
  if (typeof data === "object") return Array.isArray(data) ? data.length : data.size;
  return typeof data === "string" ? characters(data).length : value.type ? giveUp() : fail();
}

/** Whether all are true or any is, where one member that is `decider` settles it. Null counts as false. */
function quantify(list: Argument, decider: boolean): boolean {
  const members = items(as(listOf(BOOL), list));
  if (members.some((member) => member.is !== "unknown" && (asBoolean(member) ?? false) === decider)) return decider;
  const cause = obstacle(members);
  return cause ? giveUp(cause) : !decider;
}

function coalesce(args: Argument[]): Value {
  const type = unify(args.map(typeOf)) ?? fail();
  for (const argument of args) {
    if (argument.is === "null" || (asText(argument) === "" && type !== ANY)) continue;
    // Terraform passes over a map that does not fit the type of an object beside it.
    if (argument.type?.kind === "map" && !isSure(type) && args.some((other) => typeOf(other).kind === "object"))
      giveUp();
    const value = coerce(argument, type, argument.call);
    return value.is === "unknown" ? derived(value, type) : value;
  }
  return fail();
}

function coalesceList(args: Argument[]): Value {
  const lists = args.map((list) => (list.is === "known" ? ordered(list) : list.is === "null" ? giveUp() : undefined));
  return present(args[lists.findIndex((members) => members?.length !== 0)] ?? fail());
}

function concat(lists: Argument[]): Value {
  const members = lists.flatMap(ordered);
  if (lists.some(({ type }) => !type)) return known(members);
  const type = unify(lists.map((list) => asListType(list) ?? ANY));
  const at = lists[0]?.call ?? fail();
  return type ? coerce(known(members), type, at) : known(members);
}

function contains(list: Argument, wanted: Argument): boolean {
  const members = items(list);
  // Only later versions of Terraform look for a null.
  if (wanted.is === "null") giveUp();
  const answers = members.map((member) => equals(member, wanted));
  if (answers.includes(true)) return true;
  return answers.includes(undefined) ? giveUp(unknownIn(wanted) ?? unknownIn(list)) : false;
}

function indexOf(list: Argument, wanted: Argument): number {
  const target = present(wanted);
  const index = ordered(list).findIndex((member) => equals(member, target) ?? giveUp(unknownIn(list)));
  return index < 0 ? fail() : index;
}

function element(list: Argument, position: Argument): Value {
  const members = (list.type?.kind !== "set" && asList(present(list))) || fail();
  if (position.is === "unknown") return anyOf(position, members);
  const index = whole(position);
  // Only later versions of Terraform count from the end.
  return members.length && index < 0 ? giveUp() : (members[index % members.length] ?? fail());
}

function flatten(members: Value[], flat: Value[]): Value[] {
  for (const member of members) {
    if (member.is === "unknown" && (familyOf(typeOf(member)) ?? "sequence") === "sequence") giveUp(member);
    if (asList(member)) flatten(items(member), flat);
    else flat.push(member);
  }
  return flat;
}

function keys(map: Argument): Value {
  const names = [...mapping(map).keys()].map((name) => known(name));
  return known(names, undefined, map.type && (isSure(map.type) ? STRINGS : SEQUENCE));
}

function lookUp(map: Argument, key: Argument, given: Argument | undefined): Value {
  const members = map.is === "unknown" ? undefined : (asMap(map) ?? fail());
  const [type = ANY] = map.type?.kind === "map" ? innerTypes(map.type) : [];
  const fallback = given && coerce(given, isSure(type) ? type : UNSURE, map.call);
  const cause = obstacle([map, key]);
  if (cause) return anyOf(cause, [...(membersOf(map) ?? []), ...(fallback ? [fallback] : [])]);
  return members?.get(text(key)) ?? fallback ?? fail();
}

/** The result is a map only if all the arguments are maps of one type. */
function merge(maps: Argument[]): Value {
  const entries = maps.flatMap((map) => {
    // After a bare null, Terraform no longer checks the arguments.
    if ((familyOf(typeOf(map)) ?? "mapping") !== "mapping" && maps.some(({ is }) => is !== "known")) giveUp();
    return map.is === "null" ? [] : [...mapping(map)];
  });
  const types = maps.map(typeOf);
  const [first = ANY] = types;
  if (!entries.length && first.kind === "object" && first.attributes.size) giveUp();
  if (types.some(({ kind }) => kind !== "map" && kind !== "unsure")) return known(new Map(entries));
  const type = !types.every(isSure) ? MAPPING : types.every((own) => looksSame(own, first)) ? first : undefined;
  return known(new Map(entries), undefined, maps.length ? type : undefined);
}

function one(list: Argument): Value {
  if (list.is === "unknown") return derived(list, undefined, true);
  const [only, ...others] = items(list);
  if (others.length) fail();
  const [type] = innerTypes(asListType(list) ?? ANY);
  return only ?? { ...nullValue, type };
}

function slice(list: Argument, from: number, until: number): Value {
  const members = ordered(list);
  if (from < 0 || until > members.length || from > until) fail();
  return known(members.slice(from, until), undefined, asListType(list));
}

function zipMap(names: Argument, list: Argument): Value {
  const [labels, members] = [texts(names), ordered(list)];
  if (labels.length !== members.length) fail();
  spend(labels.length);
  const [type] = innerTypes(asListType(list) ?? ANY);
  const entries = members.map((member, index) => [labels[index] ?? "", member] as const);
  return known(new Map(entries), undefined, type && { kind: "map", element: type });
}
