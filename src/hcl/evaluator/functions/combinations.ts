// The functions that combine or regroup collections.
import { groupBy } from "../../../common/collections.js";
import {
  ANY,
  extentOfType,
  innerTypes,
  keyOf,
  known,
  unknownIn,
  UNSURE,
  type Value,
  type ValueType,
} from "../../value.js";
import { coerce } from "../convert.js";
import { fail, giveUp, spend } from "../limits.js";
import { isSure, listOf, SEQUENCE, STRINGS, typeOf, unify } from "../unify.js";
import { type Argument, as, type Builtins, items, MANY, mapping, stringList, text, whole } from "./arguments.js";

const STRING_LISTS: ValueType = { kind: "map", element: STRINGS };

export function combinationFunctions(): Builtins {
  return {
    chunklist: [SEQUENCE, (list, size) => chunks(as(listOf(ANY), list), whole(size))],
    setintersection: [UNSURE, (first, ...rest) => select([first, ...rest], (held) => held.every(Boolean)), MANY],
    setproduct: [UNSURE, (first, second, ...rest) => product([first, second, ...rest]), MANY],
    setsubtract: [UNSURE, (first, second) => select([first, second], (held) => !held[1])],
    setunion: [UNSURE, (first, ...rest) => select([first, ...rest], () => true), MANY],
    transpose: [STRING_LISTS, (map) => transpose(as(STRING_LISTS, map))],
  };
}

function setOf(element: ValueType): ValueType {
  return { kind: "set", element };
}

function chunks(list: Value, size: number): Value {
  if (size < 0) fail();
  const members = items(list);
  const width = size || members.length;
  const parts = Array.from({ length: width && Math.ceil(members.length / width) }, (_, index) =>
    known(members.slice(index * width, (index + 1) * width), undefined, list.type),
  );
  return known(parts, undefined, listOf(typeOf(list)));
}

/** The members of any of the sets that `keeps` accepts, given which of the sets hold them. */
function select(args: [Argument, ...Argument[]], keeps: (held: boolean[]) => boolean): Value {
  const [{ call }] = args;
  const sets = args.map((argument) => as(setOf(ANY), argument));
  for (const set of sets) if (unknownIn(set) || !isSure(typeOf(set))) giveUp(unknownIn(set));
  // An empty set of no type has no say in the type of the result.
  const types = sets.flatMap((set) => innerTypes(typeOf(set)).filter((type) => type !== ANY || items(set).length));
  if (types.some((own) => extentOfType(own).hasAny)) giveUp();
  const type = setOf(types.length ? (unify(types) ?? fail()) : ANY);
  const contents = sets.map((set) => items(coerce(set, type, call)));
  const keys = contents.map((members) => new Set(members.map(keyOf)));
  spend(contents.flat().length * sets.length);
  const kept = contents.flat().filter((member) => {
    const key = keyOf(member);
    return keeps(keys.map((held) => held.has(key)));
  });
  return coerce(known(kept), type, call);
}

function product(args: [Argument, ...Argument[]]): Value {
  const lists = args.map((argument) => as(listOf(ANY), argument));
  const isSet = args.some(({ type }) => type?.kind === "set");
  if (args.some(({ type }) => type === UNSURE)) giveUp();
  spend(lists.reduce((count, list) => count * Math.max(1, items(list).length), args.length));
  const rows = lists.reduce<Value[][]>(
    (partial, list) => partial.flatMap((row) => items(list).map((member) => [...row, member])),
    [[]],
  );
  const element: ValueType = { kind: "tuple", elements: lists.flatMap((list) => innerTypes(typeOf(list))) };
  const result = known(
    rows.map((row) => known(row)),
    undefined,
    listOf(element),
  );
  return isSet ? coerce(result, setOf(ANY), args[0].call) : result;
}

function transpose(map: Value): Value {
  const pairs = [...mapping(map)].flatMap(([key, list]) => items(list).map((member) => [text(member), key] as const));
  const groups = [...groupBy(pairs, ([member]) => member)];
  const lists = groups.map(([member, group]) => [member, stringList(group.map(([, key]) => key))] as const);
  return known(new Map(lists), undefined, STRING_LISTS);
}
