// What a root said about each provider, and for how long.
import { byText, unique } from "../common/collections.js";
import type { Configuration } from "../terraform/configuration.js";
import { formatConstraint } from "../terraform/constraint.js";
import { shortName } from "../terraform/provider-address.js";
import { pinOf } from "../terraform/range.js";
import { type Move, moveBetween, parseVersion } from "../terraform/version.js";
import type { Commit } from "./commits.js";

export interface RootChoice {
  /** `unpinned`: each `init` took the newest version that `constraints` allowed, which git cannot know. */
  status: "locked" | "pinned" | "unpinned" | "absent" | "unreadable";
  version: string | null;
  /** For an unpinned provider: "" if nothing bounded it. */
  constraints: string | null;
}

export interface Period extends RootChoice {
  /** Null if it was already in force where the search began. */
  from: Commit | null;
  /** The commit that ended it; null if it is still in force. */
  until: Commit | null;
  /** How the version compares with the last one known. */
  change: Move | null;
  /** The root's directory at the start of the period. */
  path: string;
}

export interface ProviderHistory {
  address: string;
  /** Oldest first. */
  periods: Period[];
}

/** A root at one commit. */
export interface State {
  path: string;
  /** By short name, since a move between the two public registries selects no other version. */
  providers: Map<string, RootChoice & { address: string }>;
  isBroken: boolean;
}

/** A state and the commit that brought it about. */
export interface Moment {
  from: Commit | null;
  state: State;
}

const nothing = (status: "absent" | "unreadable"): RootChoice => ({ status, version: null, constraints: null });

export function stateOf({ path, providers, lock, files }: Configuration): State {
  const isBroken = files.some(({ fault }) => fault) || Boolean(lock?.problems.length);
  const selections: State["providers"] = new Map();
  for (const { address, terms, isKnown } of providers.values()) {
    const pin = pinOf(terms)?.text;
    const selection: RootChoice = pin
      ? { status: "pinned", version: pin, constraints: null }
      : { status: "unpinned", version: null, constraints: formatConstraint(terms) };
    selections.set(shortName(address), {
      address,
      ...(pin || (isKnown && !isBroken) ? selection : nothing("unreadable")),
    });
  }
  // Entries that nothing local requires count too: a remote module may.
  for (const { address, version } of lock?.problems.length ? [] : (lock?.entries.values() ?? [])) {
    const name = shortName(address);
    if (selections.get(name)?.status === "locked" && !providers.has(address)) continue;
    selections.set(name, { address, status: "locked", version: version.text, constraints: null });
  }
  return { path, providers: selections, isBroken };
}

export function sameState(a: State, b: State): boolean {
  if (a.isBroken !== b.isBroken || a.path !== b.path || a.providers.size !== b.providers.size) return false;
  return [...a.providers].every(([name, selection]) => {
    const other = b.providers.get(name);
    return selection.address === other?.address && sameSelection(selection, other);
  });
}

/** `moments` are oldest first. */
export function timelines(moments: Moment[]): ProviderHistory[] {
  const names = unique(moments.flatMap(({ state }) => [...state.providers.keys()])).sort(byText);
  return names.map((name) => {
    const history: ProviderHistory = { address: name, periods: [] };
    for (const { from, state } of moments) {
      const last = history.periods.at(-1);
      const found = state.providers.get(name);
      if (!found && (!last || last.status === "absent")) continue;
      history.address = found?.address ?? history.address;
      const { status, version, constraints } = found ?? nothing(state.isBroken ? "unreadable" : "absent");
      if (sameSelection({ status, version, constraints }, last)) continue;
      const [before, now] = [history.periods.findLast((period) => period.version)?.version, version].map((text) =>
        text ? parseVersion(text) : undefined,
      );
      const change = (before && now && moveBetween(before, now)) ?? null;
      if (last) last.until = from;
      history.periods.push({ status, version, constraints, from, until: null, change, path: state.path });
    }
    return history;
  });
}

function sameSelection(a: RootChoice, b: RootChoice | undefined): boolean {
  return a.status === b?.status && a.version === b.version && a.constraints === b.constraints;
}
