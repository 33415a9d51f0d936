// How evaluation stops early: at an error, in doubt, or at a limit.
import type { Position } from "../source.js";
import {
  CHARACTERS_PER_UNIT,
  derived,
  extentOf,
  failure,
  unknown,
  type UnknownValue,
  type Value,
  type ValueType,
} from "../value.js";

/** For one evaluation, with all those that its scope starts meanwhile. */
export const MAX_STEPS = 500_000;
/** Of expressions within each other, where following a reference counts `REFERENCE_DEPTH`. It protects the stack. */
export const MAX_NESTING = 600;
const REFERENCE_DEPTH = 4;
/** In members, at any depth. */
export const MAX_VALUE_SIZE = 250_000;
export const MAX_VALUE_DEPTH = 100;
/** An exception takes about as long as this many steps. */
const HALT_STEPS = 20;

/** The steps left for many evaluations together. */
export interface StepBudget {
  steps: number;
}

// Evaluation is synchronous and re-enters through scopes that know nothing of limits, so the count is kept here.
let stepsLeft = Infinity;
let nesting = 0;

class Halt extends Error {
  constructor(readonly why: "fails" | "doubt" | "capped" | UnknownValue) {
    super();
    stepsLeft -= HALT_STEPS;
  }
}

/** Terraform certainly raises an error. */
export function fail(): never {
  throw new Halt("fails");
}

/** The result rests on `cause`; or, without one, we cannot be sure what Terraform would give. */
export function giveUp(cause?: UnknownValue): never {
  throw new Halt(cause ?? "doubt");
}

export function exceed(): never {
  throw new Halt("capped");
}

/** Pays for work before it is done. */
export function spend(steps: number): void {
  if ((stepsLeft -= steps) < 0) exceed();
}

export function spendOnText(length: number): void {
  spend(length / CHARACTERS_PER_UNIT);
}

/** Turns a stop inside `compute` into an unknown at `at`. `type` is what it would have given. */
export function attempt<T>(at: Position, compute: () => T, type?: ValueType): T | UnknownValue {
  try {
    return compute();
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    const { why } = error;
    if (why === "fails") return failure(at);
    return derived(why === "capped" ? capped(at) : why === "doubt" ? unknown(at) : why, type);
  }
}

function capped(at: Position): UnknownValue {
  return { ...unknown(at), capped: true };
}

/** One step, one level further in. */
export function nested(at: Position, compute: () => Value): Value {
  spend(1);
  if (nesting >= MAX_NESTING) return capped(at);
  nesting++;
  try {
    const value = attempt(at, compute);
    const { size, depth } = extentOf(value);
    return size > MAX_VALUE_SIZE || depth > MAX_VALUE_DEPTH ? capped(at) : value;
  } finally {
    nesting--;
  }
}

/** Runs an evaluation. The outermost one sets the allowance and charges `budget`. */
export function limited<T>(at: Position, budget: StepBudget | undefined, compute: () => T): T | UnknownValue {
  const allowance = nesting ? undefined : Math.min(MAX_STEPS, budget?.steps ?? Infinity);
  stepsLeft = allowance ?? stepsLeft;
  nesting += REFERENCE_DEPTH;
  try {
    return attempt(at, compute);
  } finally {
    nesting -= REFERENCE_DEPTH;
    if (allowance !== undefined) {
      if (budget) budget.steps -= allowance - Math.max(stepsLeft, 0);
      stepsLeft = Infinity;
    }
  }
}
