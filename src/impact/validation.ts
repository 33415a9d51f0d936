// What one provider version would say of a block: the part of `terraform validate` that its schema decides.
import { groupBy } from "../common/collections.js";
import { asText, evaluate } from "../hcl/evaluate.js";
import { type Expression, expressionOf } from "../hcl/expression.js";
import type { Attribute, Block } from "../hcl/syntax.js";
import type { Field, Fields, Shape } from "../providers/facts/types.js";
import type { Remark } from "./types.js";
import { fieldNamed, isSet, writtenIn } from "./written.js";

export interface Schemas {
  fields: Fields;
  /** The same block's fields before the upgrade, which say what a value that cannot be worked out must be. */
  earlier: Fields | undefined;
  /** Terraform 0.11 takes blocks and arguments for one another, and converts values freely. */
  isLenient: boolean;
}

export function* validate(
  block: Block,
  schemas: Schemas,
  path: string[] = [],
  isProvider = block.type === "provider",
): Generator<Remark, void, void> {
  const { fields, earlier, isLenient } = schemas;
  const written = writtenIn(block, fields, !path.length);
  for (const attribute of written.attributes) yield* validateArgument(attribute, schemas, [...path, attribute.name]);

  for (const [name, group] of groupBy(written.nested, (nested) => nested.name)) {
    const field = fieldNamed(fields, name);
    const inner = [...path, name];
    const extra = group.filter(({ isDynamic }) => !isDynamic)[field?.maxItems ?? Infinity];
    if (extra && field?.maxItems)
      yield { effect: { kind: "too-many", most: field.maxItems }, at: extra.at, path: inner };
    for (const { at, body } of group) {
      if (!field) yield { effect: { kind: "removed", successor: successorOf(name, schemas) }, at, path: inner };
      else if (field.readOnly) yield { effect: { kind: "read-only" }, at, path: inner };
      else if (!field.syntax) yield* isLenient ? [] : [{ effect: { kind: "now-argument" as const }, at, path: inner }];
      else {
        if (field.deprecated) yield { effect: { kind: "deprecated" }, at, path: inner };
        const nested = { fields: field.fields ?? {}, earlier: fieldNamed(earlier, name)?.fields, isLenient };
        yield* validate(body, nested, inner, isProvider);
      }
    }
  }

  for (const [name, field] of Object.entries(fields)) {
    if (!field.required || isSet(written, name)) continue;
    const isBlock = field.syntax === "block";
    // A provider reports an argument as required unless its environment variable is set.
    const doubt = isProvider && !isBlock ? "environment" : undefined;
    yield { effect: { kind: "required", isBlock }, at: block, path: [...path, name], doubt };
  }
}

function* validateArgument(at: Attribute, schemas: Schemas, path: string[]): Generator<Remark, void, void> {
  const field = fieldNamed(schemas.fields, at.name);
  const value = expressionOf(at);
  if (!field) return yield { effect: { kind: "removed", successor: successorOf(at.name, schemas) }, at, path };
  if (field.syntax === "block" && !schemas.isLenient) return yield { effect: { kind: "now-block" }, at, path };
  if (evaluate(value) === null) return;
  if (field.readOnly) return yield { effect: { kind: "read-only" }, at, path };
  if (field.deprecated) yield { effect: { kind: "deprecated" }, at, path };
  if (schemas.isLenient) return;

  const effect = { kind: "value-shape", shape: field.shape } as const;
  const fits = fitsShape(value, field.shape, field.element);
  const old = fieldNamed(schemas.earlier, at.name);
  if (fits === false) yield { effect, at, path };
  else if (fits) yield* missingKeys(at, value, field, path);
  else if (old && !old.syntax && old.shape !== "dynamic" && familyOf(old.shape) !== familyOf(field.shape))
    yield { effect, at, path, doubt: "value" };
}

/** Terraform converts freely within each of these. */
function familyOf(shape: Shape): "primitive" | "sequence" | "mapping" {
  return shape === "list" || shape === "set"
    ? "sequence"
    : shape === "map" || shape === "object"
      ? "mapping"
      : "primitive";
}

/** Undefined where the expression's type cannot be seen. */
function fitsShape(value: Expression, shape: Shape, element?: Shape): boolean | undefined {
  if (shape === "dynamic") return true;
  if (value.kind === "tuple") {
    return familyOf(shape) === "sequence" && !value.items.some((item) => element && fitsShape(item, element) === false);
  }
  if (value.kind === "object") {
    return (
      familyOf(shape) === "mapping" &&
      !value.entries.some((entry) => element && fitsShape(entry.value, element) === false)
    );
  }
  const isText = value.kind === "template" && value.parts.some((part) => part.kind === "literal" && part.value !== "");
  if (value.kind !== "literal") return isText ? familyOf(shape) === "primitive" : undefined;
  if (value.value === null || shape === "string") return true;
  if (shape === "number")
    return typeof value.value !== "boolean" && value.value !== "" && !Number.isNaN(Number(value.value));
  return shape === "bool" && typeof value.value !== "number" && /^(true|false|0|1)$/.test(String(value.value));
}

/** Written as `name = [{ … }]`, an object of a list that may also be blocks must give every one of its keys. */
function* missingKeys(
  { source }: Attribute,
  value: Expression,
  field: Field,
  path: string[],
): Generator<Remark, void, void> {
  if (field.shape === "map") return;
  for (const object of value.kind === "tuple" ? value.items : [value]) {
    const keys = object.kind === "object" ? object.entries.map(({ key }) => asText(evaluate(key))) : [undefined];
    if (keys.includes(undefined)) continue;
    for (const [name, { required }] of Object.entries(field.fields ?? {})) {
      if (keys.includes(name) || !(required ?? field.syntax === "either")) continue;
      yield {
        effect: { kind: "required", isBlock: false },
        at: { source, start: object.start },
        path: [...path, name],
      };
    }
  }
}

/** The one argument whose name holds the same words, as `db_name` does for `name` or `x_enabled` for `enable_x`. */
function successorOf(name: string, { fields }: Schemas): string | undefined {
  const wordsOf = (text: string): string[] =>
    text.split("_").map((word) => word.replace(/^enabled$/, "enable").replace(/s$/, ""));
  const words = wordsOf(name);
  const candidates = Object.keys(fields).filter((other) => {
    const others = wordsOf(other);
    return (
      !fields[other]?.readOnly && others.length <= words.length + 1 && words.every((word) => others.includes(word))
    );
  });
  return candidates.length === 1 ? candidates[0] : undefined;
}
