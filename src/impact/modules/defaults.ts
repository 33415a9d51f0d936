// The defaults that a module's new version changes, and the resources of this call that they reach.
import { formerAddresses } from "../../changes/moved.js";
import type { Block } from "../../hcl/syntax.js";
import { isWhollyKnown, renderValue, unknown, type Value } from "../../hcl/value.js";
import { type Instance, Instances, instancesOf } from "../../terraform/instance.js";
import { addressOf, declared } from "../../terraform/module.js";
import type { ModuleUse } from "../../terraform/module-use.js";
import { asDeclared, ModuleScope } from "../../terraform/scope.js";
import { findBlock } from "../predecessors.js";
import { finderAmong } from "./addresses.js";
import { managedBelow } from "./losses.js";
import { differences, printOf, type CallSnapshot, snapshotOf } from "./snapshot.js";
import type { CallSide, ReachedDefault } from "./types.js";

const MAX_PASTED = 200;
/** Each is tried by working the whole module out again. Instances of one call rarely differ in what is left unset. */
const MAX_TRIED = 20;

/**
 * A default reaches a resource if the new version gives that resource something else with the old default put back,
 * and also something else than the old version gave it. The second test spares a module that makes up for the change.
 */
export function reachedDefaults(before: CallSide, after: CallSide): ReachedDefault[] {
  const olds = instancesOf(before.root)
    .of(before.use)
    .filter(({ exists }) => exists !== "no");
  const all = instancesOf(after.root)
    .of(after.use)
    .filter(({ exists }) => exists !== "no");
  const distinct = [...new Map(all.map((instance) => [instance.scope, instance])).values()];
  const found = new Map<string, ReachedDefault>();
  const oldAt = finderAmong(olds);
  const oldDeclarations = declared(before.use.module, "variable");
  for (const [index, instance] of distinct.entries()) {
    const old = oldAt(instance.address) ?? (olds.length === 1 && all.length === 1 ? olds[0] : undefined);
    for (const [input, declaration] of old ? declared(after.use.module, "variable") : []) {
      const oldDeclaration = oldDeclarations.get(input);
      const moved =
        old && oldDeclaration && !found.has(input) && movedDefault(old, oldDeclaration, instance, declaration);
      if (!moved) continue;
      if (index >= MAX_TRIED) after.use.evaluation.isCapped = true;
      const reaches = index < MAX_TRIED ? reachOf(before, after, old, instance, declaration, moved.from) : [];
      if (!reaches.length) continue;
      const whole = renderValue(moved.from, MAX_PASTED);
      const isPasteable = !instance.scope.given(declaration) && isWhollyKnown(moved.from) && !whole.endsWith("…");
      const [from = "", to = ""] = [moved.from, moved.to].map((value) => renderValue(value));
      found.set(input, { input, from, to, former: isPasteable ? whole : undefined, inside: declaration, reaches });
    }
  }
  return [...found.values()];
}

/** The variable's two values, where the call gives it the same and it comes out differently. `optional()` counts too. */
function movedDefault(
  old: Instance,
  oldDeclaration: Block,
  next: Instance,
  declaration: Block,
): { from: Value; to: Value } | undefined {
  const [given, givenNow] = [old.scope.given(oldDeclaration), next.scope.given(declaration)];
  if ((given && printOf(given)) !== (givenNow && printOf(givenNow))) return undefined;
  const valueIn = ({ scope }: Instance, at: Block): Value => scope.lookUp("var", at.labels, at)?.value ?? unknown(at);
  const [was, to] = [valueIn(old, oldDeclaration), valueIn(next, declaration)];
  const converted = asDeclared(was, declaration);
  // An old value that the new type does not take cannot be put back, and the type is no default.
  if (converted.is === "mismatch" || to.is === "unknown" || printOf(converted) === printOf(to)) return undefined;
  return { from: was, to };
}

function reachOf(
  before: CallSide,
  after: CallSide,
  old: Instance,
  instance: Instance,
  declaration: Block,
  former: Value,
): ReachedDefault["reaches"] {
  const { scope } = instance;
  const restored = new ModuleScope(scope.use, (variable) =>
    variable === declaration ? former : scope.given(variable),
  );
  const [actual, supposed, original] = [instance, { ...instance, scope: restored }, old].map(
    (start) => new Instances([start]),
  );
  return managedBelow(after.use).flatMap(([use, block]) => {
    const address = use.prefix + addressOf(block);
    const shot = (instances: Instances | undefined, at: [ModuleUse, Block] | undefined): CallSnapshot =>
      snapshotOf(at && instances ? instances.ofBlock(...at) : [], at?.[1]);
    const now = shot(actual, [use, block]);
    const caused = differences(shot(supposed, [use, block]), now);
    if (!caused.size) return [];
    const formerly = formerAddresses(address, after.root)
      .map((each) => findBlock(before.root, each))
      .find(Boolean);
    const seen = differences(shot(original, formerly), now);
    return [...caused].flatMap(([argument, isCertain]) =>
      seen.has(argument) ? { address, argument: argument || undefined, isCertain } : [],
    );
  });
}
