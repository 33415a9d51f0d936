import { code } from "../common/wording.js";
import { formatConstraint } from "../terraform/constraint.js";
import { admits, lowest, satisfies } from "../terraform/range.js";
import type { ChangeRule, RootRule } from "./rule.js";
import { relock } from "./support/commands.js";
import { unmetByModules } from "./support/floors.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";
import { usableLock } from "./support/roots.js";

export const lockVersionMismatch: RootRule = function* (root, { standards }) {
  for (const { address, terms, constraints, isKnown } of root.providers.values()) {
    const entry = usableLock(root)?.entries.get(address);
    // Where no version would do, the fault is constraint-conflict's.
    if (!entry || admits(terms, entry.version) || !lowest(terms)) continue;
    const broken = constraints.filter((constraint) =>
      constraint.terms?.some((term) => !satisfies(term, entry.version)),
    );
    if (!broken.length && !isKnown) continue;
    const [at = entry.versionAt, ...others] = (broken.length ? broken : constraints).map(({ written }) => written);
    const cause = broken.length
      ? `outside ${code(formatConstraint(broken.flatMap((constraint) => constraint.terms ?? [])))}`
      : "a prerelease, which only an exact pin selects";
    yield {
      at,
      alsoAt: [...others, entry.versionAt],
      ...aboutProvider(address),
      title: `${nameOfProvider(address)} is locked outside its constraint`,
      problem: `${nameOfProvider(address)} is locked at ${entry.version.text}, ${cause}, so ${code("init")} fails. Keep ${entry.version.text} by making the constraint admit it, or move the lock.`,
      // `init -upgrade` would move every other provider too.
      ...relock(
        root,
        standards.platforms,
        `delete this provider's block from the lock, which leaves the others where they are, and `,
      ),
      related: [
        { at, label: "the constraint" },
        { at: entry.versionAt, label: "the locked version" },
      ],
    };
  }
};

export const lockOutgrownInPreview: ChangeRule = (diff) => unmetByModules(diff, "lock");
