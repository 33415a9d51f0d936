// Turns an attribute's value into a tree, on demand. Whatever it does not understand becomes `other`.
import type { Node } from "jsonc-parser";
import { cached } from "../common/collections.js";
import { type BinaryOperator, descendants, type Expression, type LoopHead, type Step } from "./expression-tree.js";
import { properties } from "./json.js";
import { DOT, isDigit, OPEN_BRACKET, Scanner } from "./scanner.js";
import { type Attribute, checkDepth, Trip } from "./syntax.js";
import { readBareTemplate, readTemplate, type Sequence } from "./template.js";
import { exactNumber } from "./value.js";

export { descendants, type Expression, type Step };

const KEYWORDS = new Map<string, boolean | null>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const PLAIN_STRING = /"[^"\\\n{]*"/y;
const NUMBER = /\d+(\.\d+)?(e[+-]?\d+)?/iy;
const BINARY = /==|!=|<=|>=|&&|\|\||[-+*/%<>]/y;
const PRECEDENCE: Record<BinaryOperator, number> = {
  ...{ "||": 1, "&&": 2, "==": 3, "!=": 3, "<": 4, "<=": 4, ">": 4, ">=": 4 },
  ...{ "+": 5, "-": 5, "*": 6, "/": 6, "%": 6 },
};
const FOR = /for(?=\s+[\p{ID_Start}_])/uy;

export function expressionOf({ source, valueStart: start, end, json, isVerbatim }: Attribute): Expression {
  if (json) return cached(source.expressions, start, () => fromJson(json, source.text, isVerbatim));
  PLAIN_STRING.lastIndex = start;
  // The commonest value by far needs no reader.
  if (PLAIN_STRING.test(source.text) && PLAIN_STRING.lastIndex === end) return plainString(source.text, start, end);
  return cached(source.expressions, start, () => parseExpression(source.text, start, end));
}

export function parseExpression(text: string, start = 0, end = text.length): Expression {
  return leniently(start, end, () => new ExpressionReader(text, start).upTo(end, 0, false));
}

/** Reads text that is a template from end to end: a template file, or a JSON string. */
export function parseTemplate(text: string): Expression {
  return leniently(0, text.length, () => readBareTemplate(text, sequenceReader(text, 0)));
}

function sequenceReader(text: string, depth: number): (start: number, end: number) => Sequence {
  return (start, end) => leniently(start, end, () => new ExpressionReader(text, start).sequence(end, depth + 1));
}

function plainString(text: string, start: number, end: number): Expression {
  return { kind: "literal", value: text.slice(start + 1, end - 1), start, end };
}

function numberLiteral(text: string, start: number, end: number): Expression {
  const digits = text.slice(start, end);
  const literal = { kind: "literal", value: Number(digits), start, end } as const;
  return exactNumber(digits) === undefined ? { ...literal, isRounded: true } : literal;
}

function leniently<T>(start: number, end: number, read: () => T): T | Expression {
  try {
    return read();
  } catch (error) {
    if (error instanceof Trip) return { kind: "other", children: [], start, end };
    throw error;
  }
}

