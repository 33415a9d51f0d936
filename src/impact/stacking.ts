// The resources that a provider block's settings come from.
import { allAttributes, attributeNames, referencesIn } from "../hcl/references.js";
import { type Attribute, attributeOf, type Block } from "../hcl/syntax.js";
import { blockAt, fullBlocks } from "../terraform/module.js";
import type { ModuleUse } from "../terraform/module-graph.js";
import type { Root } from "../terraform/repository.js";
import { localsIn } from "../terraform/scope.js";
import { splitReference } from "./uses.js";

export interface Placed {
  use: ModuleUse;
  block: Block;
}

/** Follows locals, variables, outputs of local modules and data sources, and stops at managed resources. */
export function resourcesBehind(provider: Placed, root: Root): Placed[] {
  const found = new Map<Block, Placed>();
  // A map that is iterated while it grows visits each attribute once.
  const pending = new Map<Attribute, ModuleUse>();
  const follow = (use: ModuleUse | undefined, ...attributes: (Attribute | undefined)[]): void => {
    for (const attribute of attributes) if (use && attribute && !pending.has(attribute)) pending.set(attribute, use);
  };
  follow(provider.use, ...allAttributes(provider.block));
  for (const [attribute, use] of pending) {
    for (const reference of referencesIn(attribute)) {
      const [name = "", member = ""] = attributeNames(reference.steps);
      if (reference.root === "local") follow(use, localsIn(fullBlocks(use.module)).get(name));
      else if (reference.root === "module") {
        const child = use.children.get(name);
        const output = child && blockAt(child.module, `output.${member}`);
        follow(child, output && attributeOf(output, "value"));
      } else if (reference.root === "var") {
        for (const call of callsTo(use, root)) follow(call.use, attributeOf(call.block, name));
      } else {
        const block = blockAt(use.module, splitReference(reference)[0]);
        if (block?.type === "resource") found.set(block, { use, block });
        else if (block?.labels.length === 2) follow(use, ...allAttributes(block));
      }
    }
  }
  return [...found.values()];
}

function callsTo(child: ModuleUse, root: Root): Placed[] {
  return root.modules.flatMap((use) =>
    [...use.children].flatMap(([name, candidate]) => {
      const block = candidate === child ? blockAt(use.module, `module.${name}`) : undefined;
      return block ? [{ use, block }] : [];
    }),
  );
}
