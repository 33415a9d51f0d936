import { code } from "../common/wording.js";
import type { DefaultChange } from "../impact/types.js";
import type { ChangeRule } from "./rule.js";
import { howToSet, type Impacted, impactsOf, setArgument, showDefault } from "./support/impacts.js";

export const upgradeChangesDefault: ChangeRule = function* (diff, context) {
  for (const impact of impactsOf(diff, context)) {
    const { effect, address, name, caveat, hit } = impact;
    if (effect.kind !== "default" || effect.replaces === "yes" || effect.isNoLongerComputed) continue;
    // A new argument that can replace is upgrade-replaces' to weigh.
    if (effect.was === "absent" && effect.replaces !== "no") continue;
    const [what, remedy] = describe(effect, impact);
    const danger = effect.replaces === "maybe" ? " If that is not its value today, the resource is replaced." : "";
    yield {
      ...hit,
      // A default that takes over from the remote system's choice is nearly always that same choice.
      severity: effect.was !== "default" && effect.replaces === "no" ? "notice" : hit.severity,
      title: `${code(address)} gets a new default for ${name}`,
      problem: `${name} ${impact.doubt === "value" ? "may be" : "is"} unset on ${code(address)}, and ${what}.${danger}${caveat}`,
      remedy,
      fix: () =>
        effect.from === null || effect.isFormerRejected || impact.between
          ? []
          : setArgument(effect.holder, impact.path, effect.from),
    };
  }
};

function describe(
  { from, to, was, holder, isFormerRejected }: DefaultChange,
  impact: Impacted,
): [what: string, remedy: string] {
  const { path, target } = impact;
  const noInput = "The module has no input for it, so review a plan.";
  if (was === "absent") {
    const setting = howToSet(impact, holder, false);
    return [`in ${target} it is new and on by default`, setting ? `Set ${setting} if you do not want it.` : noInput];
  }
  const isSettable = howToSet(impact, holder, "") !== undefined;
  const asToday = isSettable
    ? `To keep today's behaviour, set ${code(path.at(-1) ?? "")} to the value in the state.`
    : noInput;
  if (was === "computed")
    return [`with ${target} it defaults to ${showDefault(to)}, where the remote system used to choose`, asToday];
  const what = `with ${target} its default moves from ${showDefault(from)} to ${showDefault(to)}`;
  if (isFormerRejected)
    return [what, `${target} does not accept the former value as it stands, so check in a plan what the new one does.`];
  const kept = from ?? (to === true ? false : null);
  const setting = kept === null ? undefined : howToSet(impact, holder, kept);
  return [what, setting ? `To keep today's behaviour, set ${setting}.` : asToday];
}
