// What `moved` and `removed` blocks say of the addresses in a root.
import { valueOf } from "../hcl/evaluator/evaluate.js";
import { asBoolean } from "../hcl/value.js";
import { groupBy, perObject } from "../common/collections.js";
import { type Expression, expressionOf } from "../hcl/expression.js";
import { attributeOf, type Block, blocksOf } from "../hcl/syntax.js";
import type { Configuration } from "../terraform/configuration.js";
import { fullBlocks, type Module } from "../terraform/module.js";

/** `module.edge["a"]` or `aws_vpc.main[0]`. The key is kept as it is written, brackets and all. */
export type AddressStep = [name: string, key: string];

interface Relocation {
  /** The calls that lead to the module that declares it. It holds in every instance of them. */
  within: string[];
  from: AddressStep[];
  /** Undefined for a `removed` block that leaves the object be. */
  to?: AddressStep[];
}

/** A real chain has a few links. A cycle, which Terraform rejects, has no end. */
const MAX_LINKS = 100;
const STEP = /((?:data\.)?[^.[]+\.[^.[]+)(\[(?:"(?:[^"\\]|\\.)*"|[^\]]*)\])?/g;

export function stepsOf(address: string): AddressStep[] {
  return Array.from(address.matchAll(STEP), ([, name = "", key = ""]) => [name, key]);
}

export function joinSteps(steps: AddressStep[]): string {
  return steps.map((step) => step.join("")).join(".");
}

export function withoutKeys(address: string): string {
  return stepsOf(address)
    .map(([name]) => name)
    .join(".");
}

/** Where the head takes an instance of the base to be. Undefined if it lets go of the object without destroying it. */
export function successorOf(address: string, head: Configuration): string | undefined {
  let steps = stepsOf(address);
  for (let links = 0; links < MAX_LINKS; links++) {
    const move = near(steps, head, "from").find((each) => each.to && applies(each, steps));
    if (!move?.to) break;
    const end = move.within.length + move.from.length;
    const [name = "", key = ""] = move.to.at(-1) ?? [];
    const last: AddressStep = [name, isOfOneInstance(move) ? key : (steps[end - 1]?.[1] ?? "")];
    steps = [...steps.slice(0, move.within.length), ...move.to.slice(0, -1), last, ...steps.slice(end)];
  }
  return near(steps, head, "from").some((each) => !each.to && applies(each, steps)) ? undefined : joinSteps(steps);
}

/** The addresses, without keys, that a block of the head may have had before: its own, then those that lead to it. */
export function formerAddresses(address: string, head: Configuration): string[] {
  const found = new Set([address]);
  for (const current of found) {
    for (const { within, from, to } of found.size < MAX_LINKS ? near(stepsOf(current), head, "to") : []) {
      const [source = "", target] = [from, to].map(
        (steps) => steps && [...within, ...steps.map(([name]) => name)].join("."),
      );
      if (target && `${current}.`.startsWith(`${target}.`)) found.add(source + current.slice(target.length));
    }
  }
  return [...found];
}

/** With a key on neither side, a move takes all instances along, each keeping its key. */
function isOfOneInstance({ from, to }: Relocation): boolean {
  return Boolean(from.at(-1)?.[1] || to?.at(-1)?.[1]);
}

function applies(move: Relocation, steps: AddressStep[]): boolean {
  const { within, from, to } = move;
  return (
    within.every((name, index) => steps[index]?.[0] === name) &&
    from.every(([name, key], index) => {
      const takesAnyKey = !to || (index === from.length - 1 && !isOfOneInstance(move));
      const step = steps[within.length + index];
      return step?.[0] === name && (takesAnyKey || step[1] === key);
    })
  );
}

/** Those with that end on the way to an address, the outermost first. A root may have thousands of others. */
function near(steps: AddressStep[], head: Configuration, end: "from" | "to"): Relocation[] {
  const byStart = relocationsIn(head)[end];
  let start = "";
  return byStart.size ? steps.flatMap(([name]) => byStart.get((start += `${name}.`)) ?? []) : [];
}

/** For each end, by the address without keys of that end's first step. */
const relocationsIn = perObject(({ uses }: Configuration): Record<"from" | "to", Map<string, Relocation[]>> => {
  const all = uses.flatMap(({ module, prefix }) => {
    const within = stepsOf(prefix).map(([name]) => name);
    return declaredIn(module).map((relocation) => ({ ...relocation, within }));
  });
  const by = (end: "from" | "to"): Map<string, Relocation[]> =>
    groupBy(all, (each) => `${[...each.within, each[end]?.[0]?.[0]].join(".")}.`);
  return { from: by("from"), to: by("to") };
});

const declaredIn = perObject((module: Module): Omit<Relocation, "within">[] => {
  const mayHaveAny = module.files.some(({ source }) => /moved/.test(source.text));
  return (mayHaveAny ? fullBlocks(module) : []).flatMap((block) => {
    const from = block.type === "moved" || block.type === "removed" ? endOf(block, "from") : [];
    if (!from.length) return [];
    if (block.type === "moved") return endOf(block, "to").length ? [{ from, to: endOf(block, "to") }] : [];
    const [lifecycle] = blocksOf(block, "lifecycle");
    // OpenTofu's block had no `lifecycle` at first, and forgets without one.
    const destroy = lifecycle && attributeOf(lifecycle, "destroy");
    const keeps = destroy ? asBoolean(valueOf(destroy)) === false : module.engine === "opentofu";
    return keeps ? [{ from }] : [];
  });
});

function endOf(block: Block, name: string): AddressStep[] {
  const attribute = attributeOf(block, name);
  return attribute ? stepsOf(written(expressionOf(attribute))) : [];
}

function written(expression: Expression): string {
  if (expression.kind === "name") return expression.name;
  // JSON quotes an address.
  if (expression.kind === "literal") return String(expression.value);
  if (expression.kind !== "traversal") return "";
  const steps = expression.steps.map((step) => {
    if (step.kind === "attribute") return `.${step.name}`;
    return step.kind === "index" && step.key.kind === "literal" ? `[${JSON.stringify(step.key.value)}]` : "";
  });
  return written(expression.base) + steps.join("");
}
