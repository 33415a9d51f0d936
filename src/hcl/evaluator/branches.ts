// Conditionals, `try` and `can`: the expressions that use only some of their parts.
import type { Expression, ExpressionOfKind } from "../expression-tree.js";
import type { Position } from "../source.js";
import { ANY, BOOL, derived, fails, failure, known, unknown, unknownIn, type Value } from "../value.js";
import { anyOf, either, eitherBranch, typeOfBranches } from "./choice.js";
import { aside, type Evaluation } from "./context.js";
import { converted } from "./convert.js";
import { attempt, giveUp } from "./limits.js";
import { blockedBy, operand } from "./operators.js";
import { blurred, sameType, typeOf } from "./unify.js";

export function conditional(evaluation: Evaluation, expression: ExpressionOfKind<"conditional">, at: Position): Value {
  const { test, yes, no } = expression;
  const condition = operand(evaluation.value(test), BOOL, at);
  if (condition.is === "unknown") {
    const [a, b] = [evaluation.value(yes), evaluation.value(no)];
    if (condition.fails) return blockedBy(condition, undefined);
    const result = attempt(at, () => eitherBranch(condition, a, b, at));
    return result.is === "unknown" ? anyOf(result.capped ? result : condition, [a, b], result.type) : result;
  }
  const [taken, other] = condition.is === "known" && condition.data ? [yes, no] : [no, yes];
  const chosen = evaluation.value(taken);
  if (fails(chosen)) return blockedBy(chosen, undefined);
  const isText = chosen.is === "known" && typeof chosen.data === "string";
  if (isText && !evaluation.isGuarded) return chosen;

  // The result takes a type that fits both branches. The other's is often plain without following its references.
  const mayLook = !evaluation.isBlind && (chosen.is === "known" || evaluation.isGuarded);
  const result = attempt(at, () => {
    const glance = besideOther(evaluation, chosen, other, true, at);
    return glance.isFinal || !mayLook ? glance.value : besideOther(evaluation, chosen, other, false, at).value;
  });
  return result.is === "unknown" && !result.fails && chosen.is === "unknown"
    ? { ...chosen, type: result.type }
    : result;
}

function besideOther(
  evaluation: Evaluation,
  chosen: Value,
  other: Expression,
  isBlind: boolean,
  at: Position,
): { value: Value; isFinal: boolean } {
  const { value: alternative, isCertain } = aside(evaluation, { isBlind }, () => evaluation.value(other));
  if (typeOf(alternative) === ANY) return { value: chosen, isFinal: true };
  let isFinal = isCertain;
  const value = attempt(at, () => {
    const type = typeOfBranches(chosen, alternative);
    if (!type) return isCertain ? failure(at) : giveUp(unknownIn(alternative));
    if (sameType(type, typeOf(chosen))) {
      isFinal ||= !evaluation.isGuarded;
      return chosen;
    }
    // A branch that is not taken may fail unseen, and then lends no type.
    const result = converted(chosen, isCertain ? type : blurred(type), at);
    if (result.is === "mismatch") giveUp();
    const cause = chosen.is === "known" && result.is === "unknown" && unknownIn(alternative);
    return cause ? derived(cause, result.type) : result;
  });
  return { value, isFinal };
}

export function tryEach(evaluation: Evaluation, args: Expression[], at: Position): Value {
  const candidates: Value[] = [];
  for (const argument of args) {
    const { value, isCertain } = aside(evaluation, { isGuarded: true }, () => evaluation.value(argument));
    if (fails(value)) continue;
    if (isCertain && !candidates.length) return value;
    candidates.push(value);
    if (isCertain) return oneOf(candidates, at);
  }
  evaluation.doubts += candidates.length;
  return candidates.length ? oneOf(candidates, at) : failure(at);
}

function oneOf(candidates: Value[], at: Position): Value {
  const cause = candidates.map(unknownIn).find(Boolean) ?? unknown(at);
  return candidates.reduce((a, b) => either(cause, a, b));
}

export function can(evaluation: Evaluation, [argument, ...more]: Expression[], at: Position): Value {
  if (!argument || more.length) return failure(at);
  const { value, isCertain } = aside(evaluation, { isGuarded: true }, () => evaluation.value(argument));
  return fails(value) || isCertain ? known(!fails(value), at) : derived(unknownIn(value) ?? unknown(at), BOOL);
}
