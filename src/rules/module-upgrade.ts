import type { ModuleState } from "../changes/modules.js";
import { code, shorten } from "../common/wording.js";
import type { ChangeRule } from "./rule.js";
import { run } from "./support/commands.js";

export const moduleUpgrade: ChangeRule = ({ head, modules }) =>
  modules.map(({ kind, before, after }) => {
    const { address, source, sourceAt, version } = after.call;
    const isSameSource = before.call.source.id === source.id;
    const show = ({ call, written }: ModuleState): string =>
      code(shorten(isSameSource ? written || "latest" : `${call.source.id} ${written}`.trim(), 200));
    const sentence = `${code(address)} moves from ${show(before)} to ${show(after)}`;
    return {
      at: kind === "source" ? sourceAt : (version?.at ?? sourceAt),
      // The call's own name, which is the same for every root that reaches it.
      subject: address.split(".").slice(-2).join("."),
      address,
      severity: kind === "major" ? "warning" : "notice",
      title: sentence,
      problem: `${sentence}.${kind === "major" ? " This is a major version." : ""} Remote modules are not read, so what this changes was not checked.`,
      remedy: `Read the changelog of ${code(source.id)}, and review ${run(head, "plan")}.`,
    };
  });
