import { type Expression, expressionOf, type Step } from "./expression.js";
import type { Attribute } from "./syntax.js";

/** Undefined stands for what cannot be known, also inside a collection. */
export type Value = string | number | boolean | null | undefined | Value[] | Map<string, Value>;

/** Doubling a string at each step would otherwise exhaust memory within a few dozen locals. */
const MAX_STRING_LENGTH = 1 << 20;

export interface Scope {
  /** The value of `root.name`, such as `local.region`. */
  lookUp(root: string, name: string): Value;
  call?(name: string, args: Value[]): Value;
}

const NO_SCOPE: Scope = { lookUp: () => undefined };

/** Resolves simple constants. Anything else is undefined, never a guess. */
export function evaluate(expression: Expression, scope: Scope = NO_SCOPE): Value {
  const value = (inner: Expression): Value => evaluate(inner, scope);
  switch (expression.kind) {
    case "literal":
      return expression.value;
    case "template": {
      const parts = expression.parts.map(value).filter((part) => part !== "");
      // "${x}" is x itself, whatever its type.
      if (parts.length === 1 && expression.parts.length === 3) return parts[0];
      return join(parts, "");
    }
    case "tuple":
      return expression.items.map(value);
    case "object": {
      const keys = expression.entries.map(({ key }) => asText(value(key)));
      if (keys.includes(undefined)) return undefined;
      return new Map(expression.entries.map((entry, index) => [keys[index] ?? "", value(entry.value)]));
    }
    case "conditional": {
      const test = value(expression.test);
      return typeof test === "boolean" ? value(test ? expression.yes : expression.no) : undefined;
    }
    case "traversal": {
      const { base, steps } = expression;
      const keyOf = (step?: Step): string | undefined =>
        step?.kind === "attribute" ? step.name : step?.kind === "index" ? asText(value(step.key)) : undefined;
      const [first, ...rest] = steps.map(keyOf);
      if (base.kind !== "name") return [first, ...rest].reduce(member, value(base));
      return first === undefined ? undefined : rest.reduce(member, scope.lookUp(base.name, first));
    }
    case "call":
      return scope.call?.(expression.name, expression.args.map(value));
    default:
      return undefined;
  }
}

export function valueOf(attribute: Attribute | undefined, scope?: Scope): Value {
  return attribute && evaluate(expressionOf(attribute), scope);
}

/** A value as Terraform would convert it to a string. */
export function asText(value: Value): string | undefined {
  return value === undefined || typeof value === "object" ? undefined : String(value);
}

export function textOf(attribute: Attribute | undefined, scope?: Scope): string | undefined {
  return asText(valueOf(attribute, scope));
}

export function join(values: Value[], separator: string): string | undefined {
  const texts = values.map(asText);
  const length = texts.reduce((sum, text) => sum + (text?.length ?? Infinity) + separator.length, 0);
  return length > MAX_STRING_LENGTH ? undefined : texts.join(separator);
}

function member(collection: Value, key: string | undefined): Value {
  if (key === undefined) return undefined;
  return collection instanceof Map
    ? collection.get(key)
    : Array.isArray(collection)
      ? collection[Number(key)]
      : undefined;
}
