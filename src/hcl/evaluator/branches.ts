// Conditionals, `try` and `can`: the expressions that use only some of their parts.
import type { Expression, ExpressionOfKind } from "../expression-tree.js";
import type { Position } from "../source.js";
import {
  ANY,
  asBoolean,
  BOOL,
  derived,
  fails,
  failure,
  known,
  unknown,
  unknownIn,
  UNSURE,
  type Value,
} from "../value.js";
import { anyOf, either } from "./choice.js";
import { aside, type Evaluation, type Evaluated } from "./context.js";
import { converted } from "./convert.js";
import { attempt, giveUp } from "./limits.js";
import { blockedBy, operand } from "./operators.js";
import { blurred, isSure, sameType, typeOf, unify } from "./unify.js";

export function conditional(evaluation: Evaluation, expression: ExpressionOfKind<"conditional">, at: Position): Value {
  const { test, yes, no } = expression;
  const condition = operand(evaluation.value(test), BOOL, at);
  if (fails(condition)) return blockedBy(condition, undefined);
  const branch = (part: Expression, isBlind = evaluation.isBlind): Evaluated =>
    aside(evaluation, { isBlind, isGuarded: true }, () => evaluation.value(part));
  if (condition.is === "unknown") {
    const [a, b] = [branch(yes), branch(no)];
    if (fails(a.value) || fails(b.value)) return anyOf(condition, [a.value, b.value]);
    return either(condition, beside(a.value, b, at), beside(b.value, a, at));
  }
  const [taken, other] = asBoolean(condition) ? [yes, no] : [no, yes];
  const chosen = evaluation.value(taken);
  if (fails(chosen)) return blockedBy(chosen, undefined);
  if (evaluation.isGuarded) {
    const alternative = branch(other);
    const result = beside(chosen, alternative, at);
    // The two may have no type in common.
    const types = [chosen, alternative.value, result].map(typeOf);
    if (!types.includes(ANY) && !types.every(isSure)) evaluation.doubts++;
    return result;
  }

  // Only the type of the other branch matters: not to a string, and often it is plain without following references.
  if (chosen.is === "known" && typeof chosen.data === "string") return chosen;
  const glance = branch(other, true);
  const result = beside(chosen, glance, at);
  const isFinal = result === chosen || glance.isCertain || chosen.is !== "known" || evaluation.isBlind;
  return isFinal ? result : beside(chosen, branch(other), at);
}

/** One branch in the type that it shares with the other. The same object, if that changes nothing. */
function beside(chosen: Value, { value: other, isCertain }: Evaluated, at: Position): Value {
  const [own, theirs] = [typeOf(chosen), typeOf(other)];
  // A bare null has no type to lend, and neither have most errors.
  if (theirs === ANY) return chosen;
  const result = attempt(at, () => {
    const type = own === ANY ? theirs : unify([own, theirs]);
    if (!type) return isCertain ? failure(at) : giveUp();
    if (sameType(type, own)) return chosen;
    // A branch that is not taken may fail unseen.
    const value = converted(chosen, isCertain ? type : own === ANY ? UNSURE : blurred(type), at);
    return value.is === "mismatch" ? giveUp() : value;
  });
  if (result.is !== "unknown" || result.capped) return result;
  if (chosen.is === "unknown") return { ...chosen, type: result.fails ? undefined : result.type };
  return result.fails ? result : derived(unknownIn(other) ?? result, result.type, chosen.is === "null");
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
