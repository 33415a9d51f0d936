import { childrenOf, type Expression, type Step } from "./expression-tree.js";
import { expressionOf, parseExpression } from "./expression.js";
import type { Position } from "./source.js";
import type { Attribute, Body } from "./syntax.js";

/** A name and what follows it: `aws_vpc` and `.main[0].id`. */
export interface Reference extends Position {
  root: string;
  steps: Step[];
  /** Inside `try()` or `can()`, where an error is caught. */
  guarded: boolean;
}

export function referencesIn(attribute: Attribute): Reference[] {
  const references: Reference[] = [];
  const queue = [{ expression: expressionOf(attribute), guarded: false, bound: [] as (string | undefined)[] }];
  for (const { expression, guarded, bound } of queue) {
    if (expression.kind === "traversal" && expression.base.kind === "name" && !bound.includes(expression.base.name)) {
      const { start, base, steps } = expression;
      references.push({ source: attribute.source, start, root: base.name, steps: withinSplat(steps), guarded });
    }
    const guards = guarded || (expression.kind === "call" && ["try", "can"].includes(expression.name));
    const loop = expression.kind === "for" ? expression : undefined;
    for (const child of childrenOf(expression)) {
      const names = loop && child !== loop.collection ? [...bound, loop.keyName, loop.valueName] : bound;
      queue.push({ expression: child, guarded: guards, bound: names });
    }
  }
  return references;
}

/** In `a.*.b[0]` the index picks from the splat's result, and says nothing about `b`. */
function withinSplat(steps: Step[]): Step[] {
  const index = steps.findIndex((step) => step.kind === "splat" && step.covers);
  const splat = steps[index];
  return splat?.kind === "splat" ? steps.slice(0, index + 1 + (splat.covers ?? 0)) : steps;
}

/** The attributes of a body and of all the blocks in it. */
export function allAttributes(body: Body): Attribute[] {
  return [...body.attributes, ...body.blocks.flatMap(allAttributes)];
}

/** The names of a bare path such as `aws.west[0]`, without its indexes. JSON and Terraform 0.11 quote such paths. */
export function namesIn(expression: Expression): string[] {
  const path = expression.kind === "literal" ? parseExpression(String(expression.value)) : expression;
  // `null` is also the name of a provider.
  if (path.kind === "literal") return [String(path.value)];
  if (path.kind === "name") return [path.name];
  return path.kind === "traversal" ? [...namesIn(path.base), ...attributeNames(path.steps)] : [];
}

export function attributeNames(steps: Step[]): string[] {
  return steps.flatMap((step) => (step.kind === "attribute" ? [step.name] : []));
}
