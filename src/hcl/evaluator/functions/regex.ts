// Regular expressions, by a port of Go's own engine, whose time is bounded by pattern times text.
import type { Matcher, RE2JS } from "re2js";
import { cached } from "../../../common/collections.js";
import { known, STRING, type Value } from "../../value.js";
import { libraries } from "../libraries.js";
import { exceed, fail, giveUp, spend, spendOnText } from "../limits.js";
import { listOf, typeOf } from "../unify.js";

const MAX_PATTERN_LENGTH = 1000;
const MAX_KEPT_PATTERNS = 100;
const compiled = new Map<string, RE2JS | undefined>();

function compile(pattern: string): RE2JS {
  const engine = libraries.regex ?? giveUp();
  if (pattern.length > MAX_PATTERN_LENGTH) exceed();
  spend(20 + 4 * pattern.length);
  if (compiled.size > MAX_KEPT_PATTERNS) compiled.clear();
  const expression = cached(compiled, pattern, () => {
    try {
      return engine.compile(pattern);
    } catch {
      return undefined;
    }
  });
  // What Go accepts has grown over time, so a refusal is no certain error.
  return expression ?? giveUp();
}

/** Each match, as Go finds them: an empty one right after another does not count. */
function* matches(expression: RE2JS, text: string): Generator<Matcher> {
  if (/[\ud800-\udfff]/.test(text)) giveUp();
  const matcher = expression.matcher(text);
  for (let end = -1; ; end = matcher.end()) {
    spend(expression.programSize() * (1 + (text.length - end) / 64));
    if (!matcher.find()) return;
    if (matcher.end() > end) yield matcher;
  }
}

/** The whole match, a tuple of its groups, or an object of its named groups. */
function resultOf(expression: RE2JS, group: (index: number) => string | null): Value {
  const capture = (index: number): Value => {
    const text = group(index);
    return text === null ? { is: "null", type: STRING } : known(text);
  };
  const [count, names] = [expression.groupCount(), Object.entries(expression.namedGroups())];
  if (!count) return capture(0);
  if (!names.length) return known(Array.from({ length: count }, (_, index) => capture(index + 1)));
  return names.length < count ? fail() : known(new Map(names.map(([name, index]) => [name, capture(index)])));
}

export function regex(pattern: string, text: string): Value {
  const expression = compile(pattern);
  for (const match of matches(expression, text)) return resultOf(expression, (index) => match.group(index));
  return fail();
}

export function regexAll(pattern: string, text: string): Value {
  const expression = compile(pattern);
  const results = Array.from(matches(expression, text), (match) => resultOf(expression, (index) => match.group(index)));
  return known(results, undefined, listOf(typeOf(resultOf(expression, () => ""))));
}

export function replacePattern(text: string, pattern: string, replacement: string): string {
  const expression = compile(pattern);
  const names = new Map(Object.entries(expression.namedGroups()));
  if (/\$\{?\w*[^\p{ASCII}]/u.test(replacement)) giveUp();
  let result = "";
  let end = 0;
  for (const match of matches(expression, text)) {
    spend(replacement.length);
    const expand = (_: string, bare?: string, braced?: string): string => {
      const name = bare ?? braced;
      if (name === undefined) return "$";
      const index = /^(0|[1-9]\d*)$/.test(name) ? Number(name) : (names.get(name) ?? Infinity);
      const group = (index <= expression.groupCount() && match.group(index)) || "";
      spendOnText(group.length);
      return group;
    };
    result += text.slice(end, match.start()) + replacement.replace(/\$(?:\$|(\w+)|\{(\w+)\})/g, expand);
    end = match.end();
  }
  return result + text.slice(end);
}
