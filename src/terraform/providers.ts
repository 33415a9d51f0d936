// The effective constraint on each provider: all that a root and its modules say, taken together.
import { byText, cached } from "../common/collections.js";
import type { Position } from "../hcl/source.js";
import { allTerms, parseConstraint, type Term } from "./constraint.js";
import { type Module, providerAddress, type ProviderBlock } from "./module.js";
import { BUILT_IN } from "./provider-address.js";
import { isRemote } from "./remote-call.js";
import type { ConstraintText } from "./requirement.js";

export interface ProviderConstraint {
  written: ConstraintText;
  module: Module;
  /** Undefined where the text is invalid or could not be worked out. */
  terms: Term[] | undefined;
}

export interface ProviderNeed {
  address: string;
  /** Its name in the first module that mentions it, which is the root if that does. */
  localName: string;
  /** Its first `required_providers` entry, else its first use. */
  at: Position;
  /** The root's come first. */
  constraints: ProviderConstraint[];
  terms: Term[];
  /** Every constraint could be read, so `terms` is the whole truth. */
  isKnown: boolean;
}

/** `testProviders` are provider blocks outside the root module that count as its own. `oldMinor` is N of Terraform 0.N. */
export function providerNeeds(
  modules: Module[],
  testProviders: ProviderBlock[],
  oldMinor = Infinity,
): Map<string, ProviderNeed> {
  const dialect = oldMinor < 13 ? "module" : "provider";
  const needs = new Map<string, Omit<ProviderNeed, "terms" | "isKnown">>();
  const add = (module: Module, localName: string, at: Position, written?: ConstraintText): void => {
    const address = providerAddress(module, localName);
    if (address === undefined || address === BUILT_IN) return;
    const { constraints } = cached(needs, address, () => ({ address, localName, at, constraints: [] }));
    if (!written) return;
    const terms = written.text === undefined ? undefined : parseConstraint(written.text, dialect);
    constraints.push({ written, module, terms });
  };
  for (const module of modules) {
    // Terraform 0.11 passes over `required_providers`.
    for (const [name, { attribute, version }] of oldMinor < 12 ? [] : module.requirements)
      add(module, name, attribute, version);
    const blocks = module === modules[0] ? [...module.providerBlocks, ...testProviders] : module.providerBlocks;
    for (const { name, block, version } of blocks) add(module, name, block, version);
    for (const [name, at] of module.uses) add(module, name, at);
  }
  const sorted = [...needs.values()].sort((a, b) => byText(a.address, b.address));
  return new Map(
    sorted.map(({ address, localName, at, constraints }) => {
      const isKnown = constraints.every(({ terms }) => terms);
      return [address, { address, localName, at, constraints, terms: allTerms(constraints), isKnown }];
    }),
  );
}

/** It stands in the root module, and in this repository. */
export function isOwnConstraint(
  root: { module: Module },
  { module, written }: Omit<ProviderConstraint, "terms">,
): boolean {
  return module === root.module && !isRemote(written);
}
