// The defaults that a type had in earlier versions: the values that existing resources hold in their state.
import { isDeepStrictEqual } from "node:util";
import { perObject } from "../../common/collections.js";
import type { DefaultValue, Field, Fields, TypeFacts } from "../facts/types.js";

/** By dotted path. */
export type EarlierDefaults = Record<string, DefaultValue[]>;

/** A recursive schema repeats the same few groups of fields thousands of times, and most hold none. */
const holdsDefault = perObject((fields: Fields): boolean =>
  Object.values(fields).some(
    (field) => (field.default ?? null) !== null || (field.fields && holdsDefault(field.fields)),
  ),
);

export function earlierDefaults(versions: Iterable<TypeFacts | null | undefined>): EarlierDefaults {
  const found = Object.create(null) as EarlierDefaults;
  const visit = (fields: Fields, prefix: string): void => {
    for (const [name, { default: value, fields: inner }] of Object.entries(fields)) {
      if (inner && holdsDefault(inner)) visit(inner, `${prefix}${name}.`);
      if (value === undefined || value === null) continue;
      const values = (found[prefix + name] ??= []);
      if (!values.some((other) => isDeepStrictEqual(other, value))) values.push(value);
    }
  };
  for (const facts of new Set(versions)) if (facts?.planned) visit(facts.fields, "");
  return found;
}

/** A former default in the field's present shape. Nothing if it does not fit, or is the present default. */
export function convertDefault(former: DefaultValue, field: Field): DefaultValue | undefined {
  if (field.required || field.readOnly) return undefined;
  const value = fitted(former, field);
  if (typeof value === "string" && typeof field.default === "string") {
    return value.toLowerCase() === field.default.toLowerCase() ? undefined : value;
  }
  return isDeepStrictEqual(value, field.default) ? undefined : value;
}

/** Nothing if Terraform could not convert it. */
export function fitted(former: DefaultValue, { shape }: Field): DefaultValue | undefined {
  if (Array.isArray(former)) return shape === "list" || shape === "set" ? former : undefined;
  if (typeof former === "object") return shape === "map" || shape === "object" ? former : undefined;
  const text = String(former);
  if (shape === "string") return text;
  if (shape === "bool" && /^(true|false)$/.test(text)) return text === "true";
  return shape === "number" && text !== "" && Number.isFinite(Number(text)) ? Number(text) : undefined;
}
