// Draws the blocks of one comparison, and values for them from the lists that the old release accepts.
import { isDeepStrictEqual } from "node:util";
import { isAccepted } from "../../src/impact/validation.js";
import { isObject } from "../../src/net/json.js";
import { bundledFacts } from "../../src/providers/facts/bundled.js";
import type { Field, TypeKey } from "../../src/providers/facts/types.js";
import { typeOf } from "../facts/catalogue.js";
import {
  argumentsIn,
  draw,
  providerBlock,
  type Random,
  type Resource,
  resource,
  type Schema,
} from "./configuration.js";

/** Terraform starts the provider once more for each. */
const ALIASES = ["first", "second"];
/** A release drops few values, and an even draw would hardly meet one. */
const DROPPED_CHANCE = 0.5;

export interface ComparedUpgrade {
  provider: string;
  from: string;
  to: string;
}

/** Up to `amount` resource types that the upgrade changes and as many others, half as many data sources, and provider blocks. */
export function chooseBlocks(
  upgrade: ComparedUpgrade,
  [olds, news]: [Map<TypeKey, Schema>, Map<TypeKey, Schema>],
  amount: number,
  random: Random,
): Resource[] {
  const isChanged = ([key, schema]: [TypeKey, Schema]): boolean =>
    differs(schema, news.get(key)) || listsDiffer(...fieldsAt(upgrade, key, []));
  const drawn = Object.entries({ resource: amount, data: amount / 2 }).flatMap(([mode, most]) => {
    const types = [...olds].filter(([key]) => key.startsWith(`${mode}.`));
    const changed = types.filter(isChanged);
    const pools = [changed, types.filter((type) => !changed.includes(type))];
    return pools.flatMap((pool) => draw(pool, most, random)).map(([key, schema]) => resource(key, schema, random));
  });

  const user = [...olds.keys()].find((key) => /^data\.[a-z]+_(partition|client_config)$/.test(key))?.split(".")[1];
  if (!user) throw new Error(`No data source of ${upgrade.provider} is known to need no arguments.`);
  for (const alias of ALIASES)
    drawn.push(providerBlock(`${typeOf(upgrade.provider)}.${alias}`, olds.get("provider") ?? {}, user, random));

  for (const { key, body } of drawn) {
    for (const { item, path } of argumentsIn(body)) {
      const value = listedValue(...fieldsAt(upgrade, key, path), random);
      if (value !== undefined)
        item.value = item.literal = item.value?.replace('"example"', () => JSON.stringify(value));
    }
  }
  return drawn;
}

function listedValue(old: Field | undefined, next: Field | undefined, random: Random): string | undefined {
  const { values = [], ignoresCase } = old?.accepts ?? {};
  const spellings = ignoresCase ? [...values, ...values.map((value) => value.toLowerCase())] : values;
  const dropped = spellings.filter((value) => next && !isAccepted(next, value));
  return draw(dropped.length > 0 && random() < DROPPED_CHANCE ? dropped : spellings, 1, random)[0];
}

/** In the old release and the new. */
function fieldsAt(
  { provider, from, to }: ComparedUpgrade,
  key: TypeKey,
  path: string[],
): [Field | undefined, Field | undefined] {
  const at = (version: string): Field | undefined =>
    path.reduce<Field | undefined>((outer, name) => outer?.fields?.[name], {
      shape: "object",
      fields: bundledFacts(provider)?.typeAt(key, version)?.fields,
    });
  return [at(from), at(to)];
}

function listsDiffer(old: Field | undefined, next: Field | undefined): boolean {
  if (!isDeepStrictEqual(old?.accepts, next?.accepts)) return true;
  return (
    old?.fields !== next?.fields &&
    Object.entries(old?.fields ?? {}).some(([name, inner]) => listsDiffer(inner, next?.fields?.[name]))
  );
}

/** Whether anything in the old schema is gone or different, or anything new is required. Descriptions do not count. */
function differs(old: unknown, next: unknown): boolean {
  if (!isObject(old) || !isObject(next)) return JSON.stringify(old) !== JSON.stringify(next);
  const added = Object.keys(next).filter((key) => !(key in old));
  const isDemand = (key: string, value: unknown): boolean =>
    key.endsWith("_items") || (isObject(value) && !!(value.required ?? value.min_items));
  const isProse = (key: string): boolean => key.startsWith("description") && typeof old[key] === "string";
  return (
    added.some((key) => isDemand(key, next[key])) ||
    Object.keys(old).some((key) => !isProse(key) && differs(old[key], next[key]))
  );
}
