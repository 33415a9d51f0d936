// What an expression can refer to.
import type { Position } from "../source.js";
import type { Value } from "../value.js";
import type { StepBudget } from "./limits.js";

export interface Scope {
  /**
   * `names` are the attribute names and literal keys that follow `root`, and `used` is how many of them the value
   * accounts for. Undefined, for a root that the scope does not have, makes the reference unknown.
   */
  lookUp(root: string, names: readonly string[], at: Position): { value: Value; used: number } | undefined;
  /** Asked before the built-in functions. Arguments may be unknown. */
  call?(name: string, args: Value[], at: Position): Value | undefined;
  /** Shared by many scopes, it bounds their work together. Once it is spent, every value is a capped unknown. */
  budget?: StepBudget | undefined;
}

export const NO_SCOPE: Scope = { lookUp: () => undefined };

/** A scope with further roots, such as `each`, `count` or the iterator of a `dynamic` block. */
export function withNames(scope: Scope, names: Map<string, Value>): Scope {
  return {
    lookUp(root, rest, at) {
      const value = names.get(root);
      return value ? { value, used: 0 } : scope.lookUp(root, rest, at);
    },
    call: (name, args, at) => scope.call?.(name, args, at),
    budget: scope.budget,
  };
}

/** A scope with the same functions, and nothing to refer to. */
export function onlyFunctions(scope: Scope): Scope {
  return { ...NO_SCOPE, call: (name, args, at) => scope.call?.(name, args, at), budget: scope.budget };
}
