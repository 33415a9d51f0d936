import { code } from "../common/wording.js";
import type { RootRule } from "./rule.js";

export const lockInvalid: RootRule = function* ({ lock }) {
  const [first, ...others] = lock?.problems ?? [];
  if (!lock || !first) return;
  yield {
    ...first,
    title: `${code(lock.path)} cannot be read`,
    problem: `${code("init")} refuses the whole of ${code(lock.path)}. ${first.problem}`,
    related: others.slice(0, 10).map(({ at, problem }) => ({ at, label: problem })),
  };
};
