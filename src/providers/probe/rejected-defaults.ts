// Learns which former defaults can no longer be written, so that nobody is advised to write them.
import type { DefaultValue } from "../facts/types.js";
import { create, type Planner, requiredSamples } from "./creation.js";
import { convertDefault, type EarlierDefaults, fitted } from "./earlier-defaults.js";
import { updater } from "./force-new.js";
import { build, layOut, layOutAround, type Leaf, optionalBlocks } from "./layout.js";
import type { PluginDiagnostic } from "./protocol.js";
import type { Node } from "./schema.js";

/** Sets `rejects`. The present defaults must be known by now, since only a default that moved is tried. */
export async function learnRejectedDefaults(planner: Planner, nodes: Node[], earlier: EarlierDefaults): Promise<void> {
  if (Object.keys(earlier).length === 0) return;
  for (const leaf of layOut(nodes, optionalBlocks(nodes)).leaves) {
    const { field } = leaf.node;
    if (field.required || field.readOnly || field.shape === "dynamic") continue;
    for (const former of earlier[leaf.path] ?? []) {
      const value = convertDefault(former, field);
      const isRejected =
        value === undefined ? fitted(former, field) === undefined : await refuses(planner, nodes, leaf, value);
      if (isRejected) (field.rejects ??= []).push(former);
    }
  }
}

async function refuses(planner: Planner, nodes: Node[], leaf: Leaf, value: DefaultValue): Promise<boolean> {
  const layout = layOutAround(nodes, [leaf]);
  const samples = requiredSamples(layout);
  const written = new Map(samples).set(leaf.node, value);
  const [without, objections] = [
    await planner.validate(build(layout, samples)),
    await planner.validate(build(layout, written)),
  ];
  if (without && objections && hasMore(objections, without)) return true;

  // Some rules are in a plan hook. What counts is a resource that has the value: azurerm 4 creates no Basic public IP,
  // but keeps one.
  const creation = await create(planner, layout, samples);
  if (!creation) return false;
  const update = updater(planner, creation);
  if (await update([{ leaf, before: value, after: value }])) return false;
  return planner.objection.includes(leaf.node.name) && (await update([])) !== undefined;
}

/** The samples draw errors of their own. The details of those may quote the whole block, so they are not compared. */
function hasMore(objections: PluginDiagnostic[], baseline: PluginDiagnostic[]): boolean {
  const alike = (among: PluginDiagnostic[], { path, summary }: PluginDiagnostic): number =>
    among.filter((other) => other.path === path && other.summary === summary).length;
  return objections.some((objection) => alike(objections, objection) > alike(baseline, objection));
}
