import { isStack } from "../terraform/module.js";
import { code } from "../common/wording.js";
import type { RootRule } from "./rule.js";
import { nameOfRoot } from "./support/roots.js";

export const coreUnpinned: RootRule = function* (root) {
  const { at, module, selectedCore, unit, trail } = root;
  if (
    !at ||
    module.coreConstraints.length ||
    unit?.coreTerms ||
    isStack(module) ||
    root.mayHideConstraints ||
    trail.problems.length
  )
    return;
  const version = selectedCore?.version;
  const example = version
    ? `~> ${version.major}.${version.minor}${version.major ? "" : ".0"}`
    : root.oldCore
      ? "~> 0.11.0"
      : "~> 1.9";
  yield {
    at,
    subject: "required_version",
    directory: root.path,
    title: `${nameOfRoot(root)} has no ${code("required_version")}`,
    problem: `${nameOfRoot(root)} runs on any version of ${root.engine === "opentofu" ? "OpenTofu" : "Terraform"}, and a newer one can leave state that older ones cannot read.`,
    remedy: `Name the version that you use in its ${code("terraform")} block, as in ${code(`required_version = "${example}"`)}.`,
  };
};
