import { posix } from "node:path";
import { trimmedEnd, trimmedStart } from "../../template.js";
import { BOOL, byBytes, STRING, UNSURE } from "../../value.js";
import { fail, giveUp, spend, spendOnText } from "../limits.js";
import { STRINGS } from "../unify.js";
import { type Argument, as, type Builtins, characters, items, MANY, text, texts, whole } from "./arguments.js";
import { format, formatList } from "./format.js";
import { regex, regexAll, replacePattern } from "./regex.js";

export function textFunctions(): Builtins {
  return {
    basename: [STRING, (path) => baseName(pathIn(path))],
    chomp: [STRING, (string) => trimmedEnd(text(string), (char) => char === "\n" || char === "\r")],
    compact: [STRINGS, (list) => items(as(STRINGS, list)).flatMap((item) => (item.is !== "null" && text(item)) || [])],
    dirname: [STRING, (path) => directoryName(pathIn(path))],
    endswith: [BOOL, (string, suffix) => text(string).endsWith(text(suffix))],
    format: [STRING, (template, ...args) => format(text(template), args), MANY],
    formatlist: [STRINGS, (template, ...args) => formatList(text(template), args), MANY],
    indent: [STRING, (width, string) => indent(whole(width), text(string))],
    join: [STRING, (separator, first, ...rest) => join([first, ...rest].flatMap(texts), text(separator)), MANY],
    lower: [STRING, (string) => recase(text(string), /./gsu, (char) => char.toLowerCase())],
    regex: [UNSURE, (pattern, string) => regex(text(pattern), text(string))],
    regexall: [UNSURE, (pattern, string) => regexAll(text(pattern), text(string))],
    replace: [STRING, (string, old, replacement) => replace(text(string), text(old), text(replacement))],
    sort: [STRINGS, (list) => texts(list).sort(byBytes)],
    split: [STRINGS, (separator, string) => split(text(string), text(separator))],
    startswith: [BOOL, (string, prefix) => text(string).startsWith(text(prefix))],
    strcontains: [BOOL, (string, part) => includes(text(string), text(part))],
    strrev: [STRING, (string) => characters(text(string)).reverse().join("")],
    substr: [STRING, (string, offset, length) => substring(characters(text(string)), whole(offset), whole(length))],
    title: [STRING, (string) => title(text(string))],
    trim: [STRING, (string, cutset) => trim(text(string), text(cutset))],
    trimprefix: [STRING, (string, prefix) => withoutPrefix(text(string), text(prefix))],
    trimspace: [STRING, (string) => trimmedEnd(trimmedStart(text(string)))],
    trimsuffix: [STRING, (string, suffix) => withoutSuffix(text(string), text(suffix))],
    upper: [STRING, (string) => recase(text(string), /./gsu, (char) => char.toUpperCase())],
  };
}

function join(parts: string[], separator: string): string {
  spendOnText(parts.length * separator.length);
  return parts.join(separator);
}

/** At worst, a search compares the whole of `part` at each place. */
function includes(string: string, part: string): boolean {
  spend((string.length * part.length) / 1024);
  return string.includes(part);
}

function split(string: string, separator: string): string[] {
  const parts = !separator ? [...string] : includes(string, separator) ? string.split(separator) : [string];
  spend(parts.length);
  return parts;
}

function replace(string: string, old: string, replacement: string): string {
  if (old.length > 1 && old.startsWith("/") && old.endsWith("/"))
    return replacePattern(string, old.slice(1, -1), replacement);
  return join(old ? split(string, old) : ["", ...split(string, ""), ""], replacement);
}

function indent(width: number, string: string): string {
  if (width < 0) fail();
  spendOnText(width);
  return join(split(string, "\n"), `\n${" ".repeat(width)}`);
}

/** Go maps one code point to one, where JavaScript turns ß into SS. */
function recase(string: string, pattern: RegExp, change: (char: string) => string): string {
  spend(string.length / 4);
  return string.replace(pattern, (char) => (change(char).length === char.length ? change(char) : giveUp()));
}

function title(string: string): string {
  return /[^\p{ASCII}]/u.test(string) ? giveUp() : recase(string, /\b[a-z]/g, (char) => char.toUpperCase());
}

function substring(chars: string[], offset: number, length: number): string {
  // With a negative offset, Terraform takes a length of zero for the rest.
  if (offset < 0 && !length) giveUp();
  const rest = chars.slice(offset);
  return (length < 0 ? rest : rest.slice(0, length)).join("");
}

function trim(string: string, cutset: string): string {
  if (/[\ud800-\udfff]/.test(cutset)) giveUp();
  const unwanted = new Set(cutset);
  const drops = (char: string): boolean => unwanted.has(char);
  return trimmedEnd(trimmedStart(string, drops), drops);
}

function withoutPrefix(string: string, prefix: string): string {
  return string.startsWith(prefix) ? string.slice(prefix.length) : string;
}

function withoutSuffix(string: string, suffix: string): string {
  return string.endsWith(suffix) ? string.slice(0, string.length - suffix.length) : string;
}

/** A backslash separates only where Terraform runs on Windows. */
function pathIn(argument: Argument): string {
  const path = text(argument);
  return path.includes("\\") ? giveUp() : path;
}

function baseName(path: string): string {
  return posix.basename(path) || (path ? "/" : ".");
}

/** Go drops what follows the last slash, even nothing, and cleans the rest. */
function directoryName(path: string): string {
  return posix.normalize(path.slice(0, path.lastIndexOf("/") + 1)).replace(/(?<=.)\/$/s, "");
}
