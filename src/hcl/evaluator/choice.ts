// Picks one member of a collection, or one of several outcomes.
import type { Position } from "../source.js";
import {
  ANY,
  asMap,
  asText,
  derived,
  fails,
  failure,
  known,
  mayBeNull,
  membersOf,
  NUMBER,
  STRING,
  type UnknownValue,
  UNSURE,
  type Value,
  type ValueType,
} from "../value.js";

import { fail, spend } from "./limits.js";
import { blockedBy, equals, operand } from "./operators.js";
import { familyOf, looksSame, typeOf } from "./unify.js";

/** `collection[key]`, or `collection.key` if `isAttribute`. */
export function member(collection: Value, key: Value, isAttribute: boolean, at: Position): Value {
  if (fails(collection)) return blockedBy(collection, collection.type === ANY ? ANY : undefined);
  if (fails(key)) return blockedBy(key, undefined);
  if (collection.is === "null" || key.is === "null") return failure(at);
  const data = collection.is === "known" ? collection.data : undefined;
  const { type } = collection;
  const family = data instanceof Map ? "mapping" : Array.isArray(data) ? "sequence" : type && familyOf(type);
  if (family === undefined && collection.is === "unknown") return derived(collection);
  if (family !== "mapping" && (family !== "sequence" || isAttribute || type?.kind === "set")) return failure(at);

  const index = operand(key, family === "mapping" ? STRING : NUMBER, at);
  if (fails(index)) return failure(at);
  const element = type && "element" in type ? type.element : undefined;
  const name = asText(index) ?? "";
  if (collection.is === "unknown") {
    if (index.is === "unknown" || element) return derived(collection, element);
    const inner = type?.kind === "object" ? type.attributes.get(name) : type?.kind === "tuple" && type.elements[+name];
    return inner ? derived(collection, inner) : failure(at);
  }
  if (index.is === "unknown") return anyOf(index, membersOf(collection) ?? [], element);
  const found = data instanceof Map ? data.get(name) : (data as Value[])[Number(name)];
  if (!found) return failure(at);
  return found.is === "unknown" || found.at ? found : { ...found, at: collection.at };
}

/** One of the candidates, where `cause` hides which. */
export function anyOf(cause: UnknownValue, candidates: Value[], type?: ValueType): UnknownValue {
  spend(candidates.length);
  return derived(cause, type, candidates.some(mayBeNull));
}

/** What holds whichever of the two it is. */
export function either(cause: UnknownValue, a: Value, b: Value): Value {
  const [type, otherType] = [typeOf(a), typeOf(b)];
  const common = looksSame(type, otherType) ? type : UNSURE;
  if (a.is === "null" && b.is === "null") return { ...a, type: common };
  if (equals(a, b)) return a;
  const [left, right, names, others] = [membersOf(a), membersOf(b), asMap(a), asMap(b)];
  const isAlike =
    a.is === "known" &&
    left?.length === right?.length &&
    !names === !others &&
    (a.type ? common !== UNSURE && type.kind !== "set" : !b.type) &&
    [...(names?.keys() ?? [])].every((name) => others?.has(name));
  if (!left || !right || !isAlike) return anyOf(cause, [a, b], common);
  const members = left.map((one, index) => either(cause, one, right[index] ?? fail()));
  const data = names ? new Map([...names.keys()].map((name, index) => [name, members[index] ?? fail()])) : members;
  return known(data, a.at, a.type);
}
