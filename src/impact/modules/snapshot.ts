// The instances and arguments of one resource, as text that can be compared.
import { evaluate, type Scope } from "../../hcl/evaluator/evaluate.js";
import { type Expression, expressionOf } from "../../hcl/expression.js";
import type { Source } from "../../hcl/source.js";
import type { Block } from "../../hcl/syntax.js";
import { asBoolean, type Value } from "../../hcl/value.js";
import type { ResourceInstance } from "../../terraform/instance.js";
import { localsOf } from "../../terraform/module.js";
import { ignoredChanges } from "../uses.js";
import { writtenIn } from "../written.js";

/** By instance key, then by argument. */
export type CallSnapshot = Map<string, Map<string, string>>;

const UNKNOWN = "\0";
/** How far an unknown value is taken apart, in search of the known ones that it is made of. */
const MAX_DEPTH = 4;

/** Providers take `null`, `""`, `[]` and `{}` alike, and convert between strings, numbers and booleans. */
export function printOf(value: Value): string {
  if (value.is !== "known") return value.is === "null" ? "" : UNKNOWN;
  const { data } = value;
  if (typeof data !== "object") return data === "" ? "" : JSON.stringify(String(data));
  const members = Array.isArray(data)
    ? data.map(printOf)
    : [...data].flatMap(([key, member]) => (printOf(member) ? `${JSON.stringify(key)}=${printOf(member)}` : []));
  return members.length ? `[${members.join()}]` : "";
}

export function snapshotOf(instances: ResourceInstance[], block: Block | undefined): CallSnapshot {
  const snapshot: CallSnapshot = new Map();
  const ignored = block ? ignoredChanges(block) : [];
  for (const { address, exists, scope, module } of instances) {
    if (!block || exists === "no") continue;
    const texts = new Map<string, string>();
    const add = (path: string, text: string): unknown => text && texts.set(path, `${texts.get(path) ?? ""}${text};`);
    const visit = (body: Block, inner: Scope, prefix: string): void => {
      const { attributes, nested } = writtenIn(body, inner, undefined, !prefix);
      for (const attribute of attributes)
        add(prefix + attribute.name, print(expressionOf(attribute), attribute.source, inner, module, 0));
      for (const each of nested.filter((candidate) => candidate.exists !== "no")) {
        add(prefix + each.name, each.exists === "yes" ? "{}" : UNKNOWN);
        visit(each.body, each.scope, `${prefix}${each.name}.`);
      }
    };
    if (ignored !== "all") visit(block, scope, "");
    for (const {
      steps: [first, ...rest],
    } of ignored === "all" ? [] : ignored)
      if (first?.kind === "attribute" && !rest.length) texts.delete(first.name);
    // The keys alone, so that a resource that has moved is still compared. Index 0 is the same as no index.
    const keys = (address.slice(module.address.length).match(/\[.*/s)?.[0] ?? "").replace(/^\[0\]$/, "");
    snapshot.set(
      `${module.address.match(/\[.*?\](?=\.)/gs)?.join("") ?? ""}${keys}${exists === "yes" ? "" : UNKNOWN}`,
      texts,
    );
  }
  return snapshot;
}

/** The arguments that differ, and for each whether that is certain. "" stands for the set of instances. */
export function differences(a: CallSnapshot, b: CallSnapshot): Map<string, boolean> {
  const found = new Map<string, boolean>();
  // The size too, since a lone instance has the empty key.
  const keys = (snapshot: CallSnapshot): string => [snapshot.size, ...[...snapshot.keys()].sort()].join();
  if (keys(a) !== keys(b)) found.set("", !(keys(a) + keys(b)).includes(UNKNOWN));
  for (const [key, texts] of a) {
    const others = b.get(key);
    for (const argument of others ? new Set([...texts.keys(), ...others.keys()]) : []) {
      const [text = "", other = ""] = [texts.get(argument), others?.get(argument)];
      if (text !== other) found.set(argument, found.get(argument) || !(key + text + other).includes(UNKNOWN));
    }
  }
  return found;
}

/** A name such as "${var.prefix}-${random_id.x.hex}" is unknown, and changes with its prefix all the same. */
function print(
  expression: Expression,
  source: Source,
  scope: Scope,
  module: ResourceInstance["module"],
  depth: number,
): string {
  const value = evaluate(expression, source, scope);
  if (value.is !== "unknown" || depth >= MAX_DEPTH) return printOf(value);
  const part = (inner: Expression): string => print(inner, source, scope, module, depth + 1);
  if (expression.kind === "template") return expression.parts.map(part).join("");
  if (expression.kind === "conditional") {
    const test = asBoolean(evaluate(expression.test, source, scope));
    return test === undefined
      ? UNKNOWN + part(expression.yes) + part(expression.no)
      : part(test ? expression.yes : expression.no);
  }
  if (expression.kind === "call" && /^(format|join|merge|concat|jsonencode|lower|upper)$/.test(expression.name))
    return UNKNOWN + expression.args.map(part).join("");
  const [step, ...rest] =
    expression.kind === "traversal" && expression.base.kind === "name" && expression.base.name === "local"
      ? expression.steps
      : [];
  const local = step?.kind === "attribute" && !rest.length ? localsOf(module.use.module).get(step.name) : undefined;
  return local ? print(expressionOf(local), local.source, module.scope, module, depth + 1) : UNKNOWN;
}
