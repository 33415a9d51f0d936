import { groupBy } from "../../common/collections.js";
import { needsAttention, type Review, type Severity } from "../../common/result.js";
import { inert, shorten } from "../../common/wording.js";
import type { Annotation } from "./runner.js";

/** A step shows this many of each severity. The runner drops the rest without a word. */
const MAX_PER_SEVERITY = 10;
const MAX_MESSAGE = 4096;
const MAX_TITLE = 255;

/** Worst first, as the findings are. */
export function annotationsOf(review: Review): Required<Annotation>[] {
  return review.findings.filter(needsAttention).map(({ severity, rule, title, problem, remedy, file, line }) => {
    const advice = shorten(remedy, MAX_MESSAGE / 2);
    return {
      severity,
      title: inert(`${shorten(title, MAX_TITLE - rule.length - 3)} (${rule})`),
      message: shorten(`${inert(shorten(problem, MAX_MESSAGE - advice.length - 1))}\n${inert(advice)}`, MAX_MESSAGE),
      file: inert(file),
      line,
    };
  });
}

/** The first of each severity that a step can show. One upgrade in many roots must not crowd out all else. */
export function withinCaps(annotations: Annotation[]): Annotation[] {
  const used: Record<Severity, number> = { error: 0, warning: 0, notice: 0 };
  const firsts = new Set(Array.from(groupBy(annotations, ({ title }) => title).values(), ([first]) => first));
  const repeats = annotations.filter((annotation) => !firsts.has(annotation));
  return [...firsts, ...repeats].filter(({ severity }) => ++used[severity] <= MAX_PER_SEVERITY);
}
