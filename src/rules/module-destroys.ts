import { code, count } from "../common/wording.js";
import type { LostResource } from "../impact/modules/types.js";
import { choicePosition } from "../terraform/remote-call.js";
import { ANY_KEY } from "../terraform/repeats.js";
import type { ChangeRule } from "./rule.js";
import { movedModules } from "./support/modules.js";

export const moduleDestroys: ChangeRule = (diff, context) =>
  movedModules(diff, context).flatMap(({ call, report, target }) =>
    report.lost.map((lost) => {
      const { address, instances, isCertain } = lost;
      const what =
        instances.length > 1
          ? `${count(instances.length, "instance")} of ${code(address)}`
          : code(instances[0]?.replaceAll(ANY_KEY, "") ?? address);
      return {
        at: choicePosition(call),
        subject: address,
        address,
        call,
        title: `${code(address)} ${isCertain ? "will" : "may"} be destroyed`,
        problem: `${target} has no successor for ${what}, and no ${code("moved")} block leads from there${isCertain ? "" : ". Whether the call creates it today depends on a value that is not known here"}.`,
        remedy: remedyFor(lost),
      };
    }),
  );

function remedyFor({ address, instances: [first = "", ...more], heirs }: LostResource): string {
  const [heir] = heirs;
  if (!heir)
    return `If it must stay, take it out of the state first, with ${code(`removed { from = ${address} }`)} and ${code("destroy = false")} in its ${code("lifecycle")}. Review a plan.`;
  const block = code(`moved { from = ${first.replaceAll(ANY_KEY, "")} to = ${heir.replaceAll(ANY_KEY, "")} }`);
  if (!more.length && heirs.length === 1)
    return `If ${code(heir)} is the same object, keep it with ${block} in the root, each argument on a line of its own.`;
  return `To keep it, give each instance a block in the root such as ${block}, each argument on a line of its own. A plan shows which of the ${heirs.length} new instances is which.`;
}
