// Reads defaults from the plan that creates a resource.
import { isDeepStrictEqual } from "node:util";
import type { DefaultValue } from "../facts/types.js";
import { asUnknown, create, type Creation, type Planner } from "./creation.js";
import { type Leaf, read } from "./layout.js";
import { holdsUnknown, isArtefact, sample } from "./samples.js";

/** Sets `default` on those of `leaves` for which the plan shows it beyond doubt. */
export async function learnDefaults(planner: Planner, creation: Creation, leaves: Leaf[]): Promise<void> {
  const { layout, config } = creation;
  const inputs = new Set(config.values());
  const doubtful: [Leaf, DefaultValue][] = [];
  for (const leaf of leaves) {
    const { field, type, undeclared } = leaf.node;
    const value = read(creation.planned, leaf);
    if (config.has(leaf.node) || field.readOnly || value === undefined) continue;
    if (holdsUnknown(value)) {
      field.default = null;
      if (undeclared) field.computed = true;
    } else if (value === null || (creation.legacy && isEmpty(value))) field.default = null;
    else if (isArtefact(value) || type === "dynamic") continue;
    else if (field.computed && typeof value === "string" && inputs.has(value)) continue;
    // A hook can set only computed arguments, and of what default functions return only strings vary.
    else if (field.computed || typeof value === "string") doubtful.push([leaf, value as DefaultValue]);
    else field.default = value as DefaultValue;
  }
  if (doubtful.length === 0) return;

  // A value that is random, or follows from the inputs, comes out differently in a second plan.
  const second =
    (await create(planner, layout, asUnknown(config))) ?? (await create(planner, layout, otherSamples(creation)));
  for (const [leaf, value] of doubtful) {
    if (second && isDeepStrictEqual(read(second.planned, leaf), value)) leaf.node.field.default = value;
  }
}

function isEmpty(value: unknown): boolean {
  return value === "" || (typeof value === "object" && value !== null && Object.keys(value).length === 0);
}

/** Changes the invented strings, and keeps the values that were chosen to satisfy the provider. */
function otherSamples({ config }: Creation): Creation["config"] {
  return new Map(
    [...config].map(([node, value]) => [
      node,
      node.type && isArtefact(value) ? sample(node.name, node.type, 2) : value,
    ]),
  );
}
