// What one provider version would say of a block: the part of `terraform validate` that its schema decides.
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../common/collections.js";
import { NO_SCOPE, type Scope } from "../hcl/evaluator/evaluate.js";
import { isInside } from "../hcl/source.js";
import type { Attribute, Block } from "../hcl/syntax.js";
import { asBoolean, asList, asMap, asText, membersOf, type Value } from "../hcl/value.js";
import type { Field, Fields, Shape } from "../providers/facts/types.js";
import type { Remark } from "./types.js";
import { fieldNamed, presenceOf, valueIn, writtenIn } from "./written.js";

export interface Schemas {
  fields: Fields;
  /** The same block's fields before the upgrade, which say what a value that cannot be worked out must be. */
  earlier: Fields | undefined;
  /** The fields that these are compared with. What is the same there needs no look, and so no value. */
  counterpart?: Fields;
  /** Terraform 0.11 takes blocks and arguments for one another, and converts values freely. */
  isLenient: boolean;
}

/** With `NO_SCOPE` it finds what holds whatever the values are, even in a block that has no instance. */
export function* validate(
  block: Block,
  scope: Scope,
  schemas: Schemas,
  path: string[] = [],
  isProvider = block.type === "provider",
): Generator<Remark, void, void> {
  const { fields, earlier, counterpart, isLenient } = schemas;
  const written = writtenIn(block, scope, fields, !path.length);
  const differs = (name: string): boolean => {
    const field = fieldNamed(fields, name);
    return !field || !isDeepStrictEqual(field, fieldNamed(counterpart, name));
  };
  for (const attribute of written.attributes.filter(({ name }) => differs(name)))
    yield* validateArgument(attribute, scope, schemas, [...path, attribute.name]);

  for (const [name, group] of groupBy(written.nested, (nested) => nested.name)) {
    const field = fieldNamed(fields, name);
    const inner = [...path, name];
    const extra = group.filter(({ exists }) => exists === "yes")[field?.maxItems ?? Infinity];
    if (extra && field?.maxItems)
      yield { effect: { kind: "too-many", most: field.maxItems }, at: extra.at, path: inner };
    for (const { at, body, scope: inside, exists } of group) {
      if (!field) yield { effect: { kind: "removed", successor: successorOf(name, schemas) }, at, path: inner };
      else if (field.readOnly) yield { effect: { kind: "read-only" }, at, path: inner };
      else if (!field.syntax) yield* isLenient ? [] : [{ effect: { kind: "now-argument" as const }, at, path: inner }];
      else {
        if (field.deprecated) yield { effect: { kind: "deprecated" }, at, path: inner };
        const [former, other] = [earlier, counterpart].map((each) => fieldNamed(each, name));
        // Where one side does not take it as a block, nothing inside it is looked at there.
        const isAlike = other?.syntax && !other.readOnly;
        const nested = {
          fields: field.fields ?? {},
          earlier: former?.fields,
          counterpart: isAlike ? other.fields : undefined,
          isLenient,
        };
        if (scope === NO_SCOPE || exists === "yes")
          yield* validate(body, scope === NO_SCOPE ? scope : inside, nested, inner, isProvider);
        else if (exists === "unknown") {
          for (const remark of validate(body, inside, nested, inner, isProvider))
            yield { doubt: "instances", ...remark };
        }
      }
    }
  }

  for (const [name, field] of Object.entries(fields)) {
    const { isSet, value } =
      field.required && differs(name) ? presenceOf(written, name) : { isSet: "yes", value: undefined };
    if (isSet !== "no") continue;
    const isBlock = field.syntax === "block";
    // A provider reports an argument as required unless its environment variable is set.
    const doubt = isProvider && !isBlock ? { doubt: "environment" as const } : {};
    const origin = value?.is === "null" ? value.at : undefined;
    yield { effect: { kind: "required", isBlock }, at: block, path: [...path, name], origin, ...doubt };
  }
}

