// For a remote module that stands in the way of a provider upgrade: the lowest later version that does not.
import type { RootDiff } from "../changes/diff.js";
import { moduleState } from "../changes/modules.js";
import { type ProviderChange, releaseOf } from "../changes/providers.js";
import { cached, unique } from "../common/collections.js";
import { isBreak } from "../impact/compare.js";
import { subjectsOf } from "../impact/subjects.js";
import { judgeUpgrade } from "../impact/upgrade.js";
import type { Mounter } from "../modules/mounter.js";
import { attempt, RequestFailure } from "../net/failure.js";
import { laterReleases, versionInRef } from "../terraform/module-source.js";
import { admits, highest } from "../terraform/range.js";
import { isRead, outermost, type RemoteCall } from "../terraform/remote-call.js";
import type { Repository, Root } from "../terraform/repository.js";
import { compareVersions, type Version } from "../terraform/version.js";
import type { ExaminedUpgrade } from "./upgrades.js";

/** Each search fetches about six more versions of a module. */
const MAX_SEARCHES = 10;

/** A version or tag; null where no later one works. A call that could not be searched is left out. */
export type WorkingVersions = Map<RemoteCall, Map<string, string | null>>;

export async function findWorkingVersions(
  diffs: RootDiff[],
  upgrades: Map<ProviderChange, ExaminedUpgrade>,
  repository: Repository,
  mounter: Mounter,
): Promise<WorkingVersions> {
  const found: WorkingVersions = new Map();
  const searches = new Map<string, Promise<string | null | undefined>>();
  for (const diff of diffs) {
    for (const change of diff.providers) {
      const upgrade = upgrades.get(change) ?? {};
      const target = change.after && releaseOf(change.after);
      for (const call of target ? obstacles(diff.head, change, upgrade, target) : []) {
        const key = `${call.source.text} ${call.mount?.version} ${change.address} ${target?.text}`;
        if (!target || (searches.size >= MAX_SEARCHES && !searches.has(key))) continue;
        const version = await cached(searches, key, () =>
          search({ diff, change, upgrade, target, call, repository, mounter }),
        );
        if (version !== undefined)
          cached(found, call, () => new Map<string, string | null>()).set(change.address, version);
      }
    }
  }
  return found;
}

/** The calls in the repository whose modules the target rejects, or whose constraints end below it. */
function obstacles(
  root: Root,
  { address }: ProviderChange,
  { report }: ExaminedUpgrade,
  target: Version,
): RemoteCall[] {
  const broken = report?.impacts.filter((impact) => isBreak(impact) && !impact.doubt).map(({ use }) => use) ?? [];
  const capping =
    root.providers
      .get(address)
      ?.constraints.filter(({ terms = [] }) => compareVersions(highest(terms) ?? target, target) < 0) ?? [];
  const holders = root.uses.filter(({ module }) => capping.some((constraint) => constraint.module === module));
  return unique([...broken, ...holders].flatMap(({ remote }) => (remote ? outermost(remote) : [])));
}

interface Search {
  diff: RootDiff;
  change: ProviderChange;
  upgrade: ExaminedUpgrade;
  target: Version;
  call: RemoteCall;
  repository: Repository;
  mounter: Mounter;
}

/** By halves: a module that has been mended for a provider version stays so, until it needs a later one. */
async function search({
  diff,
  change,
  upgrade,
  target,
  call,
  repository,
  mounter,
}: Search): Promise<string | null | undefined> {
  // Only running the binaries again could show that a value which they refused is gone.
  const refused = upgrade.report?.impacts.filter(({ effect }) => effect.kind === "refused") ?? [];
  if (refused.some(({ use }) => use.remote && outermost(use.remote) === call)) return undefined;
  const current = versionInRef(call.mount?.version ?? "") ?? moduleState(call).version;
  const releases = await attempt((await mounter.library()).releases(call, diff.head.engine));
  if (!current || releases instanceof RequestFailure) return undefined;
  const later = laterReleases(releases, current, call.mount?.version ?? "");
  const inUse = new Set(subjectsOf(diff.head, change.address).map(({ key }) => key));
  let best: { name: string; root: Root } | undefined;
  for (let [low, high] = [0, later.length]; low < high;) {
    const middle = (low + high) >> 1;
    const name = later[middle]?.name ?? "";
    const root = await mounter.withVersions(repository, diff.head, new Map([[call.address, name]]));
    const tried = root.remoteCalls.find(({ address }) => address === call.address);
    if (!tried?.mount) return undefined;
    // Facts from a probe answer only for the types that were in use.
    const subjects = subjectsOf(root, change.address).filter(
      ({ key }) => !upgrade.report?.isValidated || inUse.has(key),
    );
    const report =
      upgrade.facts &&
      change.before &&
      change.after &&
      judgeUpgrade({ ...diff, head: root }, change.before, change.after, subjects, upgrade.facts);
    if (isRead(tried) && obstacles(root, change, { report }, target).includes(tried)) low = middle + 1;
    else [best, high] = [isRead(tried) ? { name, root } : best, middle];
  }
  const inside = best?.root.providers
    .get(change.address)
    ?.constraints.filter(({ written }) => written.source.path.startsWith(`${call.mount?.name} `));
  return best && inside?.every(({ terms = [] }) => admits(terms, target)) !== false ? best.name : null;
}
