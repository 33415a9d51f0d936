// Finds the blocks and attributes of HCL 1 and 2. It notes where an expression lies, and does not validate it.
import {
  CLOSE_BRACE,
  COMMA,
  DOT,
  END,
  EQUALS,
  isDigit,
  LESS,
  NEWLINE,
  OPEN_BRACE,
  OPEN_BRACKET,
  OPEN_PAREN,
  QUOTE,
  Scanner,
} from "./scanner.js";
import type { Interest } from "./skim.js";
import type { Source } from "./source.js";
import { type Block, type Body, checkDepth, MAX_DEPTH, type ParsedFile, Trip } from "./syntax.js";
import { unescape } from "./template.js";

/** `labels` is undefined for an attribute. */
interface Head {
  name: string;
  labels: string[] | undefined;
}

const PLAIN_HEAD = /([a-zA-Z_][\w-]*)(?: *(=) (?=["\w[{(])|(?: "([\w-]+)"(?: "([\w-]+)")?)? \{)/y;
const LONE_STRING = /"[^"\\\n{]*"(?=\n)/y;
const OPERATORS = "+-*/%!<>=&|?:.";

/** Fills `file` as it goes, so that what came before a Trip is kept. */
export function readNative(source: Source, file: ParsedFile, interest?: Interest): void {
  const reader = new Reader(source, interest);
  try {
    reader.readBody(file, 0, interest?.plainBlocks);
    if (reader.at < source.text.length) throw new Trip(reader.at, "This } closes nothing.");
  } finally {
    file.legacyAt = reader.legacyAt;
    file.modern = reader.modern;
  }
}

class Reader extends Scanner {
  modern = false;

  constructor(
    private readonly source: Source,
    private readonly interest?: Interest,
  ) {
    super(source.text, source.text.startsWith("\ufeff") ? 1 : 0);
  }

  /** Reads up to a closing brace or the end of the file, leaving out what `unwanted` matches. */
  readBody(body: Body, depth: number, unwanted: RegExp | undefined, onOneLine = false): void {
    for (
      this.skipTo(unwanted, depth);
      this.at < this.text.length && this.peek() !== CLOSE_BRACE;
      this.skipTo(unwanted, depth)
    ) {
      const isAttribute = this.readItem(body, depth, unwanted);
      this.skipSpace();
      // HCL 2 ends each item at a line end. Its one exception is `block { name = value }`.
      const char = this.peek();
      const endsWell = onOneLine ? isAttribute && char === CLOSE_BRACE : char === NEWLINE || char === END;
      if (!endsWell) this.markLegacy();
      if (char === COMMA) this.at++;
    }
  }

  /** Moves to the next item. What is skimmed nests a little deeper, and must not slip past the limit. */
  private skipTo(unwanted: RegExp | undefined, depth: number): void {
    if (unwanted && depth + 2 < MAX_DEPTH && (this.at === 0 || this.peek() === NEWLINE)) this.skip(unwanted);
    this.skipLines();
  }

  /** Says whether the item was an attribute. */
  private readItem(body: Body, depth: number, unwanted: RegExp | undefined): boolean {
    const { source, at: start } = this;
    const { name, labels } = this.readPlainHead() ?? this.readHead();
    if (!labels) {
      const valueStart = this.at;
      body.attributes.push({ source, start, name, valueStart, end: this.skipExpression(depth) });
      return true;
    }
    checkDepth(depth + 1, start);
    const bodyStart = this.at;
    const block: Block = { source, start, type: name, labels, attributes: [], blocks: [], bodyStart, end: bodyStart };
    body.blocks.push(block);
    this.skipSpace();
    this.readBody(block, depth + 1, depth ? unwanted : this.unwantedIn(name), this.peek() !== NEWLINE);
    if (this.peek() !== CLOSE_BRACE) throw new Trip(start, "This block is never closed.");
    block.end = ++this.at;
    return false;
  }

  private unwantedIn(type: string): RegExp | undefined {
    return this.interest?.whole.has(type) ? undefined : this.interest?.plainLines;
  }

  /** What `readHead` would return, in one step, for an item that is written as `terraform fmt` writes it. */
  private readPlainHead(): Head | undefined {
    PLAIN_HEAD.lastIndex = this.at;
    const match = PLAIN_HEAD.exec(this.text);
    if (!match) return undefined;
    this.at = PLAIN_HEAD.lastIndex;
    const { 1: name = "", 2: equals, 3: first, 4: second } = match;
    return { name, labels: equals ? undefined : second && first ? [first, second] : first ? [first] : [] };
  }

  /** Reads up to an attribute's value, or to just past a block's opening brace. */
  private readHead(): Head {
    const start = this.at;
    if (this.peek() === QUOTE) this.markLegacy();
    const name = this.readName();
    this.skipSpace();
    if (this.peek() === EQUALS) {
      this.at++;
      this.skipToToken();
      return { name, labels: undefined };
    }
    const labels: string[] = [];
    for (this.skipToToken(); this.peek() !== OPEN_BRACE; this.skipToToken()) {
      if (!this.atName()) throw new Trip(start, "An argument needs = after its name, and a block needs {.");
      labels.push(this.readName());
    }
    this.at++;
    return { name, labels };
  }

  /** HCL 1 lets a line end anywhere between tokens. */
  private skipToToken(): void {
    this.skipSpace();
    if (this.peek() !== NEWLINE) return;
    this.markLegacy();
    this.skipLines();
  }

  private atName(): boolean {
    return this.peek() === QUOTE || this.atWord();
  }

  private readName(): string {
    const start = this.at;

    if (!this.atName()) throw new Trip(start, "An argument or a block was expected here.");
    if (this.peek() === QUOTE) {
      this.skipString(0);
      return unescape(this.text.slice(start + 1, this.at - 1));
    }
    for (this.skipWord(); this.peek() === DOT; this.skipWord()) this.markLegacy(this.at++);
    return this.text.slice(start, this.at);
  }

  /** Skips to the end of an attribute's value, and returns where its last token ends. */
  private skipExpression(depth: number): number {
    if (this.skip(LONE_STRING)) return this.at;
    let end = this.at;
    let complete = false;
    for (; ; this.skipSpace()) {
      const char = this.peek();
      if (char === OPEN_BRACKET || char === OPEN_PAREN || (char === OPEN_BRACE && !complete)) {
        this.skipBrackets(depth + 1);
        complete = true;
      } else if (char === QUOTE || this.atWord() || isDigit(char)) {
        // Two operands in a row: the second is the next item of an HCL 1 body.
        if (complete) break;
        this.skipOperand(char, depth);
        complete = true;
      } else if (char === LESS && this.skipHeredoc(depth)) {
        complete = true;
      } else if (char > 32 && OPERATORS.includes(String.fromCharCode(char))) {
        // The star of a splat, as in `a.*`, is an operand.
        complete = this.text[this.at++] === "*" && this.text[end - 1] === ".";
      } else break;
      end = this.at;
    }
    if (!complete) throw new Trip(end, "An expression was expected here.");
    return end;
  }

  private skipOperand(first: number, depth: number): void {
    if (first === QUOTE) return this.skipString(depth);
    const start = this.at;
    this.skipWord();
    if (isDigit(first) && /^0x/i.test(this.text.slice(start, start + 2))) this.markLegacy(start);
    else if (!isDigit(first) && !this.modern) this.modern = !/^(true|false)$/.test(this.text.slice(start, this.at));
    // In `a.b-` the dash is part of the name, but `1-` is a subtraction that still needs its operand.
    if (isDigit(first) && this.text[this.at - 1] === "-") this.at--;
  }
}
