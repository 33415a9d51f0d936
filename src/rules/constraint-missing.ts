import { code } from "../common/wording.js";
import { predatesSources } from "../terraform/core.js";
import { shortName } from "../terraform/provider-address.js";
import type { RootRule } from "./rule.js";
import { capAt, judgeableNeeds, severityFor, versionToKeep, widestAllowed } from "./support/constraints.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";
import { requireVersion } from "./support/requirement-edits.js";

const PATTERNS = { major: "~> X.Y", minor: "~> X.Y.Z", exact: "X.Y.Z" };

export const constraintMissing: RootRule = function* (root, context) {
  const width = widestAllowed(root, context.standards);
  for (const need of judgeableNeeds(root)) {
    if (need.constraints.length) continue;
    const { address, localName, at } = need;
    const locked = versionToKeep(root, need, context);
    const version = `version = "${locked ? capAt(locked, width) : PATTERNS[width]}"`;
    const edit = predatesSources(root)
      ? `Set ${code(version)} in a ${code(`provider "${localName}"`)} block`
      : `In the root's ${code("required_providers")}, set ${code(`${localName} = { source = "${shortName(address)}", ${version} }`)}`;
    yield {
      at,
      ...aboutProvider(address),
      severity: severityFor(root, need),
      title: `${nameOfProvider(address)} has no version constraint`,
      problem: `Nothing constrains ${nameOfProvider(address)}, so ${code(locked && root.lock ? "init -upgrade" : "init")} takes its newest version, even a new major.`,
      remedy: `${edit}${locked ? "" : `, with the version that runs today. ${code("terraform version")} shows it, and online ${code("tflockguard fix")} writes it`}.`,
      fix: () => (locked && !root.oldCore ? requireVersion(root.module, address, capAt(locked, width)) : []),
    };
  }
};
