import { code } from "../common/wording.js";
import type { ChangeRule } from "./rule.js";
import { atVersion, nameOfProvider } from "./support/providers.js";
import { upgradeAdvice } from "./support/releases.js";

export const releaseWithdrawn: ChangeRule = function* ({ head, providers }, { evidence }) {
  for (const change of providers) {
    const { address, after } = change;
    const { version, unlisted } = evidence.releases.get(change) ?? {};
    if (!after || !version || !unlisted) continue;
    const title = `${nameOfProvider(address)} ${version} is not in the registry`;
    const host = code(address.slice(0, address.indexOf("/")));
    const cause = unlisted.later ? "It was withdrawn, or never released" : "It was withdrawn, or is not published yet";
    const instead = unlisted.later ?? unlisted.earlier;
    yield {
      ...atVersion(after),
      title,
      problem: `${host} lists ${nameOfProvider(address)}, but not ${version}, so ${code("init")} cannot install it. ${cause}.`,
      remedy: instead ? upgradeAdvice(head, address, version, instead) : "Choose a version that the registry lists.",
    };
  }
};