function* validateArgument(
  at: Attribute,
  scope: Scope,
  schemas: Schemas,
  path: string[],
): Generator<Remark, void, void> {
  const field = fieldNamed(schemas.fields, at.name);
  if (!field) return yield { effect: { kind: "removed", successor: successorOf(at.name, schemas) }, at, path };
  if (field.syntax === "block" && !schemas.isLenient) return yield { effect: { kind: "now-block" }, at, path };
  const value = valueIn(at, scope);
  if (value.is === "null") return;
  // These hold only for an argument that is set, and the value could yet be null.
  const unsure = value.is === "unknown" && (value.mayBeNull || scope === NO_SCOPE) ? { doubt: "value" as const } : {};
  if (field.readOnly) return yield { effect: { kind: "read-only" }, at, path, ...unsure };
  if (field.deprecated) yield { effect: { kind: "deprecated" }, at, path, ...unsure };
  yield* unlistedValues(at, value, field, path);
  if (schemas.isLenient) return;

  const effect = { kind: "value-shape", shape: field.shape } as const;
  const fits = fitsShape(value, field.shape, field.element);
  const old = fieldNamed(schemas.earlier, at.name);
  if (fits === false) yield { effect, at, path, origin: value.is === "known" ? value.at : undefined };
  else if (fits) yield* missingKeys(at, value, field, path);
  else if (old && !old.syntax && old.shape !== "dynamic" && familyOf(old.shape) !== familyOf(field.shape))
    yield { effect, at, path, doubt: "value" };
}

export function isAccepted({ accepts }: Field, text: string): boolean {
  const fold = (value: string): string => (accepts?.ignoresCase ? value.toLowerCase() : value);
  return accepts?.values.some((value) => fold(value) === fold(text)) ?? true;
}

function* unlistedValues(at: Attribute, value: Value, field: Field, path: string[]): Generator<Remark, void, void> {
  const items = field.accepts ? (asList(value) ?? [value]) : [];
  const item = items.find(
    (each) => each.is === "known" && typeof each.data === "string" && !isAccepted(field, each.data),
  );
  if (item?.is !== "known") return;
  const accepted = field.accepts?.values.filter(Boolean) ?? [];
  yield { effect: { kind: "value", value: asText(item) ?? "", accepted }, at, path, origin: item.at };
}

/** Terraform converts freely within each of these. */
function familyOf(shape: Shape): "primitive" | "sequence" | "mapping" {
  return shape === "list" || shape === "set"
    ? "sequence"
    : shape === "map" || shape === "object"
      ? "mapping"
      : "primitive";
}

/** Undefined where the value's type cannot be seen. */
function fitsShape(value: Value, shape: Shape, element?: Shape): boolean | undefined {
  if (shape === "dynamic" || value.is === "null") return true;
  if (value.is === "unknown") {
    const kind = value.fails ? undefined : value.type?.kind;
    if (!kind || kind === "any" || kind === "unsure") return undefined;
    return familyOf(kind === "tuple" ? "list" : kind) === familyOf(shape);
  }
  const members = membersOf(value);
  if (members) {
    const family = asList(value) ? "sequence" : "mapping";
    return familyOf(shape) === family && !members.some((item) => element && fitsShape(item, element) === false);
  }
  const { data } = value;
  if (shape === "number") return typeof data !== "boolean" && data !== "" && !Number.isNaN(Number(data));
  return shape === "string" || (shape === "bool" && (value.type !== undefined || asBoolean(value) !== undefined));
}

/** Written as `name = [{ … }]`, an object of a list that may also be blocks must give every one of its keys. */
function* missingKeys(attribute: Attribute, value: Value, field: Field, path: string[]): Generator<Remark, void, void> {
  if (field.shape === "map") return;
  for (const object of asList(value) ?? [value]) {
    const keys = asMap(object);
    if (!keys || object.is !== "known") continue;
    const at = object.at && isInside(object.at, attribute) ? object.at : attribute;
    for (const [name, { required }] of Object.entries(field.fields ?? {})) {
      if (keys.has(name) || !(required ?? field.syntax === "either")) continue;
      yield { effect: { kind: "required", isBlock: false }, at, path: [...path, name], origin: object.at };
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
