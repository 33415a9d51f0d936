import { exactNumber, known, NUMBER, type Value } from "../../value.js";
import { fail, giveUp, spend } from "../limits.js";
import { calculate } from "../operators.js";
import { listOf } from "../unify.js";
import { type Argument, type Builtins, MANY, number, spread, text, whole } from "./arguments.js";

/** Terraform's own limit on `range`. */
const MAX_RANGE = 1024;

export function numberFunctions(): Builtins {
  return {
    abs: [NUMBER, (value) => Math.abs(number(value))],
    ceil: [NUMBER, (value) => Math.ceil(number(value)) + 0],
    floor: [NUMBER, (value) => Math.floor(number(value))],
    max: [NUMBER, (first, ...rest) => Math.max(...[first, ...rest].map(number)), MANY],
    min: [NUMBER, (first, ...rest) => Math.min(...[first, ...rest].map(number)), MANY],
    parseint: [NUMBER, parseInteger],
    pow: [NUMBER, (base, exponent) => power(number(base), number(exponent))],
    range: [listOf(NUMBER), (first, ...rest) => range([first, ...rest].map(number)), 2],
    signum: [NUMBER, (value) => Math.sign(whole(value))],
    sum: [NUMBER, (list) => sum(spread(list).map(number))],
  };
}

function sum(numbers: number[]): number {
  return numbers.length ? numbers.reduce((a, b) => calculate("+", a, b)) : fail();
}

function power(base: number, exponent: number): number {
  if (!Number.isInteger(base) || !Number.isInteger(exponent) || exponent < 0 || exponent > 64) giveUp();
  return exactNumber(String(BigInt(base) ** BigInt(exponent))) ?? giveUp();
}

function parseInteger(digits: Argument, radix: Argument): number {
  const [written, base] = [text(digits), whole(radix)];
  if (digits.type || base > 36) giveUp();
  if (digits.is !== "known" || typeof digits.data !== "string" || base < 2) fail();
  if (!/^[-+]?[\da-z]+$/i.test(written) || [...written].some((digit) => parseInt(digit, 36) >= base)) fail();
  const result = parseInt(written, base) + 0;
  return Number.isSafeInteger(result) ? result : giveUp();
}

function range(args: number[]): Value {
  const [start = 0, end = 0, step = end < start ? -1 : 1] = args.length === 1 ? [0, ...args] : args;
  if (!step) giveUp();
  if (step < 0 ? end > start : end < start) fail();
  const numbers: Value[] = [];
  for (let next = start; step < 0 ? next > end : next < end; next = calculate("+", next, step)) {
    spend(1);
    if (numbers.push(known(next)) > MAX_RANGE) fail();
  }

  return known(numbers, undefined, listOf(NUMBER));
}
