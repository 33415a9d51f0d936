import { concatMap } from "../common/collections.js";
import { attributeOf, type Block } from "../hcl/syntax.js";
import { textIn } from "../hcl/evaluator/evaluate.js";
import { isOverride } from "./file-names.js";
import type { ConfigFile } from "./config-file.js";

/** A module's top-level blocks, with each block of an override file merged into the one that it names. */
export function mergeOverrides(files: ConfigFile[], blocksIn: (file: ConfigFile) => Block[]): Block[] {
  const [own, overriding] = splitOverrides(files);
  const blocks = concatMap(own, blocksIn);
  const overrides = concatMap(overriding, blocksIn);
  if (!overrides.length) return blocks;
  const places = new Map(blocks.map((block, index) => [identityOf(block), index]));
  for (const override of overrides) {
    const identity = identityOf(override);
    const index = (override.labels.length ? places.get(identity) : undefined) ?? blocks.length;
    const original = blocks[index];
    blocks[index] = original ? merge(original, override) : override;
    places.set(identity, index);
  }
  return blocks;
}

export function splitOverrides(files: ConfigFile[]): [own: ConfigFile[], overrides: ConfigFile[]] {
  const overrides = files.filter(({ name }) => isOverride(name));
  return [overrides.length ? files.filter(({ name }) => !isOverride(name)) : files, overrides];
}

function identityOf(block: Block): string {
  const alias = block.type === "provider" ? textIn(attributeOf(block, "alias")) : undefined;
  return JSON.stringify([block.type, block.labels, alias]);
}

/** An argument replaces the one of its name, and a nested block all those of its type. `lifecycle` merges. */
function merge(original: Block, override: Block): Block {
  const replaced = new Set([...override.attributes.map(({ name }) => name), ...override.blocks.map(nestedName)]);
  const lifecycle = original.blocks.find(({ type }) => type === "lifecycle");
  return {
    ...original,
    isOverridden: true,
    attributes: [...original.attributes.filter(({ name }) => !replaced.has(name)), ...override.attributes],
    blocks: [
      ...original.blocks.filter((block) => !replaced.has(nestedName(block))),
      ...override.blocks.map((block) => (lifecycle && block.type === "lifecycle" ? merge(lifecycle, block) : block)),
    ],
  };
}

/** The kind of nested block that a block writes, which for `dynamic` is its label. */
export function nestedName({ type, labels }: Block): string {
  return type === "dynamic" ? (labels[0] ?? type) : type;
}
