import { descendants, type Expression, expressionOf, parseExpression, type Step } from "./expression.js";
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
  const all = descendants(expressionOf(attribute));
  const guarded = new Set<Expression>();
  for (const expression of all) {
    if (expression.kind !== "call" || !["try", "can"].includes(expression.name) || guarded.has(expression)) continue;
    for (const inner of descendants(expression)) guarded.add(inner);
  }
  return all.flatMap((expression) => {
    if (expression.kind !== "traversal" || expression.base.kind !== "name") return [];
    const { start, base, steps } = expression;
    return [{ source: attribute.source, start, root: base.name, steps, guarded: guarded.has(expression) }];
  });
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
