import { cached } from "../../common/collections.js";
import { descendants, expressionOf } from "../../hcl/expression.js";
import type { Block, Body } from "../../hcl/syntax.js";
import type { Configuration } from "../../terraform/configuration.js";
import { addressOf, fullBlocks, localNameOf, providerAddress, resourcesIn } from "../../terraform/module.js";
import { nestedName } from "../../terraform/overrides.js";
import type { Usage } from "../changelog/scope.js";

/** Terraform's own, which a changelog may mention for reasons that have nothing to do with this resource. */
const META_ARGUMENTS = ["count", "for_each", "provider", "depends_on", "lifecycle", "content", "alias", "version"];

interface UsedResource {
  /** With `module.NAME.` or `data.` in front. */
  address: string;
  /** With `data.` in front for a data source. */
  type: string;
  block: Block;
}

/** A provider's resources and data sources in a root and its local modules. */
export function resourcesOf({ modules }: Configuration, provider: string): UsedResource[] {
  return modules
    .filter(({ forTests }) => !forTests)
    .flatMap(({ module, prefix }) =>
      resourcesIn(fullBlocks(module))
        .filter((block) => providerAddress(module, localNameOf(block)) === provider)
        .map((block) => ({ address: prefix + addressOf(block), type: typeOfResource(block), block })),
    );
}

export function typeOfResource({ type, labels: [name = ""] }: Block): string {
  return type === "resource" ? name : `${type}.${name}`;
}

export function providerBlocksOf({ modules }: Configuration, provider: string): Block[] {
  return modules.flatMap(({ module }) =>
    fullBlocks(module).filter(
      ({ type, labels }) => type === "provider" && providerAddress(module, labels[0] ?? "") === provider,
    ),
  );
}

export function usageOf(roots: Configuration[], provider: string): Usage {
  const usage: Usage = { types: new Map(), providerArguments: new Set() };
  for (const root of roots) {
    for (const { type, block } of resourcesOf(root, provider)) {
      const names = cached(usage.types, type, () => new Set<string>());
      for (const name of namesSetIn(block)) names.add(name);
    }
    for (const name of providerBlocksOf(root, provider).flatMap(namesSetIn)) usage.providerArguments.add(name);
  }
  return usage;
}

/** The arguments and blocks in a body, at any depth. */
export function namesSetIn({ attributes, blocks }: Body): string[] {
  // In JSON, a nested block looks like an object.
  const jsonKeys = attributes
    .flatMap((attribute) => (attribute.json ? descendants(expressionOf(attribute)) : []))
    .flatMap((expression) => (expression.kind === "object" ? expression.entries : []))
    .flatMap(({ key }) => (key.kind === "literal" ? String(key.value) : []));
  const nested = blocks
    .filter(({ type }) => type !== "lifecycle")
    .flatMap((block) => [nestedName(block), ...namesSetIn(block)]);
  return [...attributes.map(({ name }) => name), ...jsonKeys, ...nested].filter(
    (name) => !META_ARGUMENTS.includes(name),
  );
}
