// `for` expressions, splats and the other steps of a traversal.
import { groupBy } from "../../common/collections.js";
import type { Loop, Step } from "../expression-tree.js";
import type { Position } from "../source.js";
import {
  ANY,
  asBoolean,
  asList,
  asText,
  BOOL,
  derived,
  entriesOf,
  extentOf,
  fails,
  failure,
  known,
  STRING,
  unknown,
  UNSURE,
  type Value,
} from "../value.js";
import { member } from "./choice.js";
import { aside, type Evaluation } from "./context.js";
import { nested, spend, spendOnText } from "./limits.js";
import { blockedBy, obstacle, operand } from "./operators.js";
import { familyOf, isSure, listOf, MAPPING, SEQUENCE, typeOf } from "./unify.js";

export function concatenate(values: Value[], at: Position): Value {
  const parts = values.map((value) => operand(value, STRING, at));
  const cause = obstacle(parts);
  if (cause) return blockedBy(cause, STRING);
  const texts = parts.map((part) => asText(part) ?? "");
  spendOnText(texts.reduce((length, text) => length + text.length, 0));
  return known(texts.join(""), at);
}

export function loop(evaluation: Evaluation, expression: Loop, at: Position): Value {
  const { keyName, valueName, makes, filter } = expression;
  const type = makes === "text" ? STRING : makes === "tuple" ? SEQUENCE : MAPPING;
  const collection = evaluation.value(expression.collection);
  if (fails(collection)) return blockedBy(collection, collection.type === ANY ? ANY : undefined);
  spend(extentOf(collection).breadth);
  const entries =
    collection.is === "unknown" ? [[derived(collection), derived(collection)] as const] : entriesOf(collection);
  if (!entries) return failure(at);
  const withEntry = <T>(key: Value, value: Value, compute: () => T): T =>
    evaluation.binding(
      [
        [keyName, key],
        [valueName, value],
      ],
      compute,
    );

  // Terraform tries the filter once before it has any entry.
  if (filter && !entries.length && evaluation.isGuarded) {
    const test = (): Value => operand(evaluation.value(filter), BOOL, at);
    const trial = withEntry(unknown(at), unknown(at), test);
    if (fails(trial)) return blockedBy(trial, ANY);
  }

  const results: { key: Value; value: Value }[] = [];
  const obstacles: Value[] = [];
  for (const [index, item] of entries) {
    withEntry(index, item, () => {
      const test = filter ? operand(evaluation.value(filter), BOOL, at) : known(true);
      if (asBoolean(test) === false) return;
      const key = expression.key ? operand(evaluation.value(expression.key), STRING, at) : known("");
      const value = evaluation.value(expression.value);
      // An entry that may not exist spoils the result, and its errors are not certain.
      const doubt = collection.is === "unknown" ? collection : test;
      if (doubt.is === "unknown") obstacles.push(doubt);
      else if (key.is === "unknown" || fails(value)) obstacles.push(fails(value) ? value : key);
      else results.push({ key, value });
    });
  }
  const cause = obstacle(obstacles);
  if (cause) return blockedBy(cause, cause.fails ? undefined : type);
  const valuesOf = (some: typeof results): Value[] => some.map(({ value }) => value);
  if (makes === "text") return concatenate(valuesOf(results), at);
  if (makes === "tuple") return known(valuesOf(results), at);
  for (const { key } of results) spend(extentOf(key).size);
  const groups = [...groupBy(results, ({ key }) => asText(key) ?? "")];
  if (makes === "object" && groups.length < results.length) return failure(at, UNSURE);
  const entryOf = (group: (typeof groups)[number][1]): Value =>
    makes === "groups" ? known(valuesOf(group), at) : group[0].value;
  return known(new Map(groups.map(([name, group]) => [name, entryOf(group)])), at);
}

/** Applies steps to a value. */
export function traverse(evaluation: Evaluation, start: Value, steps: Step[], at: Position): Value {
  spend(steps.length);
  let value = start;
  let next = 0;
  for (let step = steps[next++]; step; step = steps[next++]) {
    if (step.kind === "splat") {
      const [base, inner] = [value, steps.slice(next, (next += step.covers ?? steps.length))];
      value = nested(at, () => splat(evaluation, base, inner, at));
    } else if (step.kind === "attribute") {
      spendOnText(step.name.length);
      value = member(value, known(step.name), true, at);
    } else value = member(value, evaluation.value(step.key), false, at);
  }
  return value;
}

function splat(evaluation: Evaluation, base: Value, steps: Step[], at: Position): Value {
  const type = typeOf(base);
  const each = (item: Value): Value => traverse(evaluation, item, steps, at);
  if (base.is === "unknown") {
    each(derived(base));
    return blockedBy(base, base.fails ? ANY : SEQUENCE);
  }
  if (base.is === "null") {
    if (type === UNSURE) evaluation.doubts++;
    return familyOf(type) === "sequence" ? failure(at) : known([], base.at);
  }
  const members = asList(base);
  spend(members?.length ?? 1);
  const results = (members ?? [base]).map(each);
  const error = results.find(fails);
  if (error) return blockedBy(error, undefined);
  if (!members || !base.type) return known(results, at);
  if (!isSure(type) || !("element" in type)) return known(results, at, SEQUENCE);
  // An empty list still has a type of element, to which the steps must apply.
  const sample = results[0] ?? aside(evaluation, {}, () => each(derived(unknown(at), type.element))).value;
  if (fails(sample)) return blockedBy(sample, undefined);
  if ([sample, ...results].map(typeOf).every(isSure)) return known(results, at, listOf(typeOf(sample)));
  evaluation.doubts++;
  return known(results, at, SEQUENCE);
}
