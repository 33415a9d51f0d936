// The changes that upgrading one provider everywhere would make.
import type { RootDiff } from "../changes/diff.js";
import { moveOf } from "../changes/moves.js";
import { type ProviderChange, type ProviderState, providerStates } from "../changes/providers.js";
import type { Survey } from "../changes/survey.js";
import { unique } from "../common/collections.js";
import { UserError } from "../common/errors.js";
import type { Gap } from "../common/result.js";
import { code, listOf } from "../common/wording.js";
import { publishedVersions } from "../evidence/published.js";
import { attempt, RequestFailure } from "../net/failure.js";
import type { ReviewInput, ReviewTools } from "../review.js";
import { namesOf, shortName } from "../terraform/provider-address.js";
import { newestAdmitted } from "../terraform/range.js";
import { isRead } from "../terraform/remote-call.js";
import type { Root } from "../terraform/repository.js";
import { checkSyntax } from "../terraform/syntax-check.js";
import { compareVersions, parseVersion, type Version } from "../terraform/version.js";

export interface Preview {
  /** `aws`, `hashicorp/aws` or a whole address. */
  provider: string;
  /** A version, or `latest`. */
  version: string;
}

/** With a base, a preview covers only the roots that the change affects. */
export function previewOf(preview: Preview): NonNullable<ReviewInput["suppose"]> {
  if (preview.version !== "latest" && !parseVersion(preview.version))
    throw new UserError(`"${preview.version}" is not a version. Give one such as 6.0.0, or "latest".`);
  const matches = ({ address }: ProviderState): boolean => namesOf(address).includes(preview.provider.toLowerCase());
  return async (found, tools): Promise<Survey> => {
    // A root without a lock may need the provider only in a remote module.
    const isTouched = (root: Root): boolean =>
      providerStates(root).some(matches) || (!root.lock && root.remoteCalls.length > 0);
    const roots = await Promise.all(
      found.diffs.map(async ({ head }) => (isTouched(head) ? tools.mounter.fetched(found.head, head) : head)),
    );
    // A root that is loaded again has lost what the survey found of its syntax.
    await checkSyntax(
      roots.filter((root, index) => root !== found.diffs[index]?.head),
      (path) => found.changed.has(path),
    );
    const addresses = requireOne(preview.provider, roots.flatMap(providerStates), matches);
    const targets = new Map(
      await Promise.all(addresses.map(async (address) => [address, await targetFor(address, preview, tools)] as const)),
    );

    const isLatest = preview.version === "latest";
    /** Above 0 for a root that is past the version, and below for one that has still to get there. */
    const lead = (state: ProviderState): number => {
      const { version, published = [] } = targets.get(state.address) ?? {};
      const runs = state.version ?? newestAdmitted(state.terms, published);
      return runs && version ? compareVersions(runs, version) : -1;
    };
    // Only a version that no root is below is meant as a downgrade.
    const isUpgrade =
      isLatest || roots.some((root) => providerStates(root).some((state) => matches(state) && lead(state) < 0));
    const current: string[] = [];
    const diffs = roots.flatMap((root): RootDiff[] => {
      const states = providerStates(root).filter(matches);
      const providers = states
        .filter((state) => !isUpgrade || lead(state) < 0)
        .flatMap((before) => supposedChange(before, targets.get(before.address)?.version) ?? []);
      if (states.length && !providers.length) current.push(root.path);
      return providers.length ? [{ head: root, base: root, providers, modules: [], isPreview: true }] : [];
    });
    const unsure = roots.filter(
      (root) => !root.lock && !root.remoteCalls.every(isRead) && !providerStates(root).some(matches),
    );
    const message = `Roots with neither a lock nor all their modules read may use ${code(preview.provider)} too, and were not previewed. Run it online, with access to those modules.`;
    const gaps: Gap[] = unsure.length
      ? [{ code: "remote-module", message, roots: unsure.map(({ path }) => path) }]
      : [];
    return {
      ...found,
      diffs,
      removed: [],
      strays: [],
      gaps,
      changed: new Set(),
      supposed: { mode: "preview", current },
    };
  };
}

/** The change that would put a provider on a version. Undefined if it is there already. */
export function supposedChange(before: ProviderState, version: Version | undefined): ProviderChange | undefined {
  if (!version || before.version?.text === version.text) return undefined;
  // The lock's hashes are those of the version that it holds now.
  const entry = before.entry && { ...before.entry, version, hashes: [] };
  const after = { ...before, version, entry, terms: [{ operator: "=" as const, version }] };
  const move = moveOf(before, after);
  return { address: before.address, kind: move ?? "constraint", before, after, move };
}

/** The provider's addresses, of which each engine's registry may have one. */
function requireOne(name: string, states: ProviderState[], matches: (state: ProviderState) => boolean): string[] {
  const addresses = unique(states.filter(matches).map(({ address }) => address));
  const found = unique(addresses.map(shortName));
  if (found.length > 1) throw new UserError(`"${name}" could be ${found.join(" or ")}. Name one of them.`);
  if (found.length) return addresses;
  const used = unique(states.map(({ address }) => shortName(address))).sort();
  throw new UserError(`No root uses ${name}.${used.length ? ` They use ${listOf(used, 12)}.` : ""}`);
}

/** `published` is known only for `latest`. */
async function targetFor(
  address: string,
  { version }: Preview,
  { run, policy }: ReviewTools,
): Promise<{ version?: Version; published?: Version[] }> {
  if (version !== "latest") return { version: parseVersion(version) };
  const { newestRelease } = await import("./newest.js");
  const published = await publishedVersions(address, run);
  const unknown = (failure?: RequestFailure): UserError => {
    const cause = failure
      ? `${failure.message} ${failure.remedy}`
      : "The registry lists no stable release that is old enough.";
    return new UserError(`The latest release of ${shortName(address)} is not known. ${cause} Or name a version.`);
  };
  if (published instanceof RequestFailure) throw unknown(published);
  const newest = await attempt(newestRelease(address, published, policy.minReleaseAgeDays, run));
  if (!newest || newest instanceof RequestFailure) throw unknown(newest);
  return { version: newest, published };
}
