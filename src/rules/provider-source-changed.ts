import { code } from "../common/wording.js";
import { predatesSources } from "../terraform/core.js";
import { shortName } from "../terraform/provider-address.js";
import type { ChangeRule } from "./rule.js";
import { run } from "./support/commands.js";
import { aboutProvider, atVersion, nameOfProvider } from "./support/providers.js";

export const providerSourceChanged: ChangeRule = function* ({ base, head, providers }) {
  for (const { address, before, after } of providers) {
    if (!before || !after || shortName(before.address) === shortName(address)) continue;
    const entries = head.modules.flatMap(({ module }) => [...module.requirements.values()]);
    const sourceAt = entries.find((entry) => entry.address === address && entry.sourceAt)?.sourceAt;
    // Before 0.13 a provider had no address, so naming its source for the first time changes nothing.
    if (base && predatesSources(base)) continue;
    yield {
      at: sourceAt ?? after.need?.at ?? atVersion(after).at,
      ...aboutProvider(address),
      title: `${nameOfProvider(before.address)} becomes ${nameOfProvider(address)}`,
      problem: `This provider was ${code(before.address)} and is now ${code(address)}. Another publisher's binary will run with your credentials, and the state still names the old one.`,
      remedy: `Check the spelling and the publisher. If it is right, run ${run(head, "state", "replace-provider", before.address, address)}.`,
    };
  }
};
