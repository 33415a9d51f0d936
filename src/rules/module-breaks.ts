import { code, shorten } from "../common/wording.js";
import { describePosition } from "../hcl/source.js";
import type { CallFault } from "../impact/modules/types.js";
import type { ChangeRule } from "./rule.js";
import { IGNORED_BY_OVERRIDE } from "./support/impacts.js";
import { movedModules, versionOf } from "./support/modules.js";

export const moduleBreaks: ChangeRule = (diff, context) =>
  movedModules(diff, context).flatMap(({ call, before, report, target }) =>
    report.faults.map((fault) => {
      const [what, remedy] = describe(fault, versionOf(before));
      const isHarmless = fault.kind === "ignored-input";
      const isLost = fault.kind === "input" && fault.isOverridden;
      return {
        at: fault.at,
        subject: `${call.address} ${fault.kind} ${fault.name}`,
        address: call.address,
        argument: fault.name,
        call,
        severity: isHarmless ? "notice" : isLost ? "warning" : undefined,
        title:
          isHarmless || isLost
            ? `${target} ignores the input ${code(fault.name)}`
            : `${target} rejects ${code(call.address)}`,
        problem: `${target} ${what}${fault.inside ? ` (${code(describePosition(fault.inside))})` : ""}${isLost ? `. ${IGNORED_BY_OVERRIDE}` : ""}.`,
        remedy,
      };
    }),
  );

function describe(fault: CallFault, former: string): [what: string, remedy: string] {
  const name = code(fault.name);
  const guide = "The module's upgrade guide or changelog names its successor.";
  switch (fault.kind) {
    case "directory":
      return [
        `has no directory ${name}, so ${code("init")} fails`,
        `Point ${code("source")} at its successor, or stay on ${former}.`,
      ];
    case "input":
    case "ignored-input":
      return [
        `has no input ${name}${fault.kind === "input" ? "" : ", so Terragrunt passes it to no effect"}`,
        fault.successor
          ? `Rename it to ${code(fault.successor)}, if that is its successor, or remove it.`
          : `Remove it. ${guide}`,
      ];
    case "required":
      return [`requires the input ${name}${fault.isNull ? ", and does not take null for it" : ""}`, `Set ${name}.`];
    case "type":
      return [`takes another type for ${name}: ${fault.reason}`, "Rewrite the value for that type."];
    case "validation":
      return [
        `rejects the value of ${name}${fault.reason && `: "${shorten(fault.reason.trim(), 200)}"`}`,
        "Change the value.",
      ];
    case "precondition":
      return [
        `fails a precondition of ${name} with these inputs${fault.reason && `: "${shorten(fault.reason.trim(), 200)}"`}`,
        "Change the inputs that it names.",
      ];
    case "output":
      return [`has no output ${name}, which this line reads`, `Read another output, or remove the reference. ${guide}`];
    case "alias":
      return [`needs a provider configuration named ${name}`, `Pass one in ${code("providers")}.`];
    case "core":
      return [
        `needs Terraform ${code(fault.needs)}, and this root runs ${code(fault.allowed)}`,
        `Move the root to such a version first, or stay on ${former}.`,
      ];
  }
}
