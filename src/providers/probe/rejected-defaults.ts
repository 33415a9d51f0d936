// Learns which former defaults can no longer be written, so that nobody is advised to write them.
import { type Planner, requiredSamples } from "./creation.js";
import { convertDefault, type EarlierDefaults, fitted } from "./earlier-defaults.js";
import { build, layOut, layOutAround, optionalBlocks } from "./layout.js";
import type { Objection } from "./protocol.js";
import type { Node } from "./schema.js";

/** Sets `rejects`. The present defaults must be known by now, since only a default that moved is tried. */
export async function learnRejectedDefaults(planner: Planner, nodes: Node[], earlier: EarlierDefaults): Promise<void> {
  if (Object.keys(earlier).length === 0) return;
  for (const leaf of layOut(nodes, optionalBlocks(nodes)).leaves) {
    const { field } = leaf.node;
    if (field.required || field.readOnly || field.shape === "dynamic") continue;
    for (const former of earlier[leaf.path] ?? []) {
      const value = convertDefault(former, field);
      let isRejected = fitted(former, field) === undefined;
      if (value !== undefined) {
        const layout = layOutAround(nodes, [leaf]);
        const config = requiredSamples(layout);
        const without = await planner.validate(build(layout, config));
        const written = await planner.validate(build(layout, config.set(leaf.node, value)));
        isRejected = !!without && !!written && hasMore(written, without);
      }
      if (isRejected) (field.rejects ??= []).push(former);
    }
  }
}

/** The samples draw errors of their own. The details of those may quote the whole block, so they are not compared. */
function hasMore(objections: Objection[], baseline: Objection[]): boolean {
  const alike = (among: Objection[], { path, summary }: Objection): number =>
    among.filter((other) => other.path === path && other.summary === summary).length;
  return objections.some((objection) => alike(objections, objection) > alike(baseline, objection));
}
