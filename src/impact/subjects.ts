// The blocks of a root that one provider reads.
import { namesIn } from "../hcl/references.js";
import { expressionOf } from "../hcl/expression.js";
import { attributeOf, type Block } from "../hcl/syntax.js";
import { isFullyRead } from "../terraform/configuration.js";
import { blockAt, fullBlocks, localNameOf, type Module, providerAddress, resourcesIn } from "../terraform/module.js";
import type { ModuleUse } from "../terraform/module-graph.js";
import type { Root } from "../terraform/repository.js";
import type { TypeKey } from "../providers/facts/types.js";

export interface ProviderSubject {
  use: ModuleUse;
  block: Block;
  /** Undefined for ephemeral resources and actions, which the probe does not cover. */
  key: TypeKey | undefined;
}

export function subjectsOf(root: Root, address: string): ProviderSubject[] {
  const subjects = root.modules.flatMap((use) => {
    const { module } = use;
    const isOurs = (localName: string): boolean => providerAddress(module, localName) === address;
    if (![...module.uses.keys()].some(isOurs)) return [];
    const blocks = fullBlocks(module);
    const providers = blocks.filter((block) => block.type === "provider" && isOurs(block.labels[0] ?? ""));
    // In a child module, a provider block without settings only asks for the caller's.
    const configured = providers.filter(
      (block) =>
        module === root.module ||
        block.blocks.length ||
        block.attributes.some(({ name }) => name !== "alias" && name !== "version"),
    );
    const resources = resourcesIn(blocks).filter((block) => isOurs(localNameOf(block)));
    return [...configured, ...resources].map((block) => ({ use, block, key: keyOf(block) }));
  });
  return [...subjects, ...impliedProviderBlock(root, address, subjects)];
}

function keyOf({ type, labels: [name] }: Block): TypeKey | undefined {
  return type === "provider" ? type : type === "resource" || type === "data" ? `${type}.${name}` : undefined;
}

/** Without a provider block, Terraform configures the provider from an empty one. */
function impliedProviderBlock(root: Root, address: string, subjects: ProviderSubject[]): ProviderSubject[] {
  const [use] = root.modules;
  const need = root.providers.get(address);
  if (
    !use ||
    !need ||
    !subjects.length ||
    subjects.some(({ key }) => key === "provider") ||
    (root.unit && !isFullyRead(root))
  )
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
  return [{ use, block, key: "provider" }];
}

/** Finds, for a resource of the head, its block in the base. One that the change adds has none, and nothing to replace. */
export function predecessors(
  base: Root | undefined,
  head: Root,
): (use: ModuleUse, localAddress: string) => Block | undefined {
  const byPrefix = new Map(base?.modules.map(({ prefix, module }) => [prefix, module]));
  const byDirectory = new Map(base?.modules.map(({ module }) => [module.directory, module]));
  const find = (address: string): Block | undefined => {
    const [, prefix = "", local = ""] = /^((?:module\.[^.]+\.)*)(.*)$/.exec(address) ?? [];
    const module = byPrefix.get(prefix);
    return module && blockAt(module, local);
  };
  let moves: { from: string; to: string }[] | undefined;
  return ({ module, prefix, forTests }, localAddress) => {
    if (forTests) return undefined;
    const address = prefix + localAddress;
    const move = (moves ??= head.modules.flatMap(movesIn)).find(({ to }) => `${address}.`.startsWith(`${to}.`));
    // A module that is called several times is listed under one of its prefixes, which may differ between the sides.
    const sameCode = byDirectory.get(module.directory);
    return (
      find(address) ??
      (move && find(move.from + address.slice(move.to.length))) ??
      (sameCode && isCalledAsBefore(base, head, module) ? blockAt(sameCode, localAddress) : undefined)
    );
  };
}

function movesIn({ module, prefix }: ModuleUse): { from: string; to: string }[] {
  const addressIn = (block: Block, name: string): string => {
    const attribute = attributeOf(block, name);
    return prefix + (attribute ? namesIn(expressionOf(attribute)).join(".") : "");
  };
  return fullBlocks(module)
    .filter(({ type }) => type === "moved")
    .map((block) => ({ from: addressIn(block, "from"), to: addressIn(block, "to") }));
}

function isCalledAsBefore(base: Root | undefined, head: Root, { directory }: Module): boolean {
  const callsIn = (root?: Root): string[] =>
    (root?.modules ?? []).flatMap(({ prefix, children }) =>
      [...children].filter(([, child]) => child.module.directory === directory).map(([name]) => prefix + name),
    );
  const before = new Set(callsIn(base));
  return callsIn(head).some((call) => before.has(call));
}
