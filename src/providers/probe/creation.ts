// Finds a configuration, as small as possible, whose creation the provider agrees to plan.
import { build, type SampleLayout, withoutIndexes } from "./layout.js";
import type { PluginDiagnostic } from "./protocol.js";
import { sample, UNKNOWN } from "./samples.js";
import type { Node } from "./schema.js";
import type { ProviderPlan, PlanInput } from "./session.js";

/** The provider, asked about one type. */
export interface Planner {
  /** It returns nothing when the provider refuses. */
  plan(input: PlanInput): Promise<ProviderPlan | undefined>;
  /** It returns nothing when the provider fails. */
  validate(config: unknown): Promise<PluginDiagnostic[] | undefined>;
  /** Why it last refused. */
  objection: string;
}

export type Config = ReadonlyMap<Node, unknown>;

export interface Creation extends ProviderPlan {
  layout: SampleLayout;
  config: Config;
}

const MAX_ROUNDS = 3;

export async function create(planner: Planner, layout: SampleLayout, config: Config): Promise<Creation | undefined> {
  const object = build(layout, config);
  const result = await planner.plan({ prior: null, proposed: object, config: object });
  return result && { ...result, layout, config };
}

/** Hooks that reject a sample mostly pass over a value that is not known yet. */
export function asUnknown(config: Config): Config {
  return new Map([...config.keys()].map((node) => [node, UNKNOWN]));
}

export function requiredSamples({ leaves }: SampleLayout): Map<Node, unknown> {
  const config = new Map<Node, unknown>();
  for (const { node } of leaves) {
    if (node.field.required && node.type) config.set(node, sample(node.name, node.type, 1));
  }
  return config;
}

/** With `insist`, it also sets optional arguments that the provider asks for, which hides their defaults. */
export async function planCreation(
  planner: Planner,
  layout: SampleLayout,
  insist: boolean,
): Promise<Creation | undefined> {
  const config = requiredSamples(layout);
  let creation = await create(planner, layout, config);
  if (!creation && (await pickChoices(planner, layout, config))) creation = await create(planner, layout, config);
  let { objection } = planner;
  if (!creation && config.size > 0) creation = await create(planner, layout, asUnknown(config));

  for (let round = 0; !creation && insist && round < MAX_ROUNDS && setDemanded(objection, layout, config); round++) {
    await pickChoices(planner, layout, config);
    creation = await create(planner, layout, config);
    ({ objection } = planner);
  }
  return creation;
}

/** Validation lists what an enumerated argument accepts. Takes the first of each, and says whether there was any. */
async function pickChoices(planner: Planner, layout: SampleLayout, config: Map<Node, unknown>): Promise<boolean> {
  let picked = false;
  for (const { path: given, text } of (await planner.validate(build(layout, config))) ?? []) {
    const choice = /(?:one of|valid values):? \[(?:"([^"]+)"|([^\s\]",]+))/i.exec(text);
    const named = /expected "?([\w.]+)"? to be/.exec(text)?.[1];
    const path = given && !named?.includes(".") ? given : withoutIndexes(named ?? "");
    const node = layout.leaves.find((leaf) => leaf.path === path)?.node;
    if (!choice || node?.type !== "string" || !config.has(node)) continue;
    config.set(node, choice[1] ?? choice[2]);
    picked = true;
  }
  return picked;
}

/** From "handler and runtime must be set when …", sets `handler` and `runtime`. Says whether it set any. */
function setDemanded(objection: string, layout: SampleLayout, config: Map<Node, unknown>): boolean {
  const words = new Set(objection.replace(/ when .*|Path: .*/g, "").match(/\w+/g));
  const demanded = layout.leaves.filter(
    ({ node }) => words.has(node.name) && node.name !== "id" && !node.field.readOnly && !config.has(node),
  );
  for (const { node } of /\bone of\b/i.test(objection) ? demanded.slice(0, 1) : demanded) {
    config.set(node, node.type === "bool" ? true : sample(node.name, node.type ?? "string", 1));
  }
  return demanded.length > 0;
}
