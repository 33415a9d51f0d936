import { globMatcher } from "../common/globs.js";
import { UserError } from "../common/errors.js";
import { isWithin } from "../common/paths.js";
import type { Options } from "../common/options.js";
import { listOf } from "../common/wording.js";
import { unique } from "../common/collections.js";
import { layoutOf } from "../policy/layout.js";
import { loadPolicy } from "../policy/load.js";
import { isFullyRead } from "../terraform/configuration.js";
import { namesOf, shortName } from "../terraform/provider-address.js";
import { Repository } from "../terraform/repository.js";
import { commitSource } from "../tree/commit.js";
import { configPath, locate } from "../tree/open.js";
import { commitOf, isShallow } from "../tree/refs.js";
import { Tree } from "../tree/tree.js";
import { listCommits } from "./commits.js";
import { Snapshot } from "./snapshot.js";
import { type ProviderHistory, timelines } from "./timeline.js";
import { walk } from "./walk.js";

interface HistoryRequest extends Pick<Options, "config" | "roots" | "engine"> {
  directory: string;
  /** The commit to end at. */
  head?: string;
  /** A date or a commit. */
  since?: string;
  /** Globs of `type`, `namespace/type` or whole addresses. */
  providers?: string[];
}

export interface RootHistory {
  path: string;
  /** It has no lock and a part that cannot be read, such as a remote module, which may need or bound providers. */
  incomplete: boolean;
  providers: ProviderHistory[];
}

export interface History {
  head: string;
  since: string | null;
  /** The search ran into the edge of a shallow clone, where every period seems to begin. */
  truncated: boolean;
  roots: RootHistory[];
}

/** The provider versions of each root that the head has, from git alone. */
export async function readHistory(request: HistoryRequest): Promise<History> {
  const place = await locate(request.directory);
  const { top, scope } = place;
  if (!place.inGit) throw new UserError(`history reads git's log, and ${request.directory} is not tracked in git.`);
  const sha = await commitOf(top, request.head ?? "HEAD");
  const [steps, source] = await Promise.all([listCommits(top, sha, request.since), commitSource(top, sha)]);
  // A submodule's past is not in this repository, so it stays unread throughout.
  const mounts = source.entries.filter(({ kind }) => kind === "submodule");
  const entries = source.entries.filter(({ path }) => !mounts.some((mount) => path.startsWith(`${mount.path}/`)));
  const head = await Tree.open({ ...source, entries });
  const { policy } = await loadPolicy(
    { head, scope },
    request.config && configPath(request.config, { ...place, head }),
  );
  const layout = layoutOf(policy, request);
  const repository = await Repository.open(head, layout);
  const roots = [...repository.directories]
    .filter((path) => isWithin(path, scope))
    .flatMap((path) => repository.rootAt(path) ?? []);
  if (!roots.length) {
    throw new UserError(
      `No committed root was found in ${request.directory}. Name a directory that holds one, or use --root.`,
    );
  }

  const moments = await walk(top, steps, new Snapshot(top, entries, layout), roots);
  const all = roots.map((root, index): RootHistory => ({
    path: root.path,
    incomplete: !root.lock && !isFullyRead(root),
    providers: timelines(moments[index] ?? []),
  }));
  const edge = steps.find(({ parent }) => !parent)?.sha;
  const reachesEdge = moments.some(([first]) => edge !== undefined && first?.from?.sha === edge);
  return {
    head: sha,
    since: request.since ?? null,
    truncated: reachesEdge && (await isShallow(top)),
    roots: request.providers ? onlyProviders(all, request.providers) : all,
  };
}

function onlyProviders(roots: RootHistory[], globs: string[]): RootHistory[] {
  const matches = (wanted: string[]) => {
    const test = globMatcher(wanted.map((glob) => shortName(glob.toLowerCase())));
    return ({ address }: ProviderHistory): boolean => namesOf(address).some(test);
  };
  const providers = roots.flatMap((root) => root.providers);
  // A misspelt name must not read as "nothing changed".
  const unmatched = globs.find((glob) => !providers.some(matches([glob])));
  if (unmatched !== undefined) {
    const names = unique(providers.map(({ address }) => shortName(address))).sort();
    throw new UserError(
      `--provider ${unmatched} matches no provider of these roots. They have ${listOf(names, 10) || "none"}.`,
    );
  }
  return roots
    .map((root) => ({ ...root, providers: root.providers.filter(matches(globs)) }))
    .filter((root) => root.providers.length || root.incomplete);
}
