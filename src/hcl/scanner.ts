// Steps over comments, strings and brackets without building anything. Every byte of every file passes through here,
// which is why it compares character codes.
import { checkDepth, Trip } from "./syntax.js";

const TAB = 9;
export const NEWLINE = 10;
const RETURN = 13;
const SPACE = 32;
export const QUOTE = 34;
const HASH = 35;
const DOLLAR = 36;
const PERCENT = 37;
export const OPEN_PAREN = 40;
export const CLOSE_PAREN = 41;
const STAR = 42;
export const COMMA = 44;
const DASH = 45;
export const DOT = 46;
const SLASH = 47;
export const LESS = 60;
export const EQUALS = 61;
export const OPEN_BRACKET = 91;
const BACKSLASH = 92;
export const CLOSE_BRACKET = 93;
export const OPEN_BRACE = 123;
export const CLOSE_BRACE = 125;

const HEREDOC = /<<(-?)([\p{ID_Continue}-]+)\r?\n/uy;
const DIRECTIVE = /%\{~?\s*(?:if|else|endif|for|endfor)\b/y;
const UNICODE_LETTER = /[\p{ID_Continue}\ud800-\udbff\udc00-\udfff]/u;

export function isDigit(char: number): boolean {
  return char >= 48 && char <= 57;
}

export function isWordStart(char: number): boolean {
  if (char > 127) return UNICODE_LETTER.test(String.fromCharCode(char));
  return (char >= 97 && char <= 122) || (char >= 65 && char <= 90) || char === 95;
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

  /** The character code here; NaN at the end. */
  peek(ahead = 0): number {
    return this.text.charCodeAt(this.at + ahead);
  }

  markLegacy(offset = this.at): void {
    this.legacyAt ??= offset;
  }

  /** Skips spaces and comments, and stops at a line end. */
  skipSpace(): void {
    for (;;) {
      const char = this.peek();
      if (char === SPACE || char === TAB || char === RETURN) this.at++;
      else if ((char !== HASH && char !== SLASH) || !this.skipComment()) return;
    }
  }

  skipLines(): void {
    for (this.skipSpace(); this.peek() === NEWLINE; this.skipSpace()) this.at++;
  }

  skipWord(): void {
    const { text } = this;
    let { at } = this;
    for (let char = text.charCodeAt(at); isWordStart(char) || isDigit(char) || char === DASH;)
      char = text.charCodeAt(++at);
    this.at = at;
  }

  skipString(depth: number, onSequence?: OnSequence): void {
    const { text } = this;
    const start = this.at;
    for (let at = start + 1; at < text.length;) {
      const char = text.charCodeAt(at++);
      if (char === QUOTE) {
        this.at = at;
        return;
      }
      if (char === NEWLINE) break;
      if (char === BACKSLASH) this.checkEscape(at++);
      else if (char === OPEN_BRACE) at = this.skipSequence(at - 2, depth, onSequence);
    }
    throw new Trip(start, "This string has no closing quote.");
  }

  /** Skips the heredoc that starts here, if one does. */
  skipHeredoc(depth: number, onSequence?: OnSequence): Heredoc | undefined {
    const { text, at: start } = this;
    HEREDOC.lastIndex = start;
    const [, dash, marker] = HEREDOC.exec(text) ?? [];
    if (marker === undefined) return undefined;
    const contentStart = HEREDOC.lastIndex;
    for (let line = contentStart, at = line; at <= text.length;) {
      const char = at < text.length ? text.charCodeAt(at) : NEWLINE;
      if (char === OPEN_BRACE) {
        at = this.skipSequence(at - 1, depth, onSequence);
        continue;
      }
      if (char === NEWLINE && text.slice(line, at).trim() === marker) {
        this.at = line + text.slice(line, at).trimEnd().length;
        return { indented: dash === "-", contentStart, contentEnd: line };
      }
      at++;
      if (char === NEWLINE) line = at;
    }
    throw new Trip(start, `This heredoc has no closing ${marker}.`);
  }

  /** Skips from an opening bracket to just past the one that closes it. */
  skipBrackets(depth: number): void {
    const { text, at: start } = this;
    checkDepth(depth, start);
    const opener = text.charCodeAt(start);
    const closer = opener === OPEN_PAREN ? CLOSE_PAREN : opener + 2;
    for (this.at++; this.at < text.length;) {
      const char = text.charCodeAt(this.at);
      if (char === closer) {
        this.at++;
        return;
      }
      if (char === QUOTE) this.skipString(depth);
      else if (char === OPEN_BRACE || char === OPEN_BRACKET || char === OPEN_PAREN) this.skipBrackets(depth + 1);
      else if (char === CLOSE_BRACE || char === CLOSE_BRACKET || char === CLOSE_PAREN) break;
      else if ((char === HASH || char === SLASH) && this.skipComment()) continue;
      else if (char !== LESS || !this.skipHeredoc(depth)) this.at++;
    }
    throw new Trip(start, `This ${text[start]} is never closed.`);
  }

  /** Given the offset just before a `{` in a template, returns where its literal text goes on. */
  private skipSequence(start: number, depth: number, onSequence?: OnSequence): number {
    const sign = this.text.charCodeAt(start);
    if ((sign !== DOLLAR && sign !== PERCENT) || this.text.charCodeAt(start - 1) === sign) return start + 2;
    DIRECTIVE.lastIndex = start;
    if (sign === PERCENT && !DIRECTIVE.test(this.text)) {
      this.markLegacy(start);
      return start + 2;
    }
    this.at = start + 1;
    this.skipBrackets(depth + 1);
    const end = this.at;
    onSequence?.(start, end);
    return end;
  }

  private checkEscape(at: number): void {
    const selector = this.text.charAt(at);
    if ('nrt"\\uU'.includes(selector)) return;
    if (!"abfvx01234567".includes(selector)) throw new Trip(at, "This backslash starts no escape sequence.");
    this.markLegacy(at);
  }

  private skipComment(): boolean {
    const { text, at } = this;
    const next = text.charCodeAt(at + 1);
    if (text.charCodeAt(at) === HASH || next === SLASH) {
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
