import type { Gap } from "../common/result.js";
import type { Position } from "../hcl/source.js";

/** Something that `init` would refuse. */
export interface Problem {
  at: Position;
  /** What is at fault, as a name that survives moved lines. */
  subject: string;
  problem: string;
  remedy: string;
  /** Terraform accepted it before this 0.x minor. */
  since?: number;
  /** It was common in Terraform 0.11, so it is more likely a sign of that version than a slip. */
  showsLegacy?: true;
}

/** What a loader returns beside what it understood. */
export interface Trail {
  problems: Problem[];
  gaps: Gap[];
  /** The paths that it asked for, present or not. A directory's listing is its path and a slash. */
  inputs: string[];
}

export function emptyTrail(): Trail {
  return { problems: [], gaps: [], inputs: [] };
}

export function extendTrail(trail: Trail, other: Trail): void {
  for (const problem of other.problems) trail.problems.push(problem);
  for (const gap of other.gaps) trail.gaps.push(gap);
  for (const input of other.inputs) trail.inputs.push(input);
}
