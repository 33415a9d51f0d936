// Writes random configurations from Terraform's own view of a schema. It does not read tflockguard's facts.
import type { TypeKey } from "../../src/providers/facts/types.js";

export type ValueType = string | [string, unknown];

export interface Attribute {
  type?: ValueType;
  nested_type?: unknown;
  required?: boolean;
  optional?: boolean;
}

export interface Schema {
  attributes?: Record<string, Attribute>;
  block_types?: Record<string, { nesting_mode: string; block: Schema; min_items?: number; max_items?: number }>;
}

/** An argument, or a block when it has `items`. */
export interface Item {
  name: string;
  required: boolean;
  value?: string;
  /** Stands in for a `value` that the provider rejects: a variable of the same type, which validation cannot see into. */
  fallback?: string;
  /** What it held at first. */
  literal?: string;
  items?: Item[];
  schema?: Schema;
}

/** A resource, a data source or a provider block. */
export interface Resource {
  key: TypeKey;
  /** `aws_vpc.this`, `data.aws_ami.this`, or for a provider block its name and alias. */
  address: string;
  /** For a provider block, the type of a data source that uses it. Terraform validates no block that is unused. */
  user?: string;
  body: Item;
  /** What outputs read from it, such as `arn` or `subnets[0]`. */
  references: string[];
}

/** What a line of the rendered file belongs to. */
export interface Origin {
  resource: Resource;
  path: string[];
  item?: Item;
  parent?: Item;
  reference?: string;
}

export type Random = () => number;

const ARGUMENT_CHANCE = 0.7;
const BLOCK_CHANCE = [0.7, 0.5, 0.3, 0.1];
const REPEAT_CHANCE = 0.15;
const REFERENCES = 4;
/** Validation configures no provider. Even so, none is given a setting that says where to look for credentials. */
const FINDS_CREDENTIALS = /metadata|msi|oidc|identity|use_cli|credentials|profile|_files?$|_path$/;

const VARIABLES = ["string", "number", "bool", "any"].flatMap((type) =>
  type === "any" ? [type] : [type, `list(${type})`, `map(${type})`],
);

function variableName(type: string): string {
  return type.replace("(", "_of_").replace(")", "");
}

export const VARIABLES_FILE = VARIABLES.map((type) => `variable "${variableName(type)}" {\n  type = ${type}\n}\n`).join(
  "",
);

export function draw<T>(items: readonly T[], amount: number, random: Random): T[] {
  const ranked = items.map((item) => ({ item, rank: random() })).sort((a, b) => a.rank - b.rank);
  return ranked.slice(0, amount).map(({ item }) => item);
}

function literal(type: ValueType | undefined): string | undefined {
  if (typeof type === "string") return { string: '"example"', number: "1", bool: "true" }[type];
  const element = type && literal(type[1] as ValueType);
  return element && (type[0] === "map" ? `{ key = ${element} }` : `[${element}]`);
}

export function argument(name: string, { type, required = false }: Attribute): Item {
  const text = Array.isArray(type) ? `${type[0] === "map" ? "map" : "list"}(${String(type[1])})` : (type ?? "any");
  const fallback = `var.${variableName(VARIABLES.includes(text) ? text : "any")}`;
  return { name, required, value: literal(type) ?? fallback, fallback, literal: literal(type) };
}

/** Without `random`, it holds only what is required. */
export function block(name: string, schema: Schema, required: boolean, random?: Random, depth = 0): Item {
  const chance = (odds = 0): boolean => !!random && random() < odds;
  const items: Item[] = [];
  for (const [key, attribute] of Object.entries(schema.attributes ?? {})) {
    // The legacy SDK declares `id` optional, and refuses it.
    const settable = attribute.optional && !(depth === 0 && key === "id");
    if (!attribute.required && !(settable && chance(ARGUMENT_CHANCE))) continue;
    const [kind, element] = Array.isArray(attribute.type) ? attribute.type : [];
    const members = kind !== "map" && Array.isArray(element) && element[0] === "object" && (element[1] as object);
    if (members && random) {
      // People write these as blocks, or as an empty list. Which members they need shows only in validation.
      const attributes = Object.entries(members).map(([member, type]) => [member, { type, optional: true }]);
      const asBlock = block(
        key,
        { attributes: Object.fromEntries(attributes) },
        !!attribute.required,
        random,
        depth + 1,
      );
      items.push(chance(0.7) ? asBlock : { ...argument(key, attribute), value: "[]" });
    } else items.push(argument(key, attribute));
  }
  for (const [key, { block: inner, nesting_mode, min_items = 0, max_items }] of Object.entries(
    schema.block_types ?? {},
  )) {
    if (min_items === 0 && !chance(BLOCK_CHANCE[depth])) continue;
    const repeats = nesting_mode !== "single" && max_items !== 1 && chance(REPEAT_CHANCE);
    for (let index = 0; index < Math.max(min_items, repeats ? 2 : 1); index++) {
      items.push(block(key, inner, index < min_items, random, depth + 1));
    }
  }
  return { name, required, items, schema };
}

export function resource(key: TypeKey, schema: Schema, random: Random): Resource {
  const references = draw(Object.entries(schema.attributes ?? {}), REFERENCES, random).map(([name, attribute]) =>
    attribute.type?.[0] === "list" ? `${name}[0]` : name,
  );
  const address = `${key.replace(/^resource\./, "")}.this`;
  return { key, address, body: block(key, schema, true, random), references };
}

export function providerBlock(address: string, schema: Schema, user: string, random: Random): Resource {
  const body = block("provider", schema, true, random);
  body.items = body.items?.filter(({ name }) => !FINDS_CREDENTIALS.test(name));
  return { key: "provider", address, user, body, references: [] };
}

/** The arguments at any depth. */
export function argumentsIn({ items = [] }: Item, outer: string[] = []): { item: Item; path: string[] }[] {
  return items.flatMap((item) => {
    const path = [...outer, item.name];
    return item.items ? argumentsIn(item, path) : { item, path };
  });
}

/** `origins` is indexed by line number. */
export function render(resources: Iterable<Resource>): { text: string; origins: Origin[] } {
  const lines: string[] = [];
  const origins: Origin[] = [];
  const write = (line: string, origin: Origin): void => void (origins[lines.push(line)] = origin);
  const writeItem = (header: string, origin: Origin & { item: Item }): void => {
    const { item, path } = origin;
    const indent = "  ".repeat(path.length);
    if (!item.items) return write(`${indent}${header} = ${item.value}`, origin);
    write(`${indent}${header} {`, origin);
    if (origin.resource.user && !path.length) write(`  alias = "${origin.resource.address.split(".")[1]}"`, origin);
    for (const inner of item.items)
      writeItem(inner.name, { ...origin, item: inner, parent: item, path: [...path, inner.name] });
    write(`${indent}}`, origin);
  };
  for (const resource of resources) {
    const { key, address, user, body } = resource;
    const [mode, type] = key.split(".");
    const [provider, alias] = address.split(".");
    const top = { resource, item: body, path: [] };
    writeItem(user ? `provider "${provider}"` : `${mode} "${type}" "this"`, top);
    if (user) write(`data "${user}" "${alias}" { provider = ${address} }`, top);
    for (const reference of resource.references) {
      const origin = { resource, reference, path: [reference.replace("[0]", "")] };
      const name = `${mode}-${type}-${origin.path[0]}`;
      for (const line of [`output "${name}" {`, `  value = ${address}.${reference}`, "  sensitive = true", "}"]) {
        write(line, origin);
      }
    }
  }
  return { text: `${lines.join("\n")}\n`, origins };
}
