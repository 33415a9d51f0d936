import { code, listOf } from "../common/wording.js";
import { describePosition } from "../hcl/source.js";
import type { ChangeRule } from "./rule.js";
import { movedModules } from "./support/modules.js";

export const moduleChangesDefault: ChangeRule = (diff, context) =>
  movedModules(diff, context).flatMap(({ call, report, target }) =>
    report.defaults.map(({ input, from, to, former, inside, reaches }) => {
      const places = reaches.map(({ address, argument }) =>
        argument ? code(`${address}.${argument}`) : `the instances of ${code(address)}`,
      );
      // Two large tables may differ only past the part that is shown.
      const move = from === to ? "" : ` from ${code(from)} to ${code(to)}`;
      return {
        at: call.sourceAt,
        subject: `${call.address} ${input}`,
        address: call.address,
        argument: input,
        call,
        title: `${code(call.address)} gets a new default for ${code(input)}`,
        problem: `${target} changes a default of ${code(input)}${move} (${code(describePosition(inside))}), which ${reaches.some(({ isCertain }) => isCertain) ? "changes" : "may change"} ${listOf(places)}.`,
        remedy: former
          ? `To keep today's behaviour, set ${code(`${input} = ${former}`)}.`
          : `To keep today's behaviour, write the former values out in ${code(input)}. Otherwise review a plan.`,
      };
    }),
  );
