// What one lock file is to hold.
import { unique } from "../../common/collections.js";
import { code, count } from "../../common/wording.js";
import { standingEvidence } from "../../evidence/gather.js";
import type { Run } from "../../net/run.js";
import type { Policy } from "../../policy/policy.js";
import { isFullyRead } from "../../terraform/configuration.js";
import { allTerms, formatConstraint } from "../../terraform/constraint.js";
import type { LockEntry } from "../../terraform/lock.js";
import { shortName } from "../../terraform/provider-address.js";
import type { Root } from "../../terraform/repository.js";
import { applyIgnores } from "../../verdict/ignores.js";
import { Observer } from "../../verdict/observations.js";
import { Declined, orDeclined } from "../plan.js";
import type { HashSource } from "./hashes.js";
import type { WrittenEntry } from "./text.js";
import { versionToLock } from "./versions.js";

export interface EntryDraft {
  entry?: WrittenEntry;
  /** What happens to it, unless nothing does. */
  change?: string;
  cautions?: string[];
  /** Why it cannot be written, and what to do. */
  failure?: string;
}

/** The roots that one lock file serves. Nearly always there is just one. */
export type Sharers = [Root, ...Root[]];

/** One for each provider that is needed or locked. */
export async function draftEntries(
  roots: Sharers,
  source: HashSource,
  policy: Policy,
  run: Run,
): Promise<EntryDraft[]> {
  const needed = unique(roots.flatMap(({ providers }) => [...providers.keys()]));
  const results = await Promise.all(needed.map((address) => orDeclined(draftFor(address, roots, source, run))));
  return [
    ...results.map((result) => (result instanceof Declined ? { failure: result.message } : result)),
    ...unusedEntries(roots[0], needed, policy, run),
  ];
}

async function draftFor(address: string, roots: Sharers, source: HashSource, run: Run): Promise<EntryDraft> {
  const [root] = roots;
  const constraints = roots.flatMap(({ providers }) => providers.get(address)?.constraints ?? []);
  const old = formerEntry(root, address);
  const version = (await versionToLock(address, constraints, old?.version, run)).text;
  const { hashes, cautions } = await source.hashesFor(root, address, version, old);
  const entry = { address, version, constraints: formatConstraint(allTerms(constraints)), hashes };
  if (old && old.version.text !== version)
    cautions.push(`A version moves. ${code("tflockguard check --base HEAD")} shows what that does to the resources.`);
  return { entry, cautions, change: describeChange(entry, old) };
}

/** After a move to the other engine, the version is under the other registry's name. */
function formerEntry({ lock, providers }: Root, address: string): LockEntry | undefined {
  const isTwin = (other: LockEntry): boolean =>
    shortName(other.address) === shortName(address) && !providers.has(other.address);
  return lock?.entries.get(address) ?? [...(lock?.entries.values() ?? [])].find(isTwin);
}

function describeChange({ address, version, constraints, hashes }: WrittenEntry, old?: LockEntry): string | undefined {
  const name = code(shortName(address));
  if (!old) return `${name} is locked at ${version}.`;
  if (old.version.text !== version)
    return `${name} ${old.version.text} did not fit the constraint, so it is unpinned, and locked anew at ${version}.`;
  if (old.address !== address) return `${name} stays at ${version}, now as ${code(address)}.`;
  const added = unique(hashes).length - old.hashes.length;
  if (added) return `${name} ${version} gains ${count(added, "hash", "hashes")}.`;
  return constraints === old.constraints ? undefined : `${name} ${version} gets its present constraints.`;
}

/** They are dropped, unless a part that was not read may need them, or the policy says that the state does. */
function unusedEntries(root: Root, needed: string[], policy: Policy, run: Run): EntryDraft[] {
  const unused = [...(root.lock?.entries.values() ?? [])].filter(
    (entry) => !needed.some((address) => formerEntry(root, address) === entry),
  );
  if (!unused.length) return [];
  const seen = new Observer(policy, { standards: policy, evidence: standingEvidence(policy), now: run.now }).state(
    root,
  );
  applyIgnores(seen, policy.ignore, run.now);
  // A comment would not do, since the next text of the lock has none.
  const wanted = seen.filter(
    ({ rule, reason }) => rule === "lock-entry-unused" && policy.ignore.some((entry) => entry.reason === reason),
  );
  return unused.map(({ address, version: { text: version }, constraints, hashes }) =>
    !isFullyRead(root) || wanted.some(({ hit }) => hit.provider === address)
      ? { entry: { address, version, constraints, hashes } }
      : {
          change: `${code(address)} ${version} is dropped, since nothing requires it. That unpins it, should the state still use it.`,
        },
  );
}
