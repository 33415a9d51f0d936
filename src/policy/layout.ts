import { globMatcher } from "../common/globs.js";
import type { Settings } from "../common/request.js";
import type { Layout } from "../terraform/repository.js";
import type { Policy } from "./policy.js";

/** Flags win over the policy file. */
export function layoutOf(policy: Policy, settings: Settings): Layout {
  const isFlagged = globMatcher(settings.roots ?? []);
  const isExcluded = globMatcher(policy.exclude);
  return {
    engine: settings.engine ?? (policy.engine === "auto" ? undefined : policy.engine),
    isNamedRoot: globMatcher([...policy.roots, ...(settings.roots ?? [])]),
    isExcluded: (path) => isExcluded(path) && !isFlagged(path),
  };
}
