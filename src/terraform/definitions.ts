// Follows references to what gives them their values: through variables, locals, outputs and other blocks.
import { allAttributes, attributeNames, type Reference, referencesIn } from "../hcl/references.js";
import type { Attribute, Block } from "../hcl/syntax.js";
import { blockAt, localsOf } from "./module.js";
import { callOf, type ModuleUse } from "./module-use.js";
import { nestedName } from "./overrides.js";

/** A place that holds expressions. It goes by name, so the same place can be looked up on the other side of a change. */
export interface Definition {
  use: ModuleUse;
  /** `local.x`, `variable.x`, `module.x`, `output.x`, `provider.x` or the address of a resource. */
  address: string;
  /** An argument or a type of nested block. Left out: the whole block. */
  name?: string;
  /** The block itself, where its address alone does not tell it from others. */
  block?: Block;
}

/** The expressions at a place, in its own use or in that use's counterpart. */
export function attributesAt({ use: own, address, name, block: given }: Definition, use = own): Attribute[] {
  if (address.startsWith("local.")) return [localsOf(use.module).get(address.slice(6)) ?? []].flat();
  const block = (use === own && given) || blockAt(use.module, address);
  if (!block || name === undefined) return block ? allAttributes(block) : [];
  return [
    ...block.attributes.filter((attribute) => attribute.name === name),
    ...block.blocks.filter((nested) => nestedName(nested) === name).flatMap(allAttributes),
  ];
}

/** These places and all that feed them, each once. What `isEnd` accepts is given, and not followed further. */
export function* feeding(start: Definition[], isEnd?: (found: Definition) => boolean): Generator<Definition> {
  const keyOf = ({ use, address, name }: Definition): string => `${use.prefix}${address} ${name}`;
  // A map that is iterated while it grows visits each place once.
  const found = new Map(start.map((definition) => [keyOf(definition), definition]));
  for (const definition of found.values()) {
    yield definition;
    if (isEnd?.(definition)) continue;
    for (const reference of attributesAt(definition).flatMap(referencesIn)) {
      for (const next of definitionsOf(reference, definition))
        if (!found.has(keyOf(next))) found.set(keyOf(next), next);
    }
  }
}

/** The address that a reference starts with, and the steps after it. */
export function splitReference({
  root,
  steps,
}: Pick<Reference, "root" | "steps">): [target: string, rest: Reference["steps"]] {
  const length = root === "data" || root === "ephemeral" ? 2 : 1;
  return [[root, ...attributeNames(steps.slice(0, length))].join("."), steps.slice(length)];
}

function definitionsOf(reference: Reference, { use, address }: Definition): Definition[] {
  const [name = "", member] = attributeNames(reference.steps);
  switch (reference.root) {
    case "each":
    case "count":
      return [{ use, address, name: reference.root === "each" ? "for_each" : "count" }];
    case "var": {
      const call = callOf(use);
      const argument = use.caller && call ? [{ use: use.caller.use, address: `module.${call.labels[0]}`, name }] : [];
      const isGiven = argument.some((definition) => attributesAt(definition).length);
      const own = (isGiven ? ["type"] : ["type", "default"]).map((key) => ({
        use,
        address: `variable.${name}`,
        name: key,
      }));
      return [...argument, ...own];
    }
    case "module": {
      const child = use.children.get(name);
      return [
        child && member
          ? { use: child, address: `output.${member}`, name: "value" }
          : { use, address: `module.${name}` },
      ];
    }
    default:
      return [{ use, address: splitReference(reference)[0] }];
  }
}
