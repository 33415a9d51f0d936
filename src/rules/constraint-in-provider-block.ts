import type { Edit } from "../common/result.js";
import { code } from "../common/wording.js";
import { isEditable, removeRange } from "../hcl/edits.js";
import { formatConstraint, parseConstraint } from "../terraform/constraint.js";
import { predatesSources } from "../terraform/core.js";
import { type Module, providerAddress } from "../terraform/module.js";
import { BUILT_IN } from "../terraform/provider-address.js";
import { isRemote } from "../terraform/remote-call.js";
import type { ConstraintText } from "../terraform/requirement.js";
import type { RootRule } from "./rule.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";
import { requireVersion } from "./support/requirement-edits.js";

export const constraintInProviderBlock: RootRule = function* (root) {
  if (predatesSources(root)) return;
  for (const { module } of root.modules) {
    for (const { name, version } of module.providerBlocks) {
      const address = providerAddress(module, name);
      if (!version || isRemote(version) || !address || address === BUILT_IN) continue;
      yield {
        at: version,
        ...aboutProvider(address),
        title: `${nameOfProvider(address)} is constrained in its provider block`,
        problem: `A ${code("version")} in the ${code(name)} provider block has been deprecated since Terraform 0.13.`,
        remedy: `Move it to ${code(name)} in ${code("required_providers")}.`,
        fix: () => move(module, name, address, version),
      };
    }
  }
};

function move(
  module: Module,
  name: string,
  address: string,
  { source, start, value, text = "" }: ConstraintText,
): Edit[] {
  const existing = module.requirements.get(name)?.version;
  const joined = existing ? `${existing.text}, ${text}` : text;
  const terms = parseConstraint(joined, "provider");
  if (!terms || !isEditable(source)) return [];
  const edits = requireVersion(module, address, existing ? formatConstraint(terms) : text.trim());
  return edits.length ? [...edits, removeRange(source, start, value.end)] : [];
}
