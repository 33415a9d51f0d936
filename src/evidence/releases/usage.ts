import { cached } from "../../common/collections.js";
import { descendants, expressionOf } from "../../hcl/expression.js";
import type { Block, Body } from "../../hcl/syntax.js";
import { addressOf } from "../../terraform/module.js";
import { nestedName } from "../../terraform/overrides.js";
import type { Root } from "../../terraform/repository.js";
import type { Usage } from "../changelog/scope.js";
import { subjectsOf } from "../../impact/subjects.js";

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
export function resourcesOf(root: Root, provider: string): UsedResource[] {
  return subjectsOf(root, provider)
    .filter(({ use, key }) => key !== "provider" && !use.forTests)
    .map(({ use, block }) => ({ address: use.prefix + addressOf(block), type: typeOfResource(block), block }));
}

export function typeOfResource({ type, labels: [name = ""] }: Block): string {
  return type === "resource" ? name : `${type}.${name}`;
}

export function providerBlocksOf(root: Root, provider: string): Block[] {
  return subjectsOf(root, provider).flatMap(({ key, block }) => (key === "provider" ? block : []));
}

export function usageOf(roots: Root[], provider: string): Usage {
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
