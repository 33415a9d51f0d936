// Which of a plan's losses an upgrade is to blame for.
import type { RootDiff } from "../../changes/diff.js";
import { isVersionChange, type ProviderChange } from "../../changes/providers.js";
import type { Position } from "../../hcl/source.js";
import { shortName, typeOf } from "../../terraform/provider-address.js";
import { blockAt } from "../../terraform/module.js";
import type { ModuleUse } from "../../terraform/module-use.js";
import type { OwnDoing } from "./own-doing.js";
import type { Loss, Plan } from "./plan.js";

/** A resource that a plan replaces or destroys, where a provider's new version is the only cause in sight. */
export interface Replacement {
  loss: Loss;
  change: ProviderChange;
  /** The resource, or the call of the remote module that holds it. */
  at: Position;
  /** Its address from the module of `at`. */
  local: string;
}

/** `strangers` are the replaced resources that the root does not declare. */
export function replacementsIn(
  plan: Plan,
  { head, providers }: RootDiff,
  ownDoing: OwnDoing,
): { replacements: Replacement[]; strangers: string[] } {
  const [replacements, strangers]: [Replacement[], string[]] = [[], []];
  for (const loss of plan.losses) {
    const { use, local } = descend(head.top, loss.address);
    const call = /^module\.[^.]+/.exec(local)?.[0];
    const block = blockAt(use.module, call ?? local);
    // A Terragrunt unit whose source is unread has no block for anything.
    const at = block ?? (head.mayHideConstraints ? head.unit?.at : undefined);
    if (!at) {
      if (loss.action === "replace") strangers.push(loss.address);
      continue;
    }
    const { provider } = loss;
    const change = providers.find(
      ({ address }) => shortName(address) === shortName(provider) || typeOf(address) === provider,
    );
    if (!change || !isVersionChange(change)) continue;

    const causes =
      loss.action === "destroy"
        ? ["count", "for_each", "lifecycle"]
        : loss.arguments.map((path) => path.replace(/\..*/, ""));
    const isEdited = block
      ? ownDoing.changes(use, call ?? local, call || !causes.length ? undefined : causes)
      : ownDoing.changesUnitInputs();
    if (isEdited || (loss.action === "destroy" && ownDoing.changesInstances(use))) continue;
    replacements.push({ loss, change, at, local });
  }
  return { replacements, strangers };
}

/** Follows an address into modules as far as they were read. */
function descend(use: ModuleUse, address: string): { use: ModuleUse; local: string } {
  const [, name = "", rest = ""] = /^module\.([^.]+)\.(.*)/.exec(address) ?? [];
  const child = use.children.get(name);
  return child ? descend(child, rest) : { use, local: address };
}
