import { type ProviderState, versionPositions } from "../../changes/providers.js";
import { code } from "../../common/wording.js";
import type { Lock } from "../../terraform/lock.js";
import { shortName } from "../../terraform/provider-address.js";
import type { Root } from "../../terraform/repository.js";
import type { Hit } from "../rule.js";

export function nameOfProvider(address: string): string {
  return code(shortName(address));
}

/** The subject leaves out the public registry, so that a move to the other engine makes no old finding new. */
export function aboutProvider(address: string): Pick<Hit, "subject" | "provider"> {
  return { subject: shortName(address), provider: address };
}

/** Points at where a root chooses a provider's version. */
export function atVersion(state: ProviderState): Pick<Hit, "at" | "alsoAt" | "subject" | "provider"> {
  const [at, ...alsoAt] = versionPositions(state);
  if (!at) throw new Error(`${state.address} is neither required nor locked`);
  return { at, alsoAt, ...aboutProvider(state.address) };
}

/** The lock, unless `init` would refuse it. Until that is mended, its entries mean nothing. */
export function usableLock({ lock }: Root): Lock | undefined {
  return lock?.problems.length ? undefined : lock;
}

/** It needs providers, could have a lock, and has none. */
export function lacksLock(root: Root): boolean {
  return root.providers.size > 0 && !root.lock && !root.hasUnreadLock && root.unit?.keepsLock !== false;
}
