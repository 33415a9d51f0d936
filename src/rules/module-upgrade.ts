import type { ModuleState } from "../changes/modules.js";
import { code, shorten } from "../common/wording.js";
import { choicePosition } from "../terraform/remote-call.js";
import type { ChangeRule } from "./rule.js";
import { run } from "./support/commands.js";
import { movedModules } from "./support/modules.js";

const COMPARED = {
  full: "Its inputs, outputs, resources and requirements were compared.",
  partial: "It was read only in part, so what this changes was not checked in full.",
  none: "It was not read, so what this changes was not checked.",
};

export const moduleUpgrade: ChangeRule = (diff, context) =>
  movedModules(diff, context).map(({ kind, before, after, call, report }) => {
    const { address, source, sourceAt } = call;
    const isSameSource = before.call.source.id === source.id;
    const show = (state: ModuleState): string =>
      code(shorten(isSameSource ? state.shown || "latest" : `${state.call.source.id} ${state.shown}`.trim(), 200));
    const sentence = `${code(address)} moves from ${show(before)} to ${show(after)}`;
    return {
      at: kind === "source" ? sourceAt : choicePosition(call),
      // The call's own name, which is the same for every root that reaches it.
      subject: address.split(".").slice(-2).join("."),
      address,
      call,
      severity: kind === "major" ? "warning" : "notice",
      title: sentence,
      problem: `${sentence}.${kind === "major" ? " This is a major version." : ""} ${report.faults[0]?.kind === "directory" ? "Its directory is gone." : COMPARED[report.coverage]}`,
      remedy: `Read the changelog of ${code(source.id)}, and review ${run(diff.head, "plan")}.`,
    };
  });
