import { concatMap, perObject, repeats } from "../common/collections.js";
import type { Engine } from "../common/result.js";
import { code } from "../common/wording.js";
import { expressionOf } from "../hcl/expression.js";
import { namesIn } from "../hcl/references.js";
import { type Position } from "../hcl/source.js";
import { type Attribute, attributeOf, type Block } from "../hcl/syntax.js";
import type { ConfigFile } from "./config-file.js";
import { isComponents } from "./file-names.js";
import { mergeOverrides } from "./overrides.js";
import type { Trail } from "./problem.js";
import { impliedAddress } from "./provider-address.js";
import { type ConstraintText, decodeConstraint } from "./requirement.js";
import { readSettings, type TerraformSettings } from "./settings.js";

export interface ProviderBlock {
  block: Block;
  name: string;
  version?: ConstraintText;
}

/** One directory's configuration, as one engine reads it. Its blocks are outlines: see `fullBlocks`. */
export interface Module extends TerraformSettings {
  /** Where its relative module sources start. */
  directory: string;
  engine: Engine;
  files: ConfigFile[];
  providerBlocks: ProviderBlock[];
  /** Resources, data sources, ephemeral resources and actions. */
  resources: Block[];
  calls: Block[];
  /** The first block that implies each local name. */
  uses: Map<string, Position>;
  /** By local name: the address that a file kept out of git evidently gives it. */
  standIns?: Map<string, string>;
  trail: Trail;
}

const RESOURCE_KINDS = ["resource", "data", "ephemeral", "action"];

export function buildModule(directory: string, files: ConfigFile[], engine: Engine, trail: Trail): Module {
  const blocks = mergeOverrides(files, (file) => file.outline);
  const resources = resourcesIn(blocks);
  const providerBlocks = providerBlocksIn(blocks, trail);
  const calls = blocks.filter(({ type, labels }) => type === "module" && labels.length);
  for (const at of repeats(calls, ({ labels }) => labels[0])) {
    trail.problems.push({
      at,
      subject: addressOf(at),
      problem: `${code(addressOf(at))} is declared twice.`,
      remedy: "Rename one.",
    });
  }

  const uses = new Map<string, Position>();
  const use = (name: string | undefined, at: Position): void => {
    if (name && !uses.has(name)) uses.set(name, at);
  };
  for (const { name, block } of providerBlocks) use(name, block);
  for (const resource of resources) use(localNameOf(resource), resource);
  let addresses: Set<string> | undefined;
  for (const block of blocks.filter(({ type }) => type === "import")) {
    use(importedProvider(block, engine, (addresses ??= new Set(resources.map(addressOf)))), block);
  }
  return {
    directory,
    engine,
    files,
    providerBlocks,
    resources,
    calls,
    uses,
    trail,
    ...readSettings(files, engine, trail),
  };
}

export function resourcesIn(blocks: Block[]): Block[] {
  return concatMap(blocks, (block) => (block.type === "check" ? block.blocks : [block])).filter(
    ({ type, labels }) => RESOURCE_KINDS.includes(type) && labels.length === 2,
  );
}

export function providerBlocksIn(blocks: Block[], trail: Trail): ProviderBlock[] {
  return blocks
    .filter(({ type, labels }) => type === "provider" && labels.length)
    .map((block) => {
      const [name = ""] = block.labels;
      const version = attributeOf(block, "version");
      return { block, name, version: version && decodeConstraint(version, expressionOf(version), name, trail) };
    });
}

/** The provider's local name: the one that `provider =` gives, else the first word of the type. */
export function localNameOf(block: Block, type = block.labels[0] ?? ""): string {
  const provider = attributeOf(block, "provider");
  return (provider && namesIn(expressionOf(provider))[0]) ?? type.replace(/_.*/s, "");
}

function importedProvider(block: Block, engine: Engine, addresses: Set<string>): string | undefined {
  const to = attributeOf(block, "to");
  const names = to ? namesIn(expressionOf(to)) : [];
  // Terraform leaves the choice to the resource's own block where there is one. OpenTofu never looks.
  const hasOwnBlock = names[0] === "module" || addresses.has(names.join("."));
  return engine === "terraform" && hasOwnBlock ? undefined : localNameOf(block, names.at(-2) ?? "");
}

/** `aws_vpc.main`, `data.aws_ami.base` or `provider.aws`, within its module. */
export function addressOf({ type, labels }: Block): string {
  return (type === "resource" ? labels : [type, ...labels]).join(".");
}

/** The provider that a local name stands for. A module never inherits this from its caller. */
export function providerAddress(module: Module, localName: string): string | undefined {
  const requirement = module.requirements.get(localName);
  return requirement
    ? requirement.address
    : (module.standIns?.get(localName) ?? impliedAddress(localName, module.engine));
}

/** Every top-level block with its whole body, overrides applied. */
export const fullBlocks = perObject(({ files }: Module) => mergeOverrides(files, (file) => file.body.blocks));

const blocksByAddress = perObject((module: Module) => {
  const blocks = fullBlocks(module);
  return new Map([...blocks, ...resourcesIn(blocks)].map((block) => [addressOf(block), block]));
});

/** The whole block at an address such as `aws_vpc.main`, `module.edge` or `variable.region`. */
export function blockAt(module: Module, address: string): Block | undefined {
  return blocksByAddress(module).get(address);
}

export function localsIn(blocks: Block[]): Map<string, Attribute> {
  const attributes = blocks.filter(({ type }) => type === "locals").flatMap((block) => block.attributes);
  return new Map(attributes.map((attribute) => [attribute.name, attribute]));
}

export const localsOf = perObject((module: Module) => localsIn(fullBlocks(module)));

/** The `variable` or `output` blocks, by name. */
export function declared(module: Module, type: "variable" | "output"): Map<string, Block> {
  return new Map(fullBlocks(module).flatMap((block) => (block.type === type ? [[block.labels[0] ?? "", block]] : [])));
}

/** It is a Terraform Stack. */
export function isStack({ files }: Module): boolean {
  return isComponents(files[0]?.name ?? "");
}
