import type { Term } from "../terraform/constraint.js";
import { highest, lowest, pinOf } from "../terraform/range.js";
import { type Move, moveBetween, type Version } from "../terraform/version.js";

/** What one side chooses: a version where it is locked or pinned, else a range. */
export interface Choice {
  version?: Version;
  terms: Term[];
  /** For a range, once the registry has been asked: the newest release that it admits, which `init` would take. */
  newest?: Version;
}

export function choiceOf(terms: Term[], locked?: Version): Choice {
  return { version: locked ?? pinOf(terms), terms };
}

/** How the version moves. With a range on either side, only a step into a later major is certain. */
export function moveOf(before: Choice, after: Choice): Move | undefined {
  if (before.version && after.version) return moveBetween(before.version, after.version);
  const oldTop = before.version ?? highest(before.terms);
  const newTop = after.version ?? highest(after.terms) ?? lowest(after.terms);
  return oldTop && newTop && newTop.major > oldTop.major ? "major" : undefined;
}
