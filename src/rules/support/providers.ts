import { type ProviderState, versionPositions } from "../../changes/providers.js";
import { code } from "../../common/wording.js";
import { shortName } from "../../terraform/provider-address.js";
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
