// Learns which arguments force replacement, by planning an update from a state in which they differ.
import { isDeepStrictEqual } from "node:util";
import type { DefaultValue } from "../facts/types.js";
import type { Creation, Planner } from "./creation.js";
import { convertDefault } from "./earlier-defaults.js";
import { build, covers, type Leaf, read } from "./layout.js";
import { holdsUnknown, sample } from "./samples.js";
import type { Node } from "./schema.js";
import type { ProviderPlan } from "./session.js";

/** One argument goes from `before`, in the state, to `after`, in the configuration. Without `after` it is as created. */
interface FieldMove {
  leaf: Leaf;
  before: unknown;
  after?: unknown;
}

/** Sets `forceNew` on those of `leaves` for which a plan shows it. `earlier` holds former defaults by path. */
export async function learnForceNew(
  planner: Planner,
  creation: Creation,
  leaves: Leaf[],
  earlier: Record<string, DefaultValue[]>,
): Promise<void> {
  const update = updater(planner, creation);
  const settable = leaves.filter(({ node, path }) => !node.field.readOnly && !node.writeOnly && path !== "id");
  if (settable.length === 0) return;
  const unchanged = await update([]);
  if (!unchanged) return;
  // What the made-up state replaces all by itself says nothing about an argument.
  const clean = settable.filter(({ path }) => !unchanged.replace.some((noise) => covers(noise, path)));

  const alone = async (move: FieldMove): Promise<boolean | undefined> => {
    const result = await update([move]);
    if (!result) return undefined;
    const added = result.replace.filter((path) => !unchanged.replace.includes(path));
    if (added.some((path) => covers(path, move.leaf.path))) return true;
    // The legacy SDK adds `id` to any replacement.
    return added.every((path) => path === "id") ? false : undefined;
  };

  // One plan settles most arguments, since the provider names each one that forces replacement.
  let moves = clean.flatMap((leaf) => inventMove(leaf, creation) ?? []);
  let together = await update(moves);
  if (!together) {
    moves = moves.filter(({ leaf }) => hasDefault(leaf.node));
    together = moves.length > 1 ? await update(moves) : undefined;
  }
  for (const move of moves) {
    const { node, path } = move.leaf;
    const blamed = together?.replace.filter((other) => covers(other, path));
    if (blamed?.includes(path)) node.field.forceNew = true;
    else if (together && blamed?.length === 0) {
      if (!isDeepStrictEqual(read(together.planned, move.leaf), move.before)) node.field.forceNew = false;
      // The provider suppresses differences here, which would have hidden a default too.
      else if (node.field.default === null && !node.field.computed) delete node.field.default;
    } else if (hasDefault(node)) record(node, await alone(move));
  }

  // Hooks replace on some changes only: azurerm moves `account_kind` from Storage to StorageV2 in place, and replaces
  // for any other pair. So where a default has moved, the answer is the one for that very move.
  for (const leaf of settable) {
    const answers = new Set<boolean | undefined>();
    for (const former of earlier[leaf.path] ?? []) {
      const before = convertDefault(former, leaf.node.field);
      if (before === undefined) continue;
      const replaces =
        clean.includes(leaf) && !creation.config.has(leaf.node) ? await alone({ leaf, before }) : undefined;
      // A value that is no longer valid may only have been renamed (GRS to Geo), and then refresh renames it too.
      answers.add(replaces && (await isRejected(planner, creation, leaf, before)) ? undefined : replaces);
    }
    if (answers.size > 0) record(leaf.node, answers.size === 1 ? [...answers][0] : undefined);
  }
}

async function isRejected(
  planner: Planner,
  { layout, config }: Creation,
  leaf: Leaf,
  value: DefaultValue,
): Promise<boolean> {
  const { node } = leaf;
  const objections = await planner.validate(build(layout, new Map([...config, [node, value]])));
  const shown = typeof value === "string" ? value : JSON.stringify(value);
  return (objections ?? []).some(({ path, text }) => {
    const atArgument = path === leaf.path || text.includes(node.name);
    return atArgument && text.includes(shown);
  });
}

function record({ field }: Node, forceNew: boolean | undefined): void {
  if (forceNew === undefined) delete field.forceNew;
  else field.forceNew = forceNew;
}

function hasDefault({ field }: Node): boolean {
  return field.default !== undefined && field.default !== null;
}

function inventMove(leaf: Leaf, creation: Creation): FieldMove | undefined {
  const { name, type, field } = leaf.node;
  const created = read(creation.planned, leaf);
  if (!type || created === undefined || holdsUnknown(creation.config.get(leaf.node))) return undefined;
  if (field.computed && !hasDefault(leaf.node)) {
    // Left unset, it would keep whatever the state has.
    return { leaf, before: sample(name, type, 2), after: sample(name, type, 1) };
  }
  if (typeof created === "boolean") return { leaf, before: !created };
  return { leaf, before: typeof created === "number" ? created + 1 : sample(name, type, 2) };
}

export function updater(
  planner: Planner,
  { layout, config, planned }: Creation,
): (moves: FieldMove[]) => Promise<ProviderPlan | undefined> {
  const state = new Map<Node, unknown>();
  for (const leaf of layout.leaves) {
    const { node } = leaf;
    const value = read(planned, leaf);
    if (leaf.path === "id" && node.type && !node.field.required) state.set(node, sample("id", node.type, 1));
    else if (!node.writeOnly && !holdsUnknown(value)) state.set(node, value);
  }

  return (moves) => {
    const before = new Map(state);
    const after = new Map(config);
    for (const move of moves) {
      before.set(move.leaf.node, move.before);
      if (move.after !== undefined) after.set(move.leaf.node, move.after);
    }
    // As Terraform proposes it: the configuration, with unset computed values taken from the state.
    const proposed = new Map([...[...before].filter(([node]) => node.field.computed), ...after]);
    return planner.plan({
      prior: build(layout, before),
      proposed: build(layout, proposed),
      config: build(layout, after),
    });
  };
}
