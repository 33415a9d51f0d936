import { code } from "../common/wording.js";
import type { DefaultChange } from "../impact/types.js";
import type { ChangeRule } from "./rule.js";
import { assignment, type Impacted, impactsOf, showDefault } from "./support/impacts.js";

export const upgradeChangesDefault: ChangeRule = function* (diff, context) {
  for (const impact of impactsOf(diff, context)) {
    const { effect, address, name, caveat, hit } = impact;
    if (effect.kind !== "default" || effect.replaces === "yes") continue;
    const [what, remedy] = describe(effect, impact);
    const danger = effect.replaces === "maybe" ? " If that is not its value today, the resource is replaced." : "";
    yield {
      ...hit,
      // A default that takes over from the remote system's choice is nearly always that same choice.
      severity: effect.was !== "default" && effect.replaces === "no" ? "notice" : hit.severity,
      title: `${code(address)} gets a new default for ${name}`,
      problem: `${name} is unset on ${code(address)}, and ${what}.${danger}${caveat}`,
      remedy,
    };
  }
};

function describe({ from, to, was }: DefaultChange, { path, target }: Impacted): [what: string, remedy: string] {
  if (was === "absent")
    return [`in ${target} it is new and on by default`, `Set ${code(assignment(path, false))} if you do not want it.`];
  const asToday = `To keep today's behaviour, set ${code(path.at(-1) ?? "")} to the value in the state.`;
  if (was === "computed")
    return [`with ${target} it defaults to ${showDefault(to)}, where the remote system used to choose`, asToday];
  const kept = from ?? (to === true ? false : null);
  return [
    `with ${target} its default moves from ${showDefault(from)} to ${showDefault(to)}`,
    kept === null ? asToday : `To keep today's behaviour, set ${code(assignment(path, kept))}.`,
  ];
}
