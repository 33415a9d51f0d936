// What the parts of the evaluator share while they work on one expression.
import type { Expression } from "../expression-tree.js";

import type { Value } from "../value.js";

export interface Evaluation {
  value(expression: Expression): Value;
  /** Runs `compute` with the variables of a `for` set. */
  binding<T>(names: [string | undefined, Value][], compute: () => T): T;
  /**
   * Counts the places so far where Terraform might raise an error that we cannot see, such as anything unknown.
   * `try` may keep a result only if this did not rise meanwhile.
   */
  doubts: number;
  /** Inside `try`, `can` or a branch that may not be taken. There an error is no dead end, so each one matters. */
  isGuarded: boolean;
  /** Only a type is wanted, so the scope is not asked. */
  isBlind: boolean;
}

export interface Evaluated {
  value: Value;
  /** No doubt arose on the way. */
  isCertain: boolean;
}

/** Evaluates in another mode, and leaves the count of doubts as it was. */
export function aside(
  evaluation: Evaluation,
  mode: Partial<Pick<Evaluation, "isGuarded" | "isBlind">>,
  compute: () => Value,
): Evaluated {
  const { doubts, isGuarded, isBlind } = evaluation;
  Object.assign(evaluation, mode);
  try {
    return { value: compute(), isCertain: evaluation.doubts === doubts };
  } finally {
    Object.assign(evaluation, { doubts, isGuarded, isBlind });
  }
}
