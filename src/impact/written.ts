// A block's contents as a provider's schema sees them, with the values of one instance.
import { cached, perObject } from "../common/collections.js";
import { type Scope, valueOf, withNames } from "../hcl/evaluator/evaluate.js";
import { expressionOf } from "../hcl/expression.js";
import { asBlocks } from "../hcl/json.js";
import { namesIn } from "../hcl/references.js";
import { type Attribute, attributeOf, type Block, blocksOf } from "../hcl/syntax.js";
import { entriesOf, known, unknown, type Value } from "../hcl/value.js";
import type { Field, Fields } from "../providers/facts/types.js";
import { nestedName } from "../terraform/overrides.js";
import { type Existence, MAX_KEYS } from "../terraform/repeats.js";

/** A nested block. A `dynamic` one gives one of these for each element, or a single one that stands in for any. */
export interface Nested {
  name: string;
  at: Block;
  body: Block;
  scope: Scope;
  exists: Existence;
}

export interface Written {
  attributes: Attribute[];
  nested: Nested[];
  scope: Scope;
}

/** What Terraform itself reads from a top-level block, and never passes to the provider. */
const RESOURCE_META = ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"];
const PROVIDER_META = ["alias", "version", "for_each"];

export function fieldNamed(fields: Fields | undefined, name: string): Field | undefined {
  return fields && Object.hasOwn(fields, name) ? fields[name] : undefined;
}

export function writtenIn(block: Block, scope: Scope, fields: Fields | undefined, isTop: boolean): Written {
  const meta = !isTop ? [] : block.type === "provider" ? PROVIDER_META : RESOURCE_META;
  const isJsonBlock = ({ json, name }: Attribute): boolean =>
    Boolean(json && fieldNamed(fields, name)?.syntax && json.type !== "string");
  const attributes = block.attributes.filter(({ name }) => !meta.includes(name));
  const blocks = [...block.blocks, ...attributes.filter(isJsonBlock).flatMap(asBlocks)];
  return {
    scope,
    attributes: attributes.filter((attribute) => !isJsonBlock(attribute)),
    nested: blocks
      .filter(({ type }) => !meta.includes(type))
      .flatMap((at) =>
        at.type === "dynamic" ? expand(at, scope) : { name: at.type, at, body: at, scope, exists: "yes" },
      ),
  };
}

/** Each attribute is worked out once for each scope, however many releases it is compared with. */
export function valueIn(attribute: Attribute, scope: Scope): Value {
  return cached(valuesByScope(scope), attribute, () => valueOf(attribute, scope));
}

/** `null` is the same as leaving it out. An unknown counts as set, unless null is a visible outcome of it. */
export function presenceOf({ attributes, nested, scope }: Written, name: string): { isSet: Existence; value?: Value } {
  if (nested.some((block) => block.name === name && block.exists !== "no")) return { isSet: "yes" };
  const attribute = attributes.find((candidate) => candidate.name === name);
  const value = attribute && valueIn(attribute, scope);
  const isSet = !value || value.is === "null" ? "no" : value.is === "unknown" && value.mayBeNull ? "unknown" : "yes";
  return { isSet, value };
}

const valuesByScope = perObject<Scope, Map<Attribute, Value>>(() => new Map());
const expansionsByScope = perObject<Scope, Map<Block, Nested[]>>(() => new Map());

function expand(at: Block, outer: Scope): Nested[] {
  return cached(expansionsByScope(outer), at, () => {
    const name = nestedName(at);
    const [collection, iterator] = [attributeOf(at, "for_each"), attributeOf(at, "iterator")];
    const entries = collection && entriesOf(valueIn(collection, outer));
    const one = (item: Value, exists: Existence): Nested => {
      const scope = withNames(outer, new Map([[(iterator && namesIn(expressionOf(iterator))[0]) ?? name, item]]));
      return { name, at, body: blocksOf(at, "content")[0] ?? at, scope, exists };
    };
    if (!entries?.length || entries.length > MAX_KEYS)
      return [one(unknown(at), entries?.length === 0 ? "no" : "unknown")];
    return entries.map(([key, value]) => one(known(new Map(Object.entries({ key, value }))), "yes"));
  });
}
