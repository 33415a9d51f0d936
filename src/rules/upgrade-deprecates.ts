import { isRemote } from "../terraform/remote-call.js";
import { code } from "../common/wording.js";
import type { ChangeRule } from "./rule.js";
import { run } from "./support/commands.js";
import { impactsOf } from "./support/impacts.js";

export const upgradeDeprecates: ChangeRule = (diff, context) =>
  impactsOf(diff, context)
    .filter(({ effect }) => effect.kind === "deprecated")
    .map(({ address, name, target, from, caveat, hit, at }) => ({
      ...hit,
      severity: "notice",
      title: `${name} becomes deprecated`,
      problem: `${code(address)} uses ${name}, which is current in ${from} and deprecated in ${target}. It still works.${caveat}`,
      remedy: isRemote(at)
        ? "Move to a later version of the module before the provider's next major."
        : `Move to its successor before the next major version. After the upgrade, ${run(diff.head, "validate")} names it.`,
    }));
