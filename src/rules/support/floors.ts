// A module upgrade that nobody has made yet is in no file, so the rules on a root as it stands cannot see what it needs.
import type { RootDiff } from "../../changes/diff.js";
import { code } from "../../common/wording.js";
import { describePosition } from "../../hcl/source.js";
import { allTerms, formatConstraint } from "../../terraform/constraint.js";
import type { ProviderConstraint } from "../../terraform/providers.js";
import { lowest, satisfies } from "../../terraform/range.js";
import { choicePosition, isRemote, outermost, type RemoteCall } from "../../terraform/remote-call.js";
import type { Root } from "../../terraform/repository.js";
import type { Hit } from "../rule.js";
import { versionOf } from "./modules.js";
import { aboutProvider, nameOfProvider } from "./providers.js";
import { usableLock } from "./roots.js";

/** The providers of which a module's new version needs what the root's other constraints, or only its lock, rule out. */
export function* unmetByModules(
  { base, head, modules, isPreview }: RootDiff,
  by: "constraint" | "lock",
): Generator<Hit> {
  if (!isPreview || !base) return;
  for (const { before, after } of modules) {
    const { call } = after;
    const [wasInside, isInside] = [insideOf(base, before.call), insideOf(head, call)];
    for (const { address, constraints } of head.providers.values()) {
      const needed = constraints.filter(isInside);
      const present = base.providers.get(address)?.constraints ?? [];
      const others = present.filter((constraint) => !wasInside(constraint));
      const locked = usableLock(base)?.entries.get(address)?.version;
      const obstacleTo = (sides: ProviderConstraint[]): typeof by | undefined => {
        if (!lowest(allTerms(sides))) return "constraint";
        return locked && !allTerms(sides).every((term) => satisfies(term, locked)) ? "lock" : undefined;
      };
      // What is wrong today is not the upgrade's doing.
      if (!needed[0] || obstacleTo([...others, ...needed]) !== by || obstacleTo(present) === by) continue;
      const { written, terms = [] } = needed.find((side) => obstacleTo([...others, side]) === by) ?? needed[0];
      const name = nameOfProvider(address);
      const title = `${code(call.address)} at ${versionOf(after)} needs ${name} ${code(formatConstraint(terms))}`;
      const held = by === "lock" ? `locked at ${locked?.text}` : `held to ${code(formatConstraint(allTerms(others)))}`;
      yield {
        ...{ at: choicePosition(call), provider: address, address: call.address, call, title },
        subject: `${call.address} ${aboutProvider(address).subject}`,
        problem: `${title} (${code(describePosition(written))}), and the root is ${held}, so ${code("init")} would fail.`,
        remedy: `Move ${name} to such a version first, or in the same pull request.`,
      };
    }
  }
}

function insideOf({ uses }: Root, call: RemoteCall): (constraint: ProviderConstraint) => boolean {
  const modules = new Set(uses.flatMap(({ remote, module }) => (remote && outermost(remote) === call ? module : [])));
  return ({ module, written }) => isRemote(written) && modules.has(module);
}
