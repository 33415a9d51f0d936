import { code } from "../common/wording.js";
import type { ValidityRule } from "./rule.js";

export const configInvalid: ValidityRule = ({ trail }) =>
  trail.problems.map((problem) => ({ ...problem, title: `${code(problem.subject)} cannot be read` }));
