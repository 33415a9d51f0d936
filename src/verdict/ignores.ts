// Marks what the policy file or a comment says to ignore. Marked findings stay in the report.
import { catalog } from "../rules/catalog.js";
import { globIndex, globMatcher } from "../common/globs.js";
import { code } from "../common/wording.js";
import { namesOf } from "../terraform/provider-address.js";
import { ignoresCovering } from "../policy/inline-ignores.js";
import type { Observation } from "./observations.js";
import type { IgnoreEntry } from "../policy/policy.js";

export function applyIgnores(observations: Observation[], entries: IgnoreEntry[], now: Date): void {
  const today = now.toISOString().slice(0, 10);
  const tests = entries.map((entry) => ({ entry, covers: coverageOf(entry) }));
  const near = globIndex(entries.map(({ path = "**" }) => path));
  for (const observation of observations) {
    const { rule, hit, root } = observation;
    const candidates = tests.length ? near([hit.at.source.path, root?.path ?? ""]) : [];
    const listed = candidates.flatMap((place) => (tests[place]?.covers(observation) ? tests[place].entry : []));
    // Nothing in an unreadable root was checked, so a comment of the change itself cannot wave it through.
    const places = catalog[rule].isUnreadable ? [] : [hit.at, ...(hit.alsoAt ?? [])];
    const inline = places.flatMap(ignoresCovering).filter(({ rules }) => rules.includes(rule));
    const inForce = listed.find(({ until = today }) => until >= today) ?? inline.find(({ reason }) => reason);
    if (inForce) Object.assign(observation, { status: "ignored", reason: inForce.reason });
    else if (listed[0]) observation.hint = `The ignore for this ended on ${listed[0].until}.`;
    else if (inline.length)
      observation.hint = `The ignore comment here has no effect until it ends in ${code("-- reason")}.`;
  }
}

function coverageOf({ rule, path, provider }: IgnoreEntry): (observation: Observation) => boolean {
  const matchesPath = globMatcher([path ?? "**"]);
  const matchesProvider = globMatcher([provider?.toLowerCase() ?? "**"]);
  return ({ rule: id, root, hit }) =>
    id === rule &&
    (matchesPath(hit.at.source.path) || (root !== undefined && matchesPath(root.path))) &&
    (!provider || (hit.provider !== undefined && namesOf(hit.provider).some(matchesProvider)));
}
