// Turns an attribute's value into a tree, on demand. Whatever it does not understand becomes `other`.
import type { Node } from "jsonc-parser";
import { cached } from "../common/collections.js";
import { properties } from "./json.js";
import { DOT, isDigit, OPEN_BRACKET, Scanner } from "./scanner.js";
import { type Attribute, checkDepth, Trip } from "./syntax.js";
import { readTemplate } from "./template.js";

export type Step = { kind: "attribute"; name: string } | { kind: "index"; key: Expression } | { kind: "splat" };

export type Expression = { start: number; end: number } & (
  | { kind: "literal"; value: string | number | boolean | null }
  | { kind: "template"; parts: Expression[] }
  | { kind: "tuple"; items: Expression[] }
  | { kind: "object"; entries: { key: Expression; value: Expression }[] }
  | { kind: "name"; name: string }
  | { kind: "traversal"; base: Expression; steps: Step[] }
  | { kind: "call"; name: string; args: Expression[] }
  | { kind: "conditional"; test: Expression; yes: Expression; no: Expression }
  | { kind: "other"; children: Expression[] }
);

const KEYWORDS = new Map<string, boolean | null>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const PLAIN_STRING = /"[^"\\\n{]*"/y;
const NUMBER = /\d+(\.\d+)?(e[+-]?\d+)?/iy;
const BINARY = /==|!=|<=|>=|&&|\|\||[-+*/%<>]/y;
const FOR = /for\s+[\w-]+\s*(,\s*[\w-]+\s+)?in\b/y;

export function expressionOf({ source, valueStart: start, end, json }: Attribute): Expression {
  if (json) return fromJson(json);
  PLAIN_STRING.lastIndex = start;
  // The commonest value by far needs no reader.
  if (PLAIN_STRING.test(source.text) && PLAIN_STRING.lastIndex === end) return plainString(source.text, start, end);
  return cached(source.expressions, start, () => parseExpression(source.text, start, end));
}

export function parseExpression(text: string, start = 0, end = text.length): Expression {
  return leniently(start, end, () => new ExpressionReader(text, start).expression(0, false));
}

function plainString(text: string, start: number, end: number): Expression {
  return { kind: "literal", value: text.slice(start + 1, end - 1), start, end };
}

function leniently(start: number, end: number, read: () => Expression): Expression {
  try {
    return read();
  } catch (error) {
    if (error instanceof Trip) return { kind: "other", children: [], start, end };
    throw error;
  }
}

function fromJson(node: Node): Expression {
  const span = { start: node.offset, end: node.offset + node.length };
  if (node.type === "array") return { ...span, kind: "tuple", items: (node.children ?? []).map(fromJson) };
  if (node.type === "object") {
    const entries = properties(node).map(([name, start, value]) => ({
      key: { kind: "literal", value: name, start, end: value.offset } as const,
      value: fromJson(value),
    }));
    return { ...span, kind: "object", entries };
  }
  const value = node.value as string | number | boolean | null;
  if (typeof value !== "string" || !value.includes("${")) return { ...span, kind: "literal", value };
  // A JSON string is a template. Its escapes shift offsets, so all that it holds is placed at its start.
  const marker = "END-OF-JSON-STRING";
  const template = parseExpression(`<<${marker}\n${value}\n${marker}`);
  const last = template.kind === "template" ? template.parts.at(-1) : undefined;
  if (last?.kind === "literal") last.value = String(last.value).slice(0, -1);
  for (const inner of descendants(template)) Object.assign(inner, span);
  return template;
}

/** An expression and everything in it. */
export function descendants(expression: Expression): Expression[] {
  const all = [expression];
  for (const current of all) for (const child of childrenOf(current)) all.push(child);
  return all;
}

function childrenOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case "template":
      return expression.parts;
    case "tuple":
      return expression.items;
    case "object":
      return expression.entries.flatMap(({ key, value }) => [key, value]);
    case "traversal":
      return [expression.base, ...expression.steps.flatMap((step) => (step.kind === "index" ? [step.key] : []))];
    case "call":
      return expression.args;
    case "conditional":
      return [expression.test, expression.yes, expression.no];
    case "other":
      return expression.children;
    default:
      return [];
  }
}

class ExpressionReader extends Scanner {
  /** Line ends separate attributes and object entries, and mean nothing inside other brackets. */
  expression(depth: number, multiline: boolean): Expression {
    checkDepth(depth, this.at);
    const first = this.operand(depth, multiline);
    const children = [first];
    while (this.match(BINARY)) children.push(this.operand(depth, multiline));
    const { start } = first;
    const test: Expression = children.length > 1 ? { kind: "other", children, start, end: this.at } : first;
    if (!this.take("?")) return test;
    const yes = this.expression(depth + 1, multiline);
    this.expect(":");
    const no = this.expression(depth + 1, multiline);
    return { kind: "conditional", test, yes, no, start, end: no.end };
  }

