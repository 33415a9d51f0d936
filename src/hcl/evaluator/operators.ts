// Equality, logic and arithmetic.
import type { BinaryOperator } from "../expression-tree.js";
import type { Position } from "../source.js";
import {
  asBoolean,
  asText,
  BOOL,
  derived,
  exactNumber,
  fails,
  failure,
  known,
  NUMBER,
  unknown,
  unknownIn,
  type UnknownValue,
  UNSURE,
  type Value,
  type ValueType,
} from "../value.js";
import { converted } from "./convert.js";
import { attempt, giveUp, spend, spendOnText } from "./limits.js";
import { sameType, typeOf } from "./unify.js";

/** A value where one of a primitive type is needed, and null will not do. */
export function operand(value: Value, type: ValueType, at: Position): Value {
  const result = converted(value, type, at);
  return result.is === "mismatch" || result.is === "null" ? failure(at, type) : result;
}

/** The unknown to blame for a result that needs all these values: an error before a limit before any other. */
export function obstacle(values: Value[]): UnknownValue | undefined {
  const unknowns = values.filter((value) => value.is === "unknown");
  return unknowns.find((value) => value.fails) ?? unknowns.find((value) => value.capped) ?? unknowns[0];
}

/** The result that an obstacle leaves. An error stays one. */
export function blockedBy(cause: UnknownValue, type: ValueType | undefined): UnknownValue {
  return cause.fails ? { ...cause, type } : derived(cause, type);
}

/** Undefined if that cannot be known. Values of different types are never equal, so a tuple equals no list. */
export function equals(a: Value, b: Value): boolean | undefined {
  if (a.is === "null" && b.is === "null") return true;
  const same = sameData(a, b);
  return same && sameType(typeOf(a), typeOf(b));
}

function sameData(a: Value, b: Value): boolean | undefined {
  spend(1);
  if (a.is === "unknown" || b.is === "unknown") return undefined;
  if (a.is === "null" || b.is === "null") return a.is === b.is;
  const [left, right] = [a.data, b.data];
  if (typeof left !== "object" || typeof right !== "object") {
    if (typeof left === "string") spendOnText(left.length);
    return left === right || ((a.type === UNSURE || b.type === UNSURE) && asText(a) === asText(b));
  }
  const sizeOf = (data: typeof left): number => (Array.isArray(data) ? data.length : data.size);
  if (Array.isArray(left) !== Array.isArray(right) || sizeOf(left) !== sizeOf(right)) return false;
  let result: boolean | undefined = true;
  for (const [key, member] of left.entries()) {
    const other = Array.isArray(right) ? right[Number(key)] : right.get(String(key));
    const same = other ? sameData(member, other) : false;
    if (same === false) return false;
    result &&= same;
  }
  return result;
}

const COMPARISONS: Partial<Record<BinaryOperator, (a: number, b: number) => boolean>> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** Arithmetic is done on whole multiples of one over this. Terraform rounds other fractions at its 512th bit. */
const SCALE = 1024n;

export function calculate(operator: BinaryOperator, left: number, right: number): number {
  if (operator === "+" && [left, right, left + right].every(Number.isSafeInteger)) return left + right;
  spend(5);
  const [a = 0n, b = 0n] = [left, right].map((number) => {
    const isExact = Number.isInteger(number) || (Number.isInteger(number * 1024) && Math.abs(number) < 1e5);
    return isExact ? BigInt(number * 1024) : giveUp();
  });
  const ratio = (top: bigint, bottom: bigint): bigint => {
    // Terraform has infinities and a negative zero.
    if (!bottom || top % bottom || (!top && (a < 0n || b < 0n))) giveUp();
    return top / bottom;
  };
  let scaled: bigint;
  if (operator === "*") scaled = ratio(a * b, SCALE);
  else if (operator === "/") scaled = ratio(a * SCALE, b);
  else if (operator === "%") scaled = b ? a % b : giveUp();
  else scaled = operator === "+" ? a + b : a - b;
  return exactNumber(`${(scaled * 10n ** 10n) / SCALE}e-10`) ?? giveUp();
}

export function unary(operator: "!" | "-", value: Value, at: Position): Value {
  const type = operator === "!" ? BOOL : NUMBER;
  const result = operand(value, type, at);
  if (result.is === "unknown") return blockedBy(result, type);
  const data = result.is === "known" ? result.data : 0;
  return operator === "!" ? known(!data, at) : data ? known(-Number(data), at) : { ...unknown(at), type };
}

/** `onDoubt` is told of a result that some versions of Terraform give and others refuse. */
export function binary(operator: BinaryOperator, a: Value, b: Value, at: Position, onDoubt: () => void): Value {
  if (operator === "==" || operator === "!=") {
    const same = equals(a, b);
    if (same !== undefined) return known(same === (operator === "=="), at);
    return blockedBy(obstacle([unknownIn(a) ?? a, unknownIn(b) ?? b]) ?? unknown(at), BOOL);
  }
  const isLogic = operator === "&&" || operator === "||";
  // In logic, a null is an error up to Terraform 1.11, and later may pass for false.
  const operands = [a, b].map((value) =>
    operand(isLogic && value.is === "null" ? unknown(at) : value, isLogic ? BOOL : NUMBER, at),
  );
  const cause = obstacle(operands);
  if (isLogic) {
    // Since Terraform 1.12 an operand that decides the result hides an error in the other.
    const decider = operands.find((value) => asBoolean(value) === (operator === "||"));
    if (decider && cause) onDoubt();
    if (decider || !cause) return decider ?? operands[0] ?? a;
    const open = obstacle(operands.filter((value) => !fails(value)));
    return blockedBy(open ?? cause, BOOL);
  }
  const compare = COMPARISONS[operator];
  if (cause) return blockedBy(cause, compare ? BOOL : NUMBER);
  const [left = 0, right = 0] = operands.map((value) => Number(asText(value)));
  return attempt(at, () => known(compare ? compare(left, right) : calculate(operator, left, right), at), NUMBER);
}
