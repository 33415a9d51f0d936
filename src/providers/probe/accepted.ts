// Learns which arguments take only a closed list of values, by validating values that no list holds.
import { groupBy, unique } from "../../common/collections.js";
import { type Planner, requiredSamples } from "./creation.js";
import {
  build,
  covers,
  isRecursive,
  layOut,
  layOutAround,
  type Leaf,
  optionalBlocks,
  withoutIndexes,
} from "./layout.js";
import { printedList, type PrintedLists } from "./printed-lists.js";
import type { PluginDiagnostic } from "./protocol.js";
import { MARKER, sample } from "./samples.js";
import type { Node } from "./schema.js";

/** After one of these, the legacy SDK does not look at the argument's value, nor inside the block. */
const COMBINATION = /"([\w.]+)": (?:conflicts with|only one of|all of `([^`]*)` must be specified)/;
/** Errors that stand beside a list without widening it. `""` is tried in any case. */
const BESIDE_THE_POINT = /^Invalid Attribute Combination|to be an empty string/;

/** Arguments that print the same error. Inside a set, nothing else may tell theirs apart. */
interface Alike {
  signature: string;
  list: string;
  leaves: Leaf[];
}

/** Sets `accepts` on those of `nodes` whose validator prints its list and keeps to it. */
export async function learnAccepted(planner: Planner, nodes: Node[], lists: PrintedLists): Promise<void> {
  const blocks = optionalBlocks(nodes);
  // A provider takes seconds over each call about such a type.
  if (isRecursive(blocks)) return;
  const all = layOut(nodes, blocks).leaves;

  const ask = async (leaves: Leaf[], companions: Leaf[]): Promise<void> => {
    const layout = layOutAround(nodes, [...leaves, ...companions]);
    const config = requiredSamples(layout);
    for (const { node } of companions) config.set(node, sample(node.name, node.type ?? "string", 1));
    const nonsense = new Map(leaves.map((leaf, index) => [leaf, `${MARKER}${index}x`]));
    const validate = (values: Map<Leaf, string>): Promise<PluginDiagnostic[] | undefined> => {
      for (const [{ node }, value] of values) config.set(node, node.type === "string" ? value : [value]);
      return planner.validate(build(layout, config));
    };
    const objections = (await validate(nonsense)) ?? [];
    await confirm(closedLists(objections, nonsense), lists, validate);

    // What a rule about combinations hid is asked about again: without its rivals, and with what it needs.
    const rules = objections.flatMap(({ text }) => {
      const [, subject, needed = ""] = COMBINATION.exec(text) ?? [];
      return subject ? [{ subject: withoutIndexes(subject), needed: needed.split(",").map(withoutIndexes) }] : [];
    });
    for (const [subject, same] of groupBy(rules, (rule) => rule.subject)) {
      const hidden = leaves.filter(({ path }) => covers(subject, path));
      const needed = same.flatMap((rule) => rule.needed).filter((path) => path !== subject);
      const wanted = needed.flatMap(
        (name) => all.find(({ path, node }) => covers(name, path) && !node.field.readOnly) ?? [],
      );
      const beside = unique([...companions, ...wanted]);
      const isNew = hidden.length < leaves.length || beside.length > companions.length;
      if (hidden.length > 0 && isNew) await ask(hidden, beside);
    }
  };

  const texts = all.filter(({ node, path }) => takesText(node) && path !== "id");
  if (texts.length > 0) await ask(texts, []);
}

function takesText({ field: { shape, element, readOnly } }: Node): boolean {
  return !readOnly && (shape === "string" || (element === "string" && shape !== "map"));
}

function listIn({ path, text }: PluginDiagnostic): { signature: string; list: string; got: string } | undefined {
  const printed = printedList(text);
  return printed && { ...printed, signature: `${path} ${printed.name} ${printed.list}` };
}

/** A validator of the kind "any of" reports every branch, so a list counts only if it is the argument's one error. */
function closedLists(objections: PluginDiagnostic[], nonsense: Map<Leaf, string>): Alike[] {
  const printed = groupBy(
    objections.flatMap((objection) => listIn(objection) ?? []),
    ({ got }) => got,
  );
  const others = objections.filter(({ text }) => !printedList(text) && !BESIDE_THE_POINT.test(text));
  const found = [...nonsense].flatMap(([leaf, value]) => {
    const [first, ...rest] = printed.get(value) ?? [];
    if (!first || rest.some(({ list }) => list !== first.list)) return [];
    const mentions = new RegExp(`\\b(${value}|${leaf.node.name})\\b(?!\\.\\d+\\.)`);
    const isAbout = ({ path, text }: PluginDiagnostic): boolean =>
      path === leaf.path || ((!path || covers(path, leaf.path)) && !COMBINATION.test(text) && mentions.test(text));
    return others.some(isAbout) ? [] : [{ ...first, leaf }];
  });
  return [...groupBy(found, ({ signature }) => signature).values()].map((same) => ({
    ...same[0],
    leaves: same.map(({ leaf }) => leaf),
  }));
}

/** Runs all trials side by side, so that one call tries a value for each argument. */
async function confirm(
  groups: Alike[],
  lists: PrintedLists,
  validate: (values: Map<Leaf, string>) => Promise<PluginDiagnostic[] | undefined>,
): Promise<void> {
  let running = groups.map((group) => {
    const trial = lists.confirm(group.list);
    return { ...group, trial, step: trial.next() };
  });
  for (;;) {
    const values = new Map<Leaf, string>();
    for (const { leaves, step } of running) {
      for (const leaf of leaves) {
        if (!step.done) values.set(leaf, step.value);
        else if (step.value) leaf.node.field.accepts = step.value;
      }
    }
    running = running.filter(({ step }) => !step.done);
    const objections = running.length > 0 && (await validate(values));
    if (!objections) return;
    const refused = groupBy(
      objections.flatMap((objection) => listIn(objection) ?? []),
      ({ signature }) => signature,
    );
    for (const group of running) {
      group.step = group.trial.next((refused.get(group.signature)?.length ?? 0) < group.leaves.length);
    }
  }
}
