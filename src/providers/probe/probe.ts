// Asks a provider binary for facts about its types. docs/provider-facts.md describes the method.
import type { TypeFacts, TypeKey } from "../facts/types.js";
import { planCreation, type Planner } from "./creation.js";
import { learnDefaults } from "./defaults.js";
import type { EarlierDefaults } from "./earlier-defaults.js";
import { learnForceNew } from "./force-new.js";
import { type Layout, layOut, optionalBlocks } from "./layout.js";
import type { WireSchema } from "./protocol.js";
import { fieldsOf, type Node, readBlock } from "./schema.js";
import { type Limits, openSession, type Refusal, type Session } from "./session.js";

/** A restart takes seconds, so a type that keeps crashing the provider is given up. */
const MAX_CRASHES_PER_TYPE = 12;

export interface ProbeOptions {
  /** The last part of the provider's address, which selects its dummy configuration. */
  providerType: string;
  limits: Limits;
  /** Left out: every type. */
  types?: TypeKey[];
  earlier?: (key: TypeKey) => EarlierDefaults | undefined;
  /** Told of each finished type, with the provider's last objection if it answered no plan for a resource. */
  onType?: (key: TypeKey, refusal: string | undefined) => void;
}

/** Types that the provider lacks are left out. It throws if the binary does not start or gives no schema. */
export async function probeProvider(binary: string, options: ProbeOptions): Promise<Map<TypeKey, TypeFacts>> {
  const session = await openSession(binary, options.providerType, options.limits);
  try {
    const schemas = schemasByKey(session.schema);
    const found = new Map<TypeKey, TypeFacts>();
    for (const key of options.types ?? [...schemas.keys()].sort()) {
      const schema = schemas.get(key);
      if (!schema) continue;
      const nodes = readBlock(schema.block);
      const planner = key.startsWith("resource.") ? plannerFor(session, key.slice("resource.".length)) : undefined;
      const planned = planner && (await survey(planner, nodes, options.earlier?.(key) ?? {}));
      const facts: TypeFacts = { fields: fieldsOf(nodes) };
      if (schema.block?.deprecated) facts.deprecated = true;
      if (planned) facts.planned = true;
      found.set(key, facts);
      options.onType?.(key, planned ? undefined : planner?.objection);
    }
    return found;
  } finally {
    await session.close();
  }
}

function schemasByKey({ provider, resources, dataSources }: Session["schema"]): Map<TypeKey, WireSchema> {
  const schemas = new Map<TypeKey, WireSchema>([["provider", provider ?? { block: null }]]);
  for (const [name, schema] of Object.entries(resources)) schemas.set(`resource.${name}`, schema);
  for (const [name, schema] of Object.entries(dataSources)) schemas.set(`data.${name}`, schema);
  return schemas;
}

function plannerFor(session: Session, type: string): Planner {
  let crashes = 0;
  const ask = async <T extends object>(question: () => Promise<T | Refusal>): Promise<T | undefined> => {
    if (crashes >= MAX_CRASHES_PER_TYPE) return undefined;
    const answer = await question();
    if (!("error" in answer)) return answer;
    planner.objection = answer.error;
    if (answer.lost) crashes += answer.lost === "timed out" ? MAX_CRASHES_PER_TYPE : 1;
    return undefined;
  };
  const planner: Planner = {
    objection: "",
    plan: (input) => ask(() => session.plan(type, input)),
    validate: async (config) => (await ask(() => session.validate(type, config)))?.diagnostics ?? [],
  };
  return planner;
}

/** Adds defaults and force-new flags to `nodes`. Says whether the provider answered any plan. */
async function survey(planner: Planner, nodes: Node[], earlier: EarlierDefaults): Promise<boolean> {
  const seen = new Set<Node>();
  const learn = async (layout: Layout, insist: boolean): Promise<boolean> => {
    const creation = await planCreation(planner, layout, insist);
    if (!creation) return false;
    const leaves = layout.leaves.filter(({ node }) => !seen.has(node));
    for (const { node } of leaves) seen.add(node);
    await learnDefaults(planner, creation, leaves);
    await learnForceNew(planner, creation, leaves, earlier);
    return true;
  };

  const blocks = optionalBlocks(nodes);
  if (blocks.length > 0 && (await learn(layOut(nodes, blocks), false))) return true;

  // A hook objects to some block, or to two of them together, so try them one at a time.
  let planned = await learn(layOut(nodes, []), true);
  for (const block of blocks) {
    if ((await learn(layOut(nodes, [block]), true)) || (await learn(layOut(nodes, [block], 1), true))) planned = true;
  }
  return planned;
}
