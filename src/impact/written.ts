// A block's contents as a provider's schema sees them.
import { valueOf } from "../hcl/evaluate.js";
import { asBlocks } from "../hcl/json.js";
import { type Attribute, type Block, blocksOf } from "../hcl/syntax.js";
import { nestedName } from "../terraform/overrides.js";
import type { Field, Fields } from "../providers/facts/types.js";

export interface Nested {
  name: string;
  at: Block;
  body: Block;
  isDynamic: boolean;
}

export interface Written {
  attributes: Attribute[];
  nested: Nested[];
}

/** What Terraform itself reads from a top-level block, and never passes to the provider. */
const RESOURCE_META = ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"];
const PROVIDER_META = ["alias", "version", "for_each"];

export function fieldNamed(fields: Fields | undefined, name: string): Field | undefined {
  return fields && Object.hasOwn(fields, name) ? fields[name] : undefined;
}

export function writtenIn(block: Block, fields: Fields, isTop: boolean): Written {
  const meta = !isTop ? [] : block.type === "provider" ? PROVIDER_META : RESOURCE_META;
  const isJsonBlock = ({ json, name }: Attribute): boolean =>
    Boolean(json && fieldNamed(fields, name)?.syntax && json.type !== "string");
  const attributes = block.attributes.filter(({ name }) => !meta.includes(name));
  const blocks = [...block.blocks, ...attributes.filter(isJsonBlock).flatMap(asBlocks)];
  return {
    attributes: attributes.filter((attribute) => !isJsonBlock(attribute)),
    nested: blocks
      .filter(({ type }) => !meta.includes(type))
      .map((at) => {
        const isDynamic = at.type === "dynamic";
        return {
          name: nestedName(at),
          at,
          body: (isDynamic ? blocksOf(at, "content")[0] : undefined) ?? at,
          isDynamic,
        };
      }),
  };
}

/** `null` is the same as leaving it out. An expression that cannot be worked out counts as set. */
export function isSet({ attributes, nested }: Written, name: string): boolean {
  return (
    nested.some((block) => block.name === name) ||
    attributes.some((attribute) => attribute.name === name && valueOf(attribute) !== null)
  );
}
