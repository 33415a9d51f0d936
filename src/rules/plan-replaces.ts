import { quoteChoice } from "../changes/providers.js";
import { code, listOf } from "../common/wording.js";
import type { ChangeRule } from "./rule.js";
import { nameOfProvider } from "./support/providers.js";

export const planReplaces: ChangeRule = function* ({ head }, { evidence }) {
  for (const { loss, change, at, local } of evidence.replacements.get(head) ?? []) {
    const { address, action, instances } = loss;
    const names = listOf(loss.arguments.map(code));
    const resource = instances > 1 ? `${instances} instances of ${code(address)}` : code(address);
    const target = change.after ? quoteChoice(change.after) : "";
    yield {
      at,
      subject: local,
      provider: change.address,
      address,
      argument: loss.arguments[0],
      title: `${code(address)} will be ${action === "replace" ? "replaced" : "destroyed"}`,
      problem: `The plan ${action}s ${resource}${names && ` because of ${names}`}. Its configuration did not change, so the move of ${nameOfProvider(change.address)} to ${target} is the likely cause.`,
      remedy: names
        ? `Set ${names} to what the plan shows as the old value, or add ${code(`ignore_changes = [${loss.arguments.join(", ").replaceAll(".", "[0].")}]`)} to its ${code("lifecycle")} block. Then plan again.`
        : "Plan again with the old version of the provider. If that keeps the resource, hold the upgrade back.",
    };
  }
};
