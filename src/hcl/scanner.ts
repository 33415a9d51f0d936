// Steps over comments, strings and brackets without building anything. Every byte of every file passes through here.
// Runs of ordinary characters are left to regular expressions, which are fast from the first file, where a loop has to
// wait for the optimising compiler.
import { checkDepth, Trip } from "./syntax.js";

export const END = -1;
export const NEWLINE = 10;
const SPACE = 32;
export const QUOTE = 34;
const HASH = 35;
const DOLLAR = 36;
const PERCENT = 37;
export const OPEN_PAREN = 40;
const CLOSE_PAREN = 41;
const STAR = 42;
export const COMMA = 44;

export const DOT = 46;
const SLASH = 47;
export const LESS = 60;
export const EQUALS = 61;
export const OPEN_BRACKET = 91;
const BACKSLASH = 92;
const CLOSE_BRACKET = 93;
export const OPEN_BRACE = 123;
export const CLOSE_BRACE = 125;

const SPACES = /[ \t\r]*/y;
const BLANKS = /[ \t\r\n]*/y;
const WORD = /[\p{ID_Continue}-]*/uy;
const STRING_TEXT = /[^"\\\n{]*/y;
const HEREDOC_TEXT = /[^\n{]*/y;
const TEMPLATE_TEXT = /[^{]*/y;
const BRACKETED_TEXT = /(?:[^"{}[\]()#/<]+|"[^"\\\n{]*"){0,1000}/y;
const HEREDOC = /<<(-?)([\p{ID_Continue}-]+)\r?\n/uy;
const DIRECTIVE = /%\{~?\s*(?:if|else|endif|for|endfor)\b/y;
const LETTER = /\p{ID_Start}/uy;

export function isDigit(char: number): boolean {
  return char >= 48 && char <= 57;
}

export interface Heredoc {
  indented: boolean;
  contentStart: number;
  contentEnd: number;
}

/** Told the range of each `${…}` or `%{…}` in a template. */
export type OnSequence = (start: number, end: number) => void;

export class Scanner {
  legacyAt?: number;

  constructor(
    readonly text: string,
    public at: number,
  ) {}

  /** The character code here. Asking a string for one past its end would throw away the optimised code. */
  peek(ahead = 0): number {
    const at = this.at + ahead;
    return at < this.text.length ? this.text.charCodeAt(at) : END;
  }

  atWord(): boolean {
    const char = this.peek();
    if (char < 128) return (char >= 97 && char <= 122) || (char >= 65 && char <= 90) || char === 95;
    LETTER.lastIndex = this.at;
    return LETTER.test(this.text);
  }

  markLegacy(offset = this.at): void {
    this.legacyAt ??= offset;
  }

  /** Moves past what a sticky pattern matches here, and says whether it did. */
  skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }

  /** Skips spaces and comments, and stops at a line end. */
  skipSpace(blank = SPACES): void {
    do {
      const char = this.peek();
      if (char <= SPACE && (char !== NEWLINE || blank === BLANKS)) this.skip(blank);
    } while (this.skipComment());
  }

  skipLines(): void {
    this.skipSpace(BLANKS);
  }

  skipWord(): void {
    this.skip(WORD);
  }

  skipString(depth: number, onSequence?: OnSequence): void {
    const start = this.at++;
    for (this.skip(STRING_TEXT); this.peek() !== QUOTE; this.skip(STRING_TEXT)) {
      if (this.peek() === OPEN_BRACE) this.skipSequence(depth, onSequence);
      else if (this.peek() === BACKSLASH && this.at + 1 < this.text.length) this.skipEscape();
      else throw new Trip(start, "This string has no closing quote.");
    }
    this.at++;
  }

  /** Skips the heredoc that starts here, if one does. */
  skipHeredoc(depth: number, onSequence?: OnSequence): Heredoc | undefined {
    const { text, at: start } = this;
    HEREDOC.lastIndex = start;
    const [, dash, marker] = HEREDOC.exec(text) ?? [];
    if (marker === undefined) return undefined;
    const contentStart = HEREDOC.lastIndex;
    for (this.at = contentStart; this.at < text.length; this.at++) {
      const line = this.at;
      this.skip(HEREDOC_TEXT);
      const content = text.slice(line, this.at).trimEnd();
      if (this.peek() !== OPEN_BRACE && content.trimStart() === marker) {
        this.at = line + content.length;
        return { indented: dash === "-", contentStart, contentEnd: line };
      }
      for (; this.peek() === OPEN_BRACE; this.skip(HEREDOC_TEXT)) this.skipSequence(depth, onSequence);
    }
    throw new Trip(start, `This heredoc has no closing ${marker}.`);
  }

  /** Skips text that is a template up to its end. */
  skipTemplate(onSequence: OnSequence): void {
    for (this.skip(TEMPLATE_TEXT); this.peek() !== END; this.skip(TEMPLATE_TEXT)) this.skipSequence(0, onSequence);
    if (this.legacyAt !== undefined) throw new Trip(this.legacyAt, "A directive was expected here.");
  }

  /** Skips from an opening bracket to just past the one that closes it. */
  skipBrackets(depth: number): void {
    const { text, at: start } = this;
    checkDepth(depth, start);
    const opener = text.charCodeAt(start);
    const closer = opener === OPEN_PAREN ? CLOSE_PAREN : opener + 2;
    for (this.at++; this.skip(BRACKETED_TEXT) && this.peek() !== closer;) {
      const char = this.peek();
      if (char === QUOTE) this.skipString(depth);
      else if (char === OPEN_BRACE || char === OPEN_BRACKET || char === OPEN_PAREN) this.skipBrackets(depth + 1);
      else if (char === CLOSE_BRACE || char === CLOSE_BRACKET || char === CLOSE_PAREN || char === END) {
        throw new Trip(start, `This ${text[start]} is never closed.`);
      } else if (!this.skipComment() && !(char === LESS && this.skipHeredoc(depth))) this.at++;
    }
    this.at++;
  }

  /** At a `{` in a template: skips the `${…}` or `%{…}` that it opens, or just itself. */
  private skipSequence(depth: number, onSequence?: OnSequence): void {
    const start = this.at - 1;
    const sign = this.peek(-1);
    const isMarked = (sign === DOLLAR || sign === PERCENT) && this.peek(-2) !== sign;
    DIRECTIVE.lastIndex = start;
    if (isMarked && (sign === DOLLAR || DIRECTIVE.test(this.text))) {
      this.skipBrackets(depth + 1);
      onSequence?.(start, this.at);
      return;
    }
    if (isMarked) this.markLegacy(start);
    this.at++;
  }

  private skipEscape(): void {
    const selector = this.text.charAt(++this.at);
    if ("abfvx01234567".includes(selector)) this.markLegacy();
    else if (!'nrt"\\uU'.includes(selector)) throw new Trip(this.at, "This backslash starts no escape sequence.");
    this.at++;
  }

  private skipComment(): boolean {
    const { text, at } = this;
    const char = this.peek();
    if (char !== HASH && char !== SLASH) return false;
    const next = this.peek(1);
    if (char === HASH || next === SLASH) {
      const end = text.indexOf("\n", at);
      this.at = end < 0 ? text.length : end;
      return true;
    }
    if (next !== STAR) return false;
    const end = text.indexOf("*/", at + 2);
    if (end < 0) throw new Trip(at, "This comment is never closed.");
    this.at = end + 2;
    return true;
  }
}
