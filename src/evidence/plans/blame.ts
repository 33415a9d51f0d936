// Which of a plan's losses an upgrade is to blame for.
import type { RootDiff } from "../../changes/diff.js";
import { isVersionChange, type ProviderChange } from "../../changes/providers.js";
import type { Position } from "../../hcl/source.js";
import { shortName, typeOf } from "../../terraform/provider-address.js";
import type { Edits, Frame } from "./edits.js";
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
  { base, head, providers }: RootDiff,
  edits: Edits,
): { replacements: Replacement[]; strangers: string[] } {
  const [replacements, strangers]: [Replacement[], string[]] = [[], []];
  const [top] = head.modules;
  if (!top) return { replacements, strangers };
  for (const loss of plan.losses) {
    const { frame, local } = descend({ prefix: "", head: top, base: base?.modules[0] }, loss.address, edits);
    const call = /^module\.[^.]+/.exec(local)?.[0];
    const block = edits.block(frame.head, call ?? local);
    // A Terragrunt unit whose source is remote has no block for anything.
    const at = block ?? (head.unit && head.unit.moduleDirectory === undefined ? head.unit.at : undefined);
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
      loss.action === "destroy" ? ["count", "for_each"] : loss.arguments.map((path) => path.replace(/\..*/, ""));
    const isEdited = block
      ? edits.touch(frame, call ?? local, call || !causes.length ? undefined : causes)
      : edits.touchUnitInputs();
    if (isEdited || (loss.action === "destroy" && edits.touchInstances(frame))) continue;
    replacements.push({ loss, change, at, local });
  }
  return { replacements, strangers };
}

/** Follows an address into local modules as far as they go. */
function descend(frame: Frame, address: string, edits: Edits): { frame: Frame; local: string } {
  const [, name, rest = ""] = /^module\.([^.]+)\.(.*)/.exec(address) ?? [];
  const child = name === undefined ? undefined : edits.enter(frame, name);
  return child ? descend(child, rest, edits) : { frame, local: address };
}
