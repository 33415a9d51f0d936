import { code, listOf } from "../common/wording.js";
import { describePosition } from "../hcl/source.js";
import { allTerms, formatConstraint, parseConstraint, type Term } from "../terraform/constraint.js";
import { lowest } from "../terraform/range.js";
import type { ConstraintText } from "../terraform/requirement.js";
import type { Hit, RootRule } from "./rule.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";

interface Side {
  written: ConstraintText;
  terms: Term[] | undefined;
}

export const constraintConflict: RootRule = function* ({ providers, modules }) {
  for (const { address, constraints } of providers.values()) {
    yield* conflicts(constraints, nameOfProvider(address), aboutProvider(address));
  }
  const core = modules.flatMap(({ module }) => module.coreConstraints);
  const sides = core.map((written) => ({ written, terms: parseConstraint(written.text ?? "", "core") }));
  yield* conflicts(sides, code("required_version"), { subject: "required_version" });
};

function conflicts(all: Side[], name: string, about: Pick<Hit, "subject" | "provider">): Hit[] {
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
    remedy: "Change them so that they overlap. A shared module should give only a minimum.",
    related: sides.map((other) => ({ at: other.written, label: "conflicts with this" })),
  }));
}

/** The fewest constraints that cannot hold together; none if all can. */
function culprits(all: Side[]): Side[] {
  const conflict = (sides: Side[]): boolean => !lowest(allTerms(sides));
  if (!conflict(all)) return [];
  // One of each text, so that a thousand modules which agree cost no more than one.
  let needed = [...new Map(all.toReversed().map((side) => [side.written.text, side])).values()].reverse();
  for (const side of needed.toReversed()) {
    const without = needed.filter((other) => other !== side);
    if (conflict(without)) needed = without;
  }
  return needed;
}
