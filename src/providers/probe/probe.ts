// Asks a provider binary for facts about its types. docs/provider-facts.md describes the method.
import type { Fields, TypeFacts, TypeKey } from "../facts/types.js";
import { learnAccepted } from "./accepted.js";
import { planCreation, type Planner } from "./creation.js";
import { learnDefaults } from "./defaults.js";
import type { EarlierDefaults } from "./earlier-defaults.js";
import { learnForceNew } from "./force-new.js";
import { type SampleLayout, layOut, optionalBlocks } from "./layout.js";
import { PrintedLists } from "./printed-lists.js";
import { learnRejectedDefaults } from "./rejected-defaults.js";
import { fieldsOf, type Node, readBlock } from "./schema.js";
import type { Refusal, Session } from "./session.js";

/** A restart takes seconds, so a type that keeps crashing the provider is given up. */
const MAX_CRASHES_PER_TYPE = 12;

export interface TypeQuestions {
  /** Left out: every type. */
  types?: TypeKey[];
  earlier?: (key: TypeKey) => EarlierDefaults | undefined;
  /** What plans of this very release have shown before. It is not learned again, which is much quicker. */
  planned?: (key: TypeKey) => TypeFacts | undefined;
  /** Lists of accepted values from other releases. One that is printed again need not be taken apart again. */
  lists?: string[][];
  /** Told of each finished type, with the provider's last objection if it answered no plan for a resource. */
  onType?: (key: TypeKey, refusal: string | undefined, timedOut: boolean) => void;
}

/** Types that the provider lacks are left out. */
export async function probeTypes(session: Session, questions: TypeQuestions): Promise<Map<TypeKey, TypeFacts>> {
  const lists = new PrintedLists(questions.lists);
  const found = new Map<TypeKey, TypeFacts>();
  for (const key of questions.types ?? session.keys) {
    const schema = session.schemaOf(key);
    if (!schema) continue;
    const nodes = readBlock(schema.block);
    const planner = plannerFor(session, key);
    const earlier = questions.earlier?.(key) ?? {};
    const known = questions.planned?.(key);
    const isResource = key.startsWith("resource.");

    await learnAccepted(planner, nodes, lists);
    if (known) adopt(nodes, known.fields);
    const planned = known ? known.planned : isResource && (await survey(planner, nodes, earlier));
    const refusal = isResource && !known && !planned ? planner.objection : undefined;
    if (isResource) await learnRejectedDefaults(planner, nodes, earlier);

    const facts: TypeFacts = { fields: fieldsOf(nodes) };
    if (schema.block?.deprecated) facts.deprecated = true;
    if (planned) facts.planned = true;
    if (isResource && schema.version > 0) facts.schemaVersion = schema.version;
    found.set(key, facts);
    questions.onType?.(key, refusal, planner.timedOut);
  }
  return found;
}

function plannerFor(session: Session, key: TypeKey): Planner & { timedOut: boolean } {
  const crashes = { plan: 0, validate: 0 };
  const ask = async <T extends object>(
    kind: keyof typeof crashes,
    question: () => Promise<T | Refusal>,
  ): Promise<T | undefined> => {
    if (planner.timedOut || crashes[kind] >= MAX_CRASHES_PER_TYPE) return undefined;
    const answer = await question();
    if (!("error" in answer)) return answer;
    planner.objection = answer.error;
    if (answer.lost) crashes[kind]++;
    if (answer.lost === "timed out") planner.timedOut = true;
    return undefined;
  };
  const planner: Planner & { timedOut: boolean } = {
    objection: "",
    timedOut: false,
    plan: (input) => ask("plan", () => session.plan(key.slice("resource.".length), input)),
    validate: (config) => ask("validate", () => session.validate(key, config)),
  };
  return planner;
}

/** Copies to `nodes` what only a plan shows. */
function adopt(nodes: Node[], fields: Fields): void {
  for (const { name, field, children } of nodes) {
    const known = fields[name];
    if (known?.default !== undefined) field.default = known.default;
    if (known?.forceNew !== undefined) field.forceNew = known.forceNew;
    if (known?.computed) field.computed = true;
    if (children && known?.fields) adopt(children, known.fields);
  }
}

/** Adds defaults and force-new flags to `nodes`. Says whether the provider answered any plan. */
async function survey(planner: Planner, nodes: Node[], earlier: EarlierDefaults): Promise<boolean> {
  const seen = new Set<Node>();
  const learn = async (layout: SampleLayout, insist: boolean): Promise<boolean> => {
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
