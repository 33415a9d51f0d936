import { holdsInOrder } from "../../common/wording.js";
import { readFileSync } from "node:fs";
import { cached, perObject } from "../../common/collections.js";
import { packageFile } from "../../common/package.js";
import { shortName } from "../../terraform/provider-address.js";
import type { KnownBadEntry } from "./schema.js";

export type { KnownBadEntry } from "./schema.js";

/** A test checks this file against the schema, which spares every run the loading of zod. */
export function bundledKnownBad(): KnownBadEntry[] {
  return JSON.parse(readFileSync(packageFile("data", "known-bad-releases.json"), "utf8")) as KnownBadEntry[];
}

/** The entries about a provider, given as `host/namespace/type`. */
export function knownBadOf(entries: readonly KnownBadEntry[], address: string): KnownBadEntry[] {
  return cached(answersFor(entries), address, () =>
    entries.filter(({ provider }) => [address, shortName(address)].includes(provider.toLowerCase())),
  );
}

const answersFor = perObject<readonly KnownBadEntry[], Map<string, KnownBadEntry[]>>(() => new Map());

/** `type` has `data.` in front for a data source. */
export function affectsType(entry: Pick<KnownBadEntry, "resource-types">, type: string): boolean {
  return (entry["resource-types"] ?? []).some((pattern) => holdsInOrder(type, pattern.split("*")));
}

/** Whether two entries on one provider tell of the same fault. */
export function covers(entry: KnownBadEntry, other: KnownBadEntry): boolean {
  return entry.fixed === other.fixed && (other["resource-types"] ?? []).every((type) => affectsType(entry, type));
}
