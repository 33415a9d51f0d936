// The types of variables, and conversion to them.
import type { Expression } from "../expression-tree.js";
import { expressionOf, parseExpression } from "../expression.js";
import { type Position, Source } from "../source.js";
import type { Attribute } from "../syntax.js";
import { ANY, BOOL, byBytes, NUMBER, STRING, type Value, type ValueType } from "../value.js";
import { converted, type Mismatch } from "./convert.js";
import { evaluate } from "./evaluate.js";
import { limited } from "./limits.js";

export type { Mismatch, ValueType };

const KEYWORDS: Record<string, ValueType> = { string: STRING, number: NUMBER, bool: BOOL, any: ANY };

/** A variable's `type`. Undefined if it is not one. */
export function parseType(attribute: Attribute): ValueType | undefined {
  let expression = expressionOf(attribute);
  let { source } = attribute;
  // JSON and Terraform 0.11 quote a type.
  if (expression.kind === "literal" && typeof expression.value === "string") {
    source = new Source(source.path, expression.value, { source, start: expression.start, end: expression.end });
    expression = parseExpression(source.text);
  }
  if (expression.kind === "name" && (expression.name === "list" || expression.name === "map"))
    return { kind: expression.name, element: ANY };
  return typeFrom(expression, source);
}

/** As Terraform converts a variable: defaults are applied, further attributes dropped, and unknown parts pass. */
export function convert(value: Value, type: ValueType): Value | Mismatch {
  const at: Position = (value.is === "unknown" ? value.because : value.at) ?? { source: new Source("", ""), start: 0 };
  return limited(at, undefined, () => converted(value, type, at));
}

function typeFrom(expression: Expression | undefined, source: Source): ValueType | undefined {
  if (expression?.kind === "name")
    return Object.hasOwn(KEYWORDS, expression.name) ? KEYWORDS[expression.name] : undefined;
  if (expression?.kind !== "call" || expression.args.length !== 1) return undefined;
  const { name: kind, args } = expression;
  const [argument] = args;
  if (kind === "list" || kind === "set" || kind === "map") {
    const element = typeFrom(argument, source);
    return element && { kind, element };
  }
  if (kind === "tuple" && argument?.kind === "tuple") {
    const elements = argument.items.map((item) => typeFrom(item, source));
    return elements.every((element) => !!element) ? { kind, elements } : undefined;
  }
  if (kind !== "object" || argument?.kind !== "object") return undefined;

  const attributes: [string, ValueType][] = [];
  const optional = new Map<string, Value>();
  for (const { key, value } of argument.entries) {
    const isOptional = value.kind === "call" && value.name === "optional";
    const [written, fallback] = isOptional ? value.args : [value];
    const type = typeFrom(written, source);
    if (!type || key.kind !== "literal") return undefined;
    const name = String(key.value).normalize();
    attributes.push([name, type]);
    if (isOptional)
      optional.set(name, fallback ? evaluate(fallback, source) : { is: "null", at: { source, start: value.start } });
  }
  return { kind, attributes: new Map(attributes.sort(([a], [b]) => byBytes(a, b))), optional };
}
