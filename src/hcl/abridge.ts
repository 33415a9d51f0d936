// What hcl2json can be spared. It is slow to start, and takes quadratic time on a long heredoc.
import { descendants, type Expression, parseExpression } from "./expression.js";
import { allAttributes } from "./references.js";
import type { Source } from "./source.js";
import type { Attribute, Body } from "./syntax.js";

const LONG_VALUE = 32 * 1024;
/** Neither the value nor the comment can open or close anything, even inside a heredoc or a comment. */
const PLAIN_ARGUMENT = /^(\s*[\w-]+\s*= *)(?:"[ !#-)+-[\]-z|~]*"|\d+|true|false) *(?:#[ -)+-z]*)?\r?$/;

/** The text without each long value that our own parser understands throughout. Every line keeps its number. */
export function abridged({ text }: Source, read: () => Body): string {
  if (text.length < LONG_VALUE) return text;
  const long = allAttributes(read())
    .filter(({ valueStart, end }) => end - valueStart >= LONG_VALUE)
    .filter(isUnderstood)
    .sort((a, b) => a.start - b.start);
  const pieces = long.map(({ valueStart, end }, index) => {
    const lineEnds = text.slice(valueStart, end).replace(/[^\n]+/g, "");
    return `${text.slice(long[index - 1]?.end ?? 0, valueStart)}[${lineEnds}]`;
  });
  return pieces.join("") + text.slice(long.at(-1)?.end ?? 0);
}

/** Whether an edit only swaps plain values, as a version bump does, in a file that our own parser understands throughout. */
export function swapsPlainValues(before: string, { text }: Source, read: () => Body): boolean {
  const [olds = [], news = []] = [before, text].map((each) => each.split("\n"));
  const nameIn = (line = ""): string | undefined => PLAIN_ARGUMENT.exec(line)?.[1];
  const isAlike = (line: string, index: number): boolean =>
    line === olds[index] || (nameIn(line) !== undefined && nameIn(line) === nameIn(olds[index]));
  return olds.length === news.length && news.every(isAlike) && allAttributes(read()).every(isUnderstood);
}

function isUnderstood({ source: { text }, valueStart, end }: Attribute): boolean {
  return descendants(parseExpression(text, valueStart, end)).every((part) => isSound(part, text));
}

/** Our parser lets two slips pass: entries with nothing between them, and a dot with no name after it. */
function isSound(expression: Expression, text: string): boolean {
  if (expression.kind === "traversal") return expression.steps.every((step) => step.kind !== "attribute" || step.name);
  if (expression.kind !== "object") return expression.kind !== "other";
  const { entries } = expression;
  return entries.slice(1).every(({ key }, index) => /[,\n]/.test(text.slice(entries[index]?.value.end, key.start)));
}
