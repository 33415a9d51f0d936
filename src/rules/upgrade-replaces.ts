import { code } from "../common/wording.js";
import type { DefaultChange } from "../impact/types.js";
import type { ChangeRule, Context, Hit } from "./rule.js";
import { howToSet, type Impacted, impactsOf, setArgument, showDefault } from "./support/impacts.js";
import { withSource } from "./support/releases.js";
import { otherVersion } from "./support/remote.js";

export const upgradeReplaces: ChangeRule = function* (diff, context) {
  for (const impact of impactsOf(diff, context)) {
    const { effect } = impact;
    if (effect.kind !== "default") continue;
    const hit = effect.replaces === "yes" ? certain(effect, impact, context) : possible(effect, impact, context);
    if (hit) yield hit;
  }
};

function certain(
  { from, to, holder, isFormerRejected }: DefaultChange,
  impact: Impacted,
  context: Context,
): Hit | undefined {
  const { address, path, name, target, between, doubt, caveat, hit, use, change } = impact;
  if (from === null) return undefined;
  const setting = isFormerRejected ? undefined : howToSet(impact, holder, from);
  const otherwise =
    use.remote && !isFormerRejected
      ? `The module has no input for it. ${otherVersion(use.remote, change.address, context)}`
      : `${target} does not accept the former value, so look in the upgrade guide, and review a plan.`;
  return {
    ...hit,
    title: `${code(address)} ${(between ?? doubt) ? "may" : "will"} be replaced`,
    problem: `${name} ${doubt === "value" ? "may be" : "is"} unset, and with ${target} its default moves from ${showDefault(from)} to ${showDefault(to)}, which destroys and recreates ${code(address)}.${caveat}`,
    remedy: setting ? `Keep it by setting ${setting}.` : otherwise,
    // Where the change may have come earlier, writing in the old default could itself cause the replacement.
    fix: () => (between || isFormerRejected ? [] : setArgument(holder, path, from)),
  };
}

function possible(
  { to, was, replaces, isNoLongerComputed }: DefaultChange,
  impact: Impacted,
  { evidence }: Context,
): Hit | undefined {
  const { address, localAddress, path, name, target, caveat, hit, change } = impact;
  const title = `${code(address)} may be replaced`;
  const remedy = `Review a plan. If it is replaced, set ${name} to the value in the state, or add it to ${code("ignore_changes")}.`;
  if (isNoLongerComputed) {
    const problem = `${name} is unset, and ${target} no longer keeps the value that the remote system chose. Changing it replaces ${code(address)}.${caveat}`;
    return { ...hit, severity: hit.severity ?? "warning", title, problem, remedy };
  }
  if (was !== "absent" || replaces === "no") return undefined;
  const mention = evidence.releases.get(change)?.mentions(localAddress.split(".")[0] ?? "", path.join("."));
  const problem = `${name} is new in ${target}, and changing it replaces ${code(address)}. The state has no value for it yet`;
  if (mention) {
    const source = mention.source === "report" ? "A user's report" : "A later changelog entry";
    return {
      ...hit,
      severity: "warning",
      title,
      problem: `${problem}. ${source} names it.${caveat}`,
      remedy: withSource(remedy, mention.url),
    };
  }
  const isEmpty = !to || (typeof to === "object" && !Object.keys(to).length);
  if (isEmpty || change.move === "major") return undefined;
  return {
    ...hit,
    severity: "notice",
    title,
    problem: `${problem}, and its default is ${showDefault(to)}. A refresh nearly always fills it in.${caveat}`,
    remedy,
  };
}
