// How a built-in function is declared, and how it reads its arguments. A reader stops the call at what it cannot use.
import type { Position } from "../../source.js";
import {
  asList,
  asMap,
  asText,
  extentOf,
  known,
  type KnownValue,
  NUMBER,
  type Scalar,
  STRING,
  type Value,
  type ValueType,
} from "../../value.js";
import { coerce } from "../convert.js";
import { fail, giveUp, spend, spendOnText } from "../limits.js";
import { STRINGS } from "../unify.js";

/** An argument, with the place of the call. */
export type Argument = Value & { call: Position };

/**
 * The type of the result, for when it is unknown; the function, whose parameters are the required arguments; and
 * how many more it takes. An array of strings is a `list(string)`.
 */
export type Builtin = [gives: ValueType, run: (...args: Argument[]) => Value | Scalar | string[], more?: number];
export type Builtins = Record<string, Builtin>;

export const MANY = Infinity;

export function present(value: Value): KnownValue {
  return value.is === "known" ? value : value.is === "null" ? fail() : giveUp(value);
}

/** Converted to a type, which it must fit. */
export function as(type: ValueType, argument: Argument): KnownValue {
  return present(coerce(argument, type, argument.call));
}

export function text(value: Value): string {
  const result = asText(present(value)) ?? fail();
  spendOnText(result.length);
  return result;
}

export function number(argument: Argument): number {
  return as(NUMBER, argument).data as number;
}

export function whole(argument: Argument): number {
  const result = number(argument);
  return Number.isInteger(result) ? result : fail();
}

/** The members of a tuple, list or set. */
export function items(value: Value): Value[] {
  const result = asList(present(value)) ?? fail();
  spend(result.length);
  return result;
}

/** The members of a tuple or list. */
export function ordered(value: Value): Value[] {
  return value.type?.kind === "set" ? fail() : items(value);
}

export function texts(argument: Argument): string[] {
  return items(as(STRINGS, argument)).map(text);
}

export function mapping(value: Value): Map<string, Value> {
  const result = asMap(present(value)) ?? fail();
  spend(extentOf(value).breadth);
  return result;
}

/** The members of a sequence, as arguments in their own right. */
export function spread(argument: Argument): Argument[] {
  return items(argument).map((item) => ({ ...item, call: argument.call }));
}

export function stringList(strings: string[], element = STRING): Value {
  spend(strings.length);
  const members = strings.map((string) => known(string));
  return known(members, undefined, { kind: "list", element });
}

/** Scripts in which each code point is a character of its own, in every version of Unicode. */
const UNJOINED = /^[^\u0300-\u036f\u0483-\u1dff\u2000-\u200f\u2028-\u3040\u3097-\u30a0\u3100-\u4dff\ua000-\uffff]*$/;

/** What Terraform counts as characters: grapheme clusters. */
export function characters(string: string): string[] {
  spend(string.length / 4);
  return UNJOINED.test(string) ? (string.match(/\r\n|./gs) ?? []) : giveUp();
}
