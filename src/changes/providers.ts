import { groupBy, unique } from "../common/collections.js";
import type { ChangeKind } from "../common/result.js";
import { code } from "../common/wording.js";
import type { Position } from "../hcl/source.js";
import type { Configuration } from "../terraform/configuration.js";
import { formatConstraint } from "../terraform/constraint.js";
import type { LockEntry } from "../terraform/lock.js";
import { shortName, typeOf } from "../terraform/provider-address.js";
import type { ProviderNeed } from "../terraform/providers.js";
import { highest } from "../terraform/range.js";
import { isRead } from "../terraform/remote-call.js";
import type { Root } from "../terraform/repository.js";
import type { Move, Version } from "../terraform/version.js";
import { type Choice, choiceOf, moveOf } from "./moves.js";

/** A provider in a root: required by the configuration, held by the lock, or both. */
export interface ProviderState extends Choice {
  address: string;
  need?: ProviderNeed;
  entry?: LockEntry;
}

export interface ProviderChange {
  /** The head's address, or the base's for a provider that is gone. */
  address: string;
  kind: ChangeKind;
  before?: ProviderState;
  after?: ProviderState;
  /** Also set where the kind is `locked` or `unlocked` and the version moves with it. */
  move?: Move;
}

export function providerStates({ providers, lock }: Configuration): ProviderState[] {
  return unique([...providers.keys(), ...(lock?.entries.keys() ?? [])]).map((address) => {
    const need = providers.get(address);
    const entry = lock?.entries.get(address);
    return { address, need, entry, ...choiceOf(need?.terms ?? [], entry?.version) };
  });
}

/** Where a version is chosen: the lock's `version` line, else the constraints, else the requirement. */
export function versionPositions({ entry, need }: ProviderState): Position[] {
  if (entry) return [entry.versionAt];
  return need ? [...need.constraints.map(({ written }) => written), ...(need.constraints.length ? [] : [need.at])] : [];
}

/** The version, or the range where there is none. */
export function describeChoice({ version, terms }: Choice): string {
  return version?.text ?? (formatConstraint(terms) || "any version");
}

/** The same for a message, where a range is marked as code. */
export function quoteChoice(choice: Choice): string {
  return choice.version?.text ?? code(describeChoice(choice));
}

/** Whether another version can run. Without a lock that is the newest allowed, so a new upper bound counts too. */
export function isVersionChange({ move, before, after }: ProviderChange): boolean {
  if (move) return true;
  if (!before || !after || after.entry) return false;
  const topOf = ({ version, terms }: Choice): string =>
    version?.text ?? `${highest(terms)?.text} ${formatConstraint(terms.filter(({ operator }) => operator === "!="))}`;
  return topOf(before) !== topOf(after);
}

/** The release that a side runs, where that is known. */
export function releaseOf({ version, newest }: Choice): Version | undefined {
  return version ?? newest;
}

export function providerChanges(base: Root | undefined, head: Root | undefined): ProviderChange[] {
  // What a broken file selects is unknown. Its own finding says so, where guessed changes would mislead.
  if (head && (head.lock?.problems.length || head.hasUnreadLock)) return [];
  const isReadable = !head?.trail.problems.length && !base?.trail.problems.length;
  return pairUp(base ? providerStates(base) : [], head ? providerStates(head) : []).flatMap<ProviderChange>(
    ([before, after]) => {
      const address = (after ?? before)?.address ?? "";
      if (
        !before?.entry &&
        !after?.entry &&
        (!isReadable || before?.need?.isKnown === false || after?.need?.isKnown === false)
      )
        return [];
      if (!before || !after) {
        // Without its lock, a root with an unread module may still need what the lock held.
        const isUnlocked = before?.entry && head && !head.lock && !head.remoteCalls.every(isRead);
        return [{ address, kind: after ? "added" : isUnlocked ? "unlocked" : "removed", before, after }];
      }
      const move = moveOf(before, after);
      const kind = kindOf(before, after, move);
      return kind ? [{ address, kind, before, after, move }] : [];
    },
  );
}

function kindOf(before: ProviderState, after: ProviderState, move: Move | undefined): ChangeKind | undefined {
  if (!before.entry !== !after.entry) return after.entry ? "locked" : "unlocked";
  if (move) return move;
  if (before.address !== after.address) return "source";
  const hashes = ({ entry }: ProviderState): string => entry?.hashes.toSorted().join() ?? "";
  if (hashes(before) !== hashes(after)) return "hashes";
  return formatConstraint(before.terms) === formatConstraint(after.terms) ? undefined : "constraint";
}

/** Pairs by address, then across the public registries, then by local name, and last by type alone. */
function pairUp(before: ProviderState[], after: ProviderState[]): [ProviderState?, ProviderState?][] {
  const keys: ((state: ProviderState) => string | undefined)[] = [
    ({ address }) => address,
    ({ address }) => shortName(address),
    ({ need }) => need?.localName,
    ({ address }) => typeOf(address),
  ];
  const partners = new Map<ProviderState, ProviderState>();
  const free = new Set(before);
  for (const keyOf of keys) {
    const olds = groupBy(free, keyOf);
    for (const state of after.filter((candidate) => !partners.has(candidate))) {
      const key = keyOf(state);
      const old = key === undefined ? undefined : olds.get(key)?.find((candidate) => free.has(candidate));
      if (old && free.delete(old)) partners.set(state, old);
    }
  }
  return [
    ...after.map((state): [ProviderState?, ProviderState?] => [partners.get(state), state]),
    ...[...free].map((old): [ProviderState] => [old]),
  ];
}
