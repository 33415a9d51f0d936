import { moduleChanges } from "../changes/modules.js";
import { isOwnConstraint } from "../terraform/providers.js";
import { callHolding, isRemote } from "../terraform/remote-call.js";
import { otherVersion } from "./support/remote.js";
import { code, listOf } from "../common/wording.js";
import { describePosition } from "../hcl/source.js";
import { allTerms, formatConstraint, parseConstraint, type Term } from "../terraform/constraint.js";
import { lowest, satisfies } from "../terraform/range.js";
import type { ConstraintText } from "../terraform/requirement.js";
import { unmetByModules } from "./support/floors.js";
import type { ChangeRule, Hit, RootRule } from "./rule.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";

interface ConflictSide {
  written: ConstraintText;
  terms: Term[] | undefined;
}

export const constraintConflict: RootRule = function* (root, _, base) {
  const { providers, modules } = root;
  for (const { address, constraints } of providers.values()) {
    yield* conflicts(constraints, nameOfProvider(address), aboutProvider(address));
  }
  const core = modules.flatMap(({ module }) => module.coreConstraints);
  const sides = core.map((written) => ({ written, terms: parseConstraint(written.text ?? "", "core") }));
  const hits = conflicts(sides, code("required_version"), { subject: "required_version" });
  // Where a module's upgrade brings it about, module-breaks says so.
  if (!base || !hits.some(({ at }) => isRemote(at)) || !moduleChanges(base, root).length) yield* hits;
};

/** An upgrade may move the root's own constraint, and no other. */
export const heldBackInPreview: ChangeRule = function* (diff, context) {
  const { head, providers, isPreview } = diff;
  yield* unmetByModules(diff, "constraint");
  for (const { address, after } of isPreview ? providers : []) {
    const version = after?.version;
    for (const { written, terms, module } of head.providers.get(address)?.constraints ?? []) {
      if (
        !version ||
        !terms ||
        isOwnConstraint(head, { written, module }) ||
        terms.every((term) => satisfies(term, version))
      )
        continue;
      const call = callHolding(written, head);
      yield {
        at: written,
        ...aboutProvider(address),
        title: `A module holds ${nameOfProvider(address)} back from ${version.text}`,
        problem: `The constraint ${code(formatConstraint(terms))} on ${nameOfProvider(address)} does not admit ${version.text}, so ${code("init")} would fail.`,
        remedy: call ? otherVersion(call, address, context) : "Widen it. A shared module should give only a minimum.",
      };
    }
  }
};

function conflicts(all: ConflictSide[], name: string, about: Pick<Hit, "subject" | "provider">): Hit[] {
  const sides = culprits(all);
  if (!sides.length) return [];
  const described = sides.map(
    ({ written, terms = [] }) => `${code(formatConstraint(terms))} (${code(describePosition(written))})`,
  );
  return sides.map(({ written }) => ({
    at: written,
    ...about,
    title: `The constraints on ${name} conflict`,
    problem: `No version satisfies ${listOf(described)} for ${name}, so ${code("init")} fails.`,
    remedy: sides.some((side) => isRemote(side.written))
      ? "Change the constraint in this repository so that they overlap, or choose another version of the remote module."
      : "Change them so that they overlap. A shared module should give only a minimum.",
    related: sides.map((other) => ({ at: other.written, label: "conflicts with this" })),
  }));
}

/** The fewest constraints that cannot hold together; none if all can. */
function culprits(all: ConflictSide[]): ConflictSide[] {
  const conflict = (sides: ConflictSide[]): boolean => !lowest(allTerms(sides));
  if (!conflict(all)) return [];
  // One of each text, so that a thousand modules which agree cost no more than one.
  let needed = [...new Map(all.toReversed().map((side) => [side.written.text, side])).values()].reverse();
  for (const side of needed.toReversed()) {
    const without = needed.filter((other) => other !== side);
    if (conflict(without)) needed = without;
  }
  return needed;
}
