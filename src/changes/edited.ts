// Whether the change itself edits what gives an argument its value.
import { perObject } from "../common/collections.js";
import { textOfAttribute } from "../hcl/text.js";
import type { Configuration } from "../terraform/configuration.js";
import { attributesAt, type Definition } from "../terraform/definitions.js";
import type { ModuleUse } from "../terraform/module-use.js";

const usesByPrefix = perObject(({ uses }: Configuration) => new Map(uses.map((use) => [use.prefix, use])));

/** The module that the calls named in a prefix, such as "module.edge.", lead to. */
export function useAt(root: Configuration, prefix: string): ModuleUse | undefined {
  return usesByPrefix(root).get(prefix);
}

/** Reformatting, comments, the order of arguments and a move to another file are no edits. */
export function isEdited(definition: Definition, base: Configuration): boolean {
  const before = useAt(base, definition.use.prefix);
  const textIn = (use: ModuleUse): string =>
    attributesAt(definition, use)
      .map((attribute) => `${attribute.name}=${textOfAttribute(attribute)}`)
      .sort()
      .join("\n");
  return !before || textIn(before) !== textIn(definition.use);
}