  /** Leaves the position at the next token. */
  private operand(depth: number, multiline: boolean): Expression {
    const skip = (): void => (multiline ? this.skipLines() : this.skipSpace());
    this.skipLines();
    const start = this.at;
    while (this.take("!") || this.take("-")) this.skipLines();
    const base = this.primary(depth);
    const steps: Step[] = [];
    let end = this.at;
    for (skip(); ; skip()) {
      const step = this.step(depth);
      if (!step) break;
      steps.push(step);
      end = this.at;
    }
    const operand: Expression = steps.length ? { kind: "traversal", base, steps, start: base.start, end } : base;
    return "!-".includes(this.text.charAt(start)) ? { kind: "other", children: [operand], start, end } : operand;
  }

  private step(depth: number): Step | undefined {
    if (this.peek() !== DOT && this.peek() !== OPEN_BRACKET) return undefined;
    if (this.match(/\.\*|\[\s*\*\s*\]/y)) return { kind: "splat" };
    if (this.take("[")) {
      const key = this.expression(depth + 1, true);
      this.expect("]");
      return { kind: "index", key };
    }
    if (this.text.startsWith("...", this.at) || !this.take(".")) return undefined;
    this.skipLines();
    const start = this.at;
    const digits = this.match(/\d+(?![\w-])/y);
    if (digits) return { kind: "index", key: { kind: "literal", value: Number(digits), start, end: this.at } };
    return { kind: "attribute", name: this.word() };
  }

  private primary(depth: number): Expression {
    const start = this.at;
    if (this.skip(PLAIN_STRING)) return plainString(this.text, start, this.at);
    const template = readTemplate(this, depth, (from, to) =>
      leniently(from, to, () => new ExpressionReader(this.text, from).expression(depth + 1, true)),
    );
    if (template) return template;
    if (isDigit(this.peek())) return { kind: "literal", value: Number(this.match(NUMBER)), start, end: this.at };
    if (this.take("(")) {
      const inner = this.expression(depth + 1, true);
      this.expect(")");
      // A name in parentheses is a reference even where a bare one would be an object key.
      return inner.kind === "name" ? { kind: "traversal", base: inner, steps: [], start, end: this.at } : inner;
    }
    if (this.take("[")) {
      return this.loop(start, "]", depth) ?? { kind: "tuple", items: this.list("]", depth), start, end: this.at };
    }
    if (this.take("{")) return this.loop(start, "}", depth) ?? this.object(start, depth);
    if (!this.atWord()) throw new Trip(start, "An expression was expected here.");
    let name = this.word();
    while (this.take("::")) name += `::${this.word()}`;
    if (this.match(/[ \t]*\(/y)) return { kind: "call", name, args: this.list(")", depth), start, end: this.at };
    const value = KEYWORDS.get(name);
    return value === undefined
      ? { kind: "name", name, start, end: this.at }
      : { kind: "literal", value, start, end: this.at };
  }

  private list(closer: string, depth: number): Expression[] {
    const items: Expression[] = [];
    for (this.skipLines(); !this.take(closer); this.skipLines()) {
      items.push(this.expression(depth + 1, true));
      if (!this.match(/,|\.\.\./y) && !this.text.startsWith(closer, this.at)) this.expect(",");
    }
    return items;
  }

  private object(start: number, depth: number): Expression {
    const entries: { key: Expression; value: Expression }[] = [];
    for (this.skipLines(); !this.take("}"); this.skipLines()) {
      const key = this.expression(depth + 1, false);
      if (!this.take("=")) this.expect(":");
      const value = this.expression(depth + 1, false);
      entries.push({ key: key.kind === "name" ? { ...key, kind: "literal", value: key.name } : key, value });
      this.take(",");
    }
    return { kind: "object", entries, start, end: this.at };
  }

  /** A `for` expression, of which only the references matter. */
  private loop(start: number, closer: string, depth: number): Expression | undefined {
    this.skipLines();
    if (!this.match(FOR)) return undefined;
    const children: Expression[] = [];
    while (!this.take(closer)) {
      children.push(this.expression(depth + 1, true));
      while (this.match(/:|=>|\.\.\.|if\b/y)) this.skipLines();
    }
    return { kind: "other", children, start, end: this.at };
  }

  private word(): string {
    const start = this.at;
    this.skipWord();
    return this.text.slice(start, this.at);
  }

  private match(pattern: RegExp): string | undefined {
    const start = this.at;
    return this.skip(pattern) ? this.text.slice(start, this.at) : undefined;
  }

  private take(token: string): boolean {
    if (!this.text.startsWith(token, this.at)) return false;
    this.at += token.length;
    return true;
  }

  private expect(token: string): void {
    if (!this.take(token)) throw new Trip(this.at, `${token} was expected here.`);
  }
}
