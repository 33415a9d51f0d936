// What the parts of the evaluator share while they work on one expression.
import type { Expression } from "../expression-tree.js";
import type { Position } from "../source.js";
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
  /** Inside `try` or `can`, where even an error that spoils no value decides the result. */
  isGuarded: boolean;
  /** Only a type is wanted, so the scope is not asked. */
  isBlind: boolean;
  positionOf(expression: Expression): Position;
}

/** Evaluates aside: says whether the result is beyond doubt, and leaves the count as it was. */
export function aside(
  evaluation: Evaluation,
  mode: Partial<Pick<Evaluation, "isGuarded" | "isBlind">>,
  compute: () => Value,
): { value: Value; isCertain: boolean } {
  const { doubts, isGuarded, isBlind } = evaluation;
  Object.assign(evaluation, mode);
  try {
    return { value: compute(), isCertain: evaluation.doubts === doubts };
  } finally {
    Object.assign(evaluation, { doubts, isGuarded, isBlind });
  }
}
