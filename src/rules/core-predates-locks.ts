import { code } from "../common/wording.js";
import { predatesSources } from "../terraform/core.js";
import { widthOf } from "../terraform/range.js";
import type { RootRule } from "./rule.js";
import { lacksLock, nameOfRoot } from "./support/roots.js";

const EVIDENCE = {
  required_version: `its ${code("required_version")}`,
  "version file": "this version file",
  syntax: "this line, which no later version accepts",
};

export const corePredatesLocks: RootRule = function* (root) {
  const { oldCore, providers } = root;
  if (!oldCore || !lacksLock(root)) return;
  const isPinned = [...providers.values()].every(({ terms }) => widthOf(terms) === "exact");
  const place = predatesSources(root) ? `its ${code("provider")} block` : code("required_providers");
  yield {
    at: oldCore.at,
    subject: "core",
    directory: root.path,
    severity: isPinned ? "notice" : "warning",
    title: `${nameOfRoot(root)} runs on a Terraform without lock files`,
    problem: `${nameOfRoot(root)} runs on Terraform 0.${oldCore.minor}, going by ${EVIDENCE[oldCore.evidence]}. Lock files came with 0.14, so only exact pins keep its providers still.`,
    remedy: isPinned
      ? "Keep the pins exact, and commit a lock once you are on 0.14 or later."
      : `Pin each provider to one exact ${code("version")} in ${place}, or move to 0.14 or later and commit a lock.`,
  };
};
