import { describeChoice, type ProviderState } from "../changes/providers.js";
import { cached } from "../common/collections.js";
import { code } from "../common/wording.js";
import { attempt, RequestFailure } from "../net/failure.js";
import { RegistryClient } from "../registry/client.js";
import type { ReviewTools } from "../review.js";
import { shortName } from "../terraform/provider-address.js";
import { newestAdmitted } from "../terraform/range.js";
import { isRead } from "../terraform/remote-call.js";
import type { Root } from "../terraform/repository.js";
import { sortedVersions, type Version } from "../terraform/version.js";
import { providerDate } from "./newest.js";
import { type Dependency, type Standing, standingOn, unlisted, unplaced } from "./standing.js";

/** Says where roots stand on their providers. A reply is parsed once, however many roots ask. */
export class ProviderStandings {
  private readonly lists = new Map<string, Promise<Version[] | RequestFailure>>();
  private readonly dates = new Map<string, Promise<Date | undefined>>();

  constructor(private readonly tools: ReviewTools) {}

  async of(root: Root, state: ProviderState): Promise<Standing> {
    const { address, entry, need, terms } = state;
    const name = shortName(address);
    const dependency: Dependency = {
      root: root.path,
      subject: "provider",
      address,
      name,
      inUse: describeChoice(state),
    };
    if (root.hasUnreadLock || root.lock?.problems.length)
      return unplaced(dependency, `the lock cannot be read; ${code("tflockguard check")} says why`);
    if (!entry && !need?.isKnown) return unplaced(dependency, "its constraint cannot be worked out; commit a lock");

    const published = await this.published(address, state.version?.text);
    if (published instanceof RequestFailure) return unlisted(dependency, published);
    const version = state.version ?? newestAdmitted(terms, published);
    if (!version) return unplaced(dependency, "no release fits its constraints; correct them");
    const standing = await standingOn(
      dependency,
      {
        terms,
        inUse: { name: version.text, version },
        releases: published.map((each) => ({ name: each.text, version: each })),
        dateOf: (release) =>
          cached(this.dates, `${address} ${release.name}`, () =>
            providerDate(address, release.version, this.tools.run),
          ),
      },
      this.tools,
    );
    if (standing.state !== "current") return standing;
    if (!published.some(({ text }) => text === version.text))
      return unplaced(dependency, "the registry does not list that version; choose another");
    if (!state.version && (root.mayHideConstraints || !root.remoteCalls.every(isRead) || root.trail.problems.length))
      return unplaced(
        { ...dependency, inUse: `<= ${version.text}` },
        "a part that was not read may hold it back; commit a lock",
        version.text,
      );
    return standing;
  }

  private published(address: string, wanted?: string): Promise<Version[] | RequestFailure> {
    return cached(this.lists, `${address} ${wanted}`, async () => {
      const list = await attempt(new RegistryClient(this.tools.run).versions(address, wanted));
      return list instanceof RequestFailure ? list : sortedVersions(list.versions);
    });
  }
}
