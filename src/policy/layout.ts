import { globMatcher } from "../common/globs.js";
import type { Options } from "../common/options.js";
import type { Layout } from "../terraform/repository.js";
import type { Policy } from "./policy.js";

/** Flags win over the policy file. */
export function layoutOf(policy: Policy, settings: Options): Layout {
  const isFlagged = globMatcher(settings.roots ?? []);
  const isExcluded = globMatcher(policy.exclude);
  return {
    engine: settings.engine ?? (policy.engine === "auto" ? undefined : policy.engine),
    isNamedRoot: globMatcher([...policy.roots, ...(settings.roots ?? [])]),
    isExcluded: (path) => isExcluded(path) && !isFlagged(path),
  };
}
