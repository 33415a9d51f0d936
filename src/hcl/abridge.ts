// hcl2json takes quadratic time on a long heredoc, and a second for each megabyte of anything else.
import { descendants, type Expression, parseExpression } from "./expression.js";
import { allAttributes } from "./references.js";
import type { Source } from "./source.js";
import type { Body } from "./syntax.js";

const LONG_VALUE = 32 * 1024;

/** The text without each long value that our own parser understands throughout. Every line keeps its number. */
export function abridged({ text }: Source, read: () => Body): string {
  if (text.length < LONG_VALUE) return text;
  const long = allAttributes(read())
    .filter(({ valueStart, end }) => end - valueStart >= LONG_VALUE)
    .filter(({ valueStart, end }) =>
      descendants(parseExpression(text, valueStart, end)).every((part) => isSound(part, text)),
    )
    .sort((a, b) => a.start - b.start);
  const pieces = long.map(({ valueStart, end }, index) => {
    const lineEnds = text.slice(valueStart, end).replace(/[^\n]+/g, "");
    return `${text.slice(long[index - 1]?.end ?? 0, valueStart)}[${lineEnds}]`;
  });
  return pieces.join("") + text.slice(long.at(-1)?.end ?? 0);
}

/** Our parser lets two slips pass: entries with nothing between them, and a dot with no name after it. */
function isSound(expression: Expression, text: string): boolean {
  if (expression.kind === "traversal") return expression.steps.every((step) => step.kind !== "attribute" || step.name);
  if (expression.kind !== "object") return expression.kind !== "other";
  const { entries } = expression;
  return entries.slice(1).every(({ key }, index) => /[,\n]/.test(text.slice(entries[index]?.value.end, key.start)));
}
