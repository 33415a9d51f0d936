import type { Edit } from "../common/result.js";
import { code } from "../common/wording.js";
import { formatConstraint } from "../terraform/constraint.js";
import { isOwnConstraint, type ProviderNeed } from "../terraform/providers.js";
import { highest, lowest, newestAdmitted, widthOf, WIDTHS } from "../terraform/range.js";
import type { Root } from "../terraform/repository.js";
import { release, type Version } from "../terraform/version.js";
import type { RootRule, Standards } from "./rule.js";
import { capAt, judgeableNeeds, severityFor, versionToKeep, widestAllowed } from "./support/constraints.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";
import { requireVersion, rewriteConstraint } from "./support/requirement-edits.js";

const SPANS = {
  unbounded: "has no upper bound",
  majors: "spans more than one major version",
  major: "admits new minor versions",
  minor: "admits new patches",
  exact: "is exact",
};

export const constraintLoose: RootRule = function* (root, context) {
  const allowed = widestAllowed(root, context.standards);
  for (const need of judgeableNeeds(root)) {
    const { address, terms, constraints } = need;
    const [first, ...others] = constraints;
    const [width, bottom] = [widthOf(terms), lowest(terms)];
    if (!first || !bottom || WIDTHS.indexOf(width) <= WIDTHS.indexOf(allowed)) continue;
    const locked = versionToKeep(root, need, context);
    const top = highest(terms);
    const newest = newestAdmitted(terms, context.evidence.published.get(address) ?? []);
    const example = locked ?? newest ?? (top && top.major > bottom.major ? release(top.major, 0, 0) : bottom);
    const setting = code(`version = "${capAt(example, allowed, isOwnConstraint(root, first) ? first.terms : [])}"`);
    const place = isOwnConstraint(root, first) ? "" : " in the root";
    const danger = root.oldCore
      ? "This Terraform has no lock file, so any run"
      : locked && root.lock
        ? code("init -upgrade")
        : "Any run";
    yield {
      at: first.written,
      alsoAt: others.map(({ written }) => written),
      ...aboutProvider(address),
      // With a cap and no minimum, init takes the same major every time.
      severity:
        width === "majors" && bottom.text === "0.0.0" && allowed === "major" ? "warning" : severityFor(root, need),
      title: `${nameOfProvider(address)} is loosely constrained`,
      problem: `The constraint ${code(formatConstraint(terms))} on ${nameOfProvider(address)} ${SPANS[width]}. ${danger} can take any version in it.`,
      remedy: locked
        ? `Set ${setting}${place}.`
        : `Narrow it${place} to the version that runs today (${code("terraform version")} shows it), as in ${setting}.`,
      fix: () => (locked ? cap(root, need, locked, allowed) : []),
    };
  }
};

/** The cap belongs in the root. A shared module does well to give only a minimum. */
function cap(
  root: Root,
  { address, constraints }: ProviderNeed,
  locked: Version,
  width: Standards["constraints"],
): Edit[] {
  const own = constraints.find((constraint) => isOwnConstraint(root, constraint));
  if (own) return rewriteConstraint(own.written, capAt(locked, width, own.terms));
  return root.oldCore ? [] : requireVersion(root.module, address, capAt(locked, width));
}
