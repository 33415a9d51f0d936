import type { Engine } from "../common/result.js";
import { code } from "../common/wording.js";
import { expressionOf } from "../hcl/expression.js";
import { namesIn } from "../hcl/references.js";
import { describePosition, type Position } from "../hcl/source.js";
import { attributeOf, type Block, blocksOf } from "../hcl/syntax.js";
import { isOverride } from "./file-names.js";
import type { ConfigFile } from "./files.js";
import { mergeOverrides } from "./overrides.js";
import type { Trail } from "./problem.js";
import { impliedAddress } from "./provider-address.js";
import { type ConstraintText, decodeConstraint, decodeRequirement, type Requirement } from "./requirement.js";

export interface ProviderBlock {
  block: Block;
  name: string;
  version?: ConstraintText;
}

/** One directory's configuration, as one engine reads it. Its blocks are outlines: see `fullBlocks`. */
export interface Module {
  /** Where its relative module sources start. */
  directory: string;
  engine: Engine;
  files: ConfigFile[];
  settings: Block[];
  backend?: Block;
  coreConstraints: ConstraintText[];
  /** By local name. */
  requirements: Map<string, Requirement>;
  providerBlocks: ProviderBlock[];
  /** Resources, data sources, ephemeral resources and actions. */
  resources: Block[];
  calls: Block[];
  /** The first block that implies each local name. */
  uses: Map<string, Position>;
  trail: Trail;
}

const RESOURCE_KINDS = ["resource", "data", "ephemeral", "action"];

export function buildModule(directory: string, files: ConfigFile[], engine: Engine, trail: Trail): Module {
  const module: Module = {
    ...{ directory, engine, files, trail, settings: [], coreConstraints: [], requirements: new Map() },
    ...{ providerBlocks: [], resources: [], calls: [], uses: new Map() },
  };
  addSettings(module);
  const blocks = mergeOverrides(files, (file) => file.outline);
  module.resources = resourcesIn(blocks);
  module.calls = blocks.filter(({ type, labels }) => type === "module" && labels.length);
  module.providerBlocks = providerBlocksIn(blocks, trail);

  const use = (name: string | undefined, at: Position): void => {
    if (name && !module.uses.has(name)) module.uses.set(name, at);
  };
  for (const { name, block } of module.providerBlocks) use(name, block);
  for (const resource of module.resources) use(localNameOf(resource), resource);
  let declared: Set<string> | undefined;
  for (const block of blocks.filter(({ type }) => type === "import")) {
    use(importedProvider(block, engine, (declared ??= new Set(module.resources.map(addressOf)))), block);
  }
  return module;
}

export function resourcesIn(blocks: Block[]): Block[] {
  return blocks
    .flatMap((block) => (block.type === "check" ? block.blocks : block))
    .filter(({ type, labels }) => RESOURCE_KINDS.includes(type) && labels.length === 2);
}

export function providerBlocksIn(blocks: Block[], trail: Trail): ProviderBlock[] {
  return blocks.flatMap((block) => {
    const [name] = block.labels;
    if (block.type !== "provider" || name === undefined) return [];
    const version = attributeOf(block, "version");
    return [{ block, name, version: version && decodeConstraint(version, expressionOf(version), name, trail) }];
  });
}

function addSettings(module: Module): void {
  const { engine, files, trail } = module;
  let firstRequirements: Block | undefined;
  for (const file of [
    ...files.filter(({ name }) => !isOverride(name)),
    ...files.filter(({ name }) => isOverride(name)),
  ]) {
    for (const settings of file.outline.filter(({ type }) => type === "terraform")) {
      const overrides = isOverride(file.name);
      module.settings.push(settings);
      module.backend = settings.blocks.find(({ type }) => type === "backend" || type === "cloud") ?? module.backend;
      const version = attributeOf(settings, "required_version");
      const constraint = version && decodeConstraint(version, expressionOf(version), "required_version", trail);
      if (constraint) module.coreConstraints = [...(overrides ? [] : module.coreConstraints), constraint];

      for (const block of blocksOf(settings, "required_providers")) {
        if (!overrides && firstRequirements) {
          const problem = `A module may have one ${code("required_providers")} block, and there is another at ${code(describePosition(firstRequirements))}.`;
          trail.problems.push({ at: block, subject: "required_providers", problem, remedy: "Merge the two." });
        }
        firstRequirements ??= block;
        const seen = new Set<string>();
        for (const attribute of block.attributes) {
          const { name } = attribute;
          const problem = `${code(name)} is required twice.`;
          if (seen.has(name)) trail.problems.push({ at: attribute, subject: name, problem, remedy: "Keep one entry." });
          seen.add(name);
          module.requirements.set(name, decodeRequirement(attribute, engine, trail));
        }
      }
    }
  }
}

/** The provider's local name: the one that `provider =` gives, else the first word of the type. */
export function localNameOf(block: Block, type = block.labels[0] ?? ""): string {
  const provider = attributeOf(block, "provider");
  return (provider && namesIn(expressionOf(provider))[0]) ?? type.split("_", 1).join("");
}

function importedProvider(block: Block, engine: Engine, declared: Set<string>): string | undefined {
  const to = attributeOf(block, "to");
  const names = to ? namesIn(expressionOf(to)) : [];
  // Terraform leaves the choice to the resource's own block where there is one. OpenTofu never looks.
  const hasOwnBlock = names[0] === "module" || declared.has(names.join("."));
  return engine === "terraform" && hasOwnBlock ? undefined : localNameOf(block, names.at(-2) ?? "");
}

/** `aws_vpc.main`, `data.aws_ami.base` or `provider.aws`, within its module. */
export function addressOf({ type, labels }: Block): string {
  return (type === "resource" ? labels : [type, ...labels]).join(".");
}

/** The provider that a local name stands for. A module never inherits this from its caller. */
export function providerAddress(module: Module, localName: string): string | undefined {
  const requirement = module.requirements.get(localName);
  return requirement ? requirement.address : impliedAddress(localName, module.engine);
}

const fullBlockCache = new WeakMap<Module, Block[]>();

/** Every top-level block with its whole body, overrides applied. */
export function fullBlocks(module: Module): Block[] {
  const blocks = fullBlockCache.get(module) ?? mergeOverrides(module.files, (file) => file.body.blocks);
  fullBlockCache.set(module, blocks);
  return blocks;
}
