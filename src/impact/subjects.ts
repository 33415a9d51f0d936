// The blocks of a root that one provider reads.
import { cached, perObject } from "../common/collections.js";
import type { Block } from "../hcl/syntax.js";
import { isFullyRead } from "../terraform/configuration.js";
import { fullBlocks, localNameOf, type Module, providerAddress, resourcesIn } from "../terraform/module.js";
import type { ModuleUse } from "../terraform/module-use.js";
import type { Root } from "../terraform/repository.js";
import type { TypeKey } from "../providers/facts/types.js";

export interface ProviderSubject {
  use: ModuleUse;
  block: Block;
  /** Undefined for actions, which the probe does not cover. */
  key: TypeKey | undefined;
}

export function subjectsOf(root: Root, address: string): ProviderSubject[] {
  const subjects = root.uses.flatMap((use) => {
    const blocks = cached(blocksByProvider(use.module), address, () => blocksOf(use.module, address));
    // In a child module, a provider block without settings only asks for the caller's.
    const isProxy = ({ type, blocks: nested, attributes }: Block): boolean =>
      type === "provider" && !nested.length && attributes.every(({ name }) => name === "alias" || name === "version");
    return blocks
      .filter((block) => !use.caller || !isProxy(block))
      .map((block) => ({ use, block, key: typeKeyOf(block) }));
  });
  return [...subjects, ...impliedProviderBlock(root, address, subjects)];
}

const blocksByProvider = perObject<Module, Map<string, Block[]>>(() => new Map());

function blocksOf(module: Module, address: string): Block[] {
  const isOurs = (localName: string): boolean => providerAddress(module, localName) === address;
  if (![...module.uses.keys()].some(isOurs)) return [];
  const blocks = fullBlocks(module);
  const providers = blocks.filter((block) => block.type === "provider" && isOurs(block.labels[0] ?? ""));
  return [...providers, ...resourcesIn(blocks).filter((block) => isOurs(localNameOf(block)))];
}

export function typeKeyOf({ type, labels: [name] }: Block): TypeKey | undefined {
  if (type === "provider") return type;
  return type === "resource" || type === "data" || type === "ephemeral" ? `${type}.${name}` : undefined;
}

/** Without a provider block, Terraform configures the provider from an empty one. */
function impliedProviderBlock(root: Root, address: string, subjects: ProviderSubject[]): ProviderSubject[] {
  const need = root.providers.get(address);
  if (!need || !subjects.length || subjects.some(({ key }) => key === "provider") || (root.unit && !isFullyRead(root)))
    return [];
  const { source, start } = need.at;
  const block = {
    source,
    start,
    type: "provider",
    labels: [need.localName],
    attributes: [],
    blocks: [],
    bodyStart: start,
    end: start,
  };
  return [{ use: root.top, block, key: "provider" }];
}
