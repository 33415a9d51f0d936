// Judges our values by Terraform's.
import { type Node, parseTree } from "jsonc-parser";
import { evaluate, type Scope } from "../../src/hcl/evaluator/evaluate.js";
import { isSure, typeOf } from "../../src/hcl/evaluator/unify.js";
import { parseExpression } from "../../src/hcl/expression.js";
import { properties } from "../../src/hcl/json.js";
import { Source } from "../../src/hcl/source.js";
import { asBoolean, fails, isWhollyKnown, keyOf, UNSURE, type Value, type ValueType } from "../../src/hcl/value.js";
import { askConsole, type ConsoleAnswer } from "./terraform.js";

export const OUTCOMES = {
  same: "the same value",
  partly: "the same, as far as we know the value or its type",
  error: "an error for both",
  unknown: "unknown to us",
  unconfirmed: "unknown to Terraform, or it crashed",
  hiddenError: "a value, where we foresee that Terraform may raise the error that it does",
  differs: "DIFFERENT",
};

export interface Comparison {
  outcome: keyof typeof OUTCOMES;
  text: string;
  ours: string;
  theirs: string;
}

/** The console reads no line over 64 KB. */
const BATCH = 400;

/** `wrap` gives the text that Terraform is asked in place of an expression. */
export function compareAll(
  declarations: string,
  scope: Scope,
  texts: string[],
  wrap = (text: string) => text,
): Comparison[] {
  const answers: ConsoleAnswer[] = [];
  for (let start = 0; start < texts.length; start += BATCH)
    answers.push(...askConsole(declarations, texts.slice(start, start + BATCH).map(wrap)));
  const ask = (text: string): Value => evaluate(parseExpression(`(${text}\n)`), new Source("asked", text), scope);
  return texts.map((text, index) => {
    const [value, answer = "crash"] = [ask(text), answers[index]];
    const outcome = judge(value, answer, () => asBoolean(ask(`can(${text}\n)`)) === true);
    const theirs = typeof answer === "string" ? answer : `${answer.json.slice(1, -1)} of type ${answer.type}`;
    return { outcome, text, ours: fails(value) ? "error" : keyOf(value), theirs };
  });
}

function judge(value: Value, answer: ConsoleAnswer, deniesError: () => boolean): Comparison["outcome"] {
  const isUnknown = value.is === "unknown" && !value.fails;
  if (answer === "unknown" || answer === "crash") return isUnknown ? "unknown" : "unconfirmed";
  if (answer === "error")
    return isUnknown ? "unknown" : fails(value) ? "error" : deniesError() ? "differs" : "hiddenError";
  const type = typeOf(value);
  const [node] = parseTree(answer.json)?.children ?? [];
  if (fails(value) || !matches(value, node, answer.json)) return "differs";
  if (isSure(type) && typeText(type).replace(/\s/g, "") !== answer.type) return "differs";
  return isUnknown ? "unknown" : isSure(type) && isWhollyKnown(value) ? "same" : "partly";
}

function matches(value: Value, node: Node | undefined, json: string): boolean {
  if (value.is !== "known") return value.is === "unknown" || node?.type === "null";
  if (!node) return false;
  const { data } = value;
  if (Array.isArray(data)) {
    const { type, children = [] } = node;
    return type === "array" && children.length === data.length && data.every((m, i) => matches(m, children[i], json));
  }
  if (data instanceof Map) {
    const [ours, theirs] = [[...data], properties(node)];
    const same = ([key, member]: [string, Value], index: number): boolean =>
      theirs[index]?.[0] === key && matches(member, theirs[index][2], json);
    return node.type === "object" && ours.length === theirs.length && ours.every(same);
  }
  if (node.type === "string") return (typeof data === "string" || value.type === UNSURE) && node.value === String(data);
  // By its digits, since a double would hide a difference.
  return typeof data !== "string" && json.slice(node.offset, node.offset + node.length) === String(data);
}

function typeText(type: ValueType): string {
  if (type.kind === "tuple") return `tuple([${type.elements.map((inner) => `${typeText(inner)},`).join("")}])`;
  if (type.kind === "object")
    return `object({${[...type.attributes].map(([name, inner]) => `${name}:${typeText(inner)},`).join("")}})`;
  return "element" in type ? `${type.kind}(${typeText(type.element)})` : type.kind === "any" ? "dynamic" : type.kind;
}