export function fromJson(node: Node, text: string, isVerbatim = false): Expression {
  const span = { start: node.offset, end: node.offset + node.length };
  const inner = (child: Node): Expression => fromJson(child, text, isVerbatim);
  const string = (value: string, start: number, end: number): Expression => {
    if (isVerbatim || !/[$%]\{/.test(value)) return { kind: "literal", value, start, end };
    // A JSON string is a template. Its escapes shift offsets, so all that it holds is placed at its start.
    const template = parseTemplate(value);
    for (const part of descendants(template)) Object.assign(part, { start, end });
    return template;
  };
  switch (node.type) {
    case "array":
      return { ...span, kind: "tuple", items: (node.children ?? []).map(inner) };
    case "object": {
      const entries = properties(node).map(([name, start, value]) => ({
        key: string(name, start, value.offset),
        value: inner(value),
      }));
      return { ...span, kind: "object", entries };
    }
    case "string":
      return string(node.value as string, span.start, span.end);
    case "number":
      return numberLiteral(text, span.start, span.end);
    default:
      return { ...span, kind: "literal", value: node.value as boolean | null };
  }
}

class ExpressionReader extends Scanner {
  /** An expression that should fill the text up to `end`. */
  upTo(end: number, depth: number, multiline: boolean): Expression {
    const expression = this.expression(depth, multiline);
    return this.at < end ? { kind: "other", children: [expression], start: expression.start, end } : expression;
  }

  /** The `${…}` or `%{…}` that starts here, and whose content stops at `end`. */
  sequence(end: number, depth: number): Sequence {
    const isDirective = this.text[this.at] === "%";
    this.match(/..~?/y);
    if (!isDirective) return this.upTo(end, depth, true);
    this.skipLines();
    const word = this.word();
    if (word === "if") return { kind: "if", test: this.upTo(end, depth, true) };
    if (word === "for") return { kind: "loop", head: this.loopHead(depth) };
    if (word === "else" || word === "endif" || word === "endfor") return { kind: word };
    throw new Trip(this.at, "A directive was expected here.");
  }

  /** Line ends separate attributes and object entries, and mean nothing inside other brackets. */
  private expression(depth: number, multiline: boolean): Expression {
    checkDepth(depth, this.at);
    const test = this.operation(1, depth, multiline);
    if (!this.take("?")) return test;
    const yes = this.expression(depth + 1, multiline);
    this.expect(":");
    const no = this.expression(depth + 1, multiline);
    return { kind: "conditional", test, yes, no, start: test.start, end: no.end };
  }

  /** Operands joined by operators that bind at least as tightly as `least`. */
  private operation(least: number, depth: number, multiline: boolean): Expression {
    let left = this.operand(depth, multiline);
    for (;;) {
      BINARY.lastIndex = this.at;
      const operator = BINARY.exec(this.text)?.[0] as BinaryOperator | undefined;
      if (!operator || PRECEDENCE[operator] < least) return left;
      this.at += operator.length;
      const right = this.operation(PRECEDENCE[operator] + 1, depth, multiline);
      left = { kind: "binary", operator, left, right, start: left.start, end: right.end };
    }
  }

  /** Leaves the position at the next token. */
  private operand(depth: number, multiline: boolean): Expression {
    this.skipLines();
    const start = this.at;
    const operator = this.match(/[!-]/y) as "!" | "-" | undefined;
    if (operator) {
      checkDepth(depth, start);
      const operand = this.operand(depth + 1, multiline);
      return { kind: "unary", operator, operand, start, end: operand.end };
    }
    const base = this.primary(depth);
    const steps: Step[] = [];
    let end = this.at;
    let open: { covers?: number } | undefined;
    for (;;) {
      if (multiline) this.skipLines();
      else this.skipSpace();
      const isDotted = this.peek() === DOT;
      const step = this.step(depth);
      if (!step) return steps.length ? { kind: "traversal", base, steps, start: base.start, end } : base;
      if (!isDotted) open = undefined;
      else if (step.kind === "splat") open = Object.assign(step, { covers: 0 });
      else if (open) open.covers = (open.covers ?? 0) + 1;
      steps.push(step);
      end = this.at;
    }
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
    if (this.skip(/\d+(?![\w-])/y)) return { kind: "index", key: numberLiteral(this.text, start, this.at) };
    return { kind: "attribute", name: this.word() };
  }

  private primary(depth: number): Expression {
    const start = this.at;
    if (this.skip(PLAIN_STRING)) return plainString(this.text, start, this.at);
    const template = readTemplate(this, depth, sequenceReader(this.text, depth));
    if (template) return template;
    if (isDigit(this.peek()) && this.skip(NUMBER)) return numberLiteral(this.text, start, this.at);
    if (this.take("(")) {
      const inner = this.expression(depth + 1, true);
      this.expect(")");
      // A name in parentheses is a reference even where a bare one would be an object key.
      return inner.kind === "name" ? { kind: "traversal", base: inner, steps: [], start, end: this.at } : inner;
    }
    if (this.take("[")) {
      return this.loop(start, "]", depth) ?? { kind: "tuple", items: this.list("]", depth).items, start, end: this.at };
    }
    if (this.take("{")) return this.loop(start, "}", depth) ?? this.object(start, depth);
    if (!this.atWord()) throw new Trip(start, "An expression was expected here.");
    let name = this.word();
    while (this.take("::")) name += `::${this.word()}`;
    if (this.match(/[ \t]*\(/y)) {
      const { items: args, expandsLast } = this.list(")", depth);
      return { kind: "call", name, args, expandsLast, start, end: this.at };
    }
    const value = KEYWORDS.get(name);
    return value === undefined
      ? { kind: "name", name, start, end: this.at }
      : { kind: "literal", value, start, end: this.at };
  }

  private list(closer: string, depth: number): { items: Expression[]; expandsLast: boolean } {
    const items: Expression[] = [];
    let expandsLast = false;
    for (this.skipLines(); !this.take(closer); this.skipLines()) {
      items.push(this.expression(depth + 1, true));
      expandsLast = this.take("...");
      if (!expandsLast && !this.text.startsWith(closer, this.at)) this.expect(",");
    }
    return { items, expandsLast };
  }

  private object(start: number, depth: number): Expression {
    const entries: { key: Expression; value: Expression }[] = [];
    for (this.skipLines(); !this.take("}"); this.skipLines()) {
      const isWord = this.atWord();
      let key = this.expression(depth + 1, false);
      if (isWord && (key.kind === "name" || key.kind === "literal"))
        key = { kind: "literal", value: this.text.slice(key.start, key.end), start: key.start, end: key.end };
      if (!this.take("=")) this.expect(":");
      entries.push({ key, value: this.expression(depth + 1, false) });
      this.take(",");
    }
    return { kind: "object", entries, start, end: this.at };
  }

  private loop(start: number, closer: "]" | "}", depth: number): Expression | undefined {
    this.skipLines();
    if (!this.skip(FOR)) return undefined;
    const next = (): Expression => this.expression(depth + 1, true);
    const head = this.loopHead(depth);
    this.expect(":");
    const key = closer === "}" ? next() : undefined;
    if (key) this.expect("=>");
    const value = next();
    const makes = !key ? "tuple" : this.take("...") ? "groups" : "object";
    this.skipLines();
    const filter = this.take("if") ? next() : undefined;
    this.expect(closer);
    return { kind: "for", ...head, makes, key, value, filter, start, end: this.at };
  }

  private loopHead(depth: number): LoopHead {
    const names: string[] = [];
    do {
      this.skipLines();
      names.unshift(this.word());
      this.skipLines();
    } while (names.length < 2 && this.take(","));
    this.expect("in");
    return { valueName: names[0] ?? "", keyName: names[1], collection: this.expression(depth + 1, true) };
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
