// Loads what a review covers, and works out what changes in it.
import { UserError } from "../common/errors.js";
import { globMatcher } from "../common/globs.js";
import { isWithin } from "../common/paths.js";
import type { Gap } from "../common/result.js";
import { startJudge } from "../hcl/hcl2json.js";
import type { Configuration } from "../terraform/configuration.js";
import { FileCache } from "../terraform/files.js";
import { type Layout, Repository, type Root } from "../terraform/repository.js";
import { checkSyntax, hasSameSyntax } from "../terraform/syntax-check.js";
import type { Tree } from "../tree/tree.js";
import { changedPaths } from "./changed-paths.js";
import { diffRoot, type RootDiff, touchesVersions } from "./diff.js";
import { upgradesAmongHeirs } from "./heirs.js";
import { type RootPair, selectAffected, selectAll } from "./selection.js";
import { unreadChanges } from "./unread.js";

export interface Trees {
  head: Tree;
  base?: Tree;
  /** The directory to review, "." for all. */
  scope: string;
  /** The head's files are read just as they lie on disk, since edits will be made to them. */
  isVerbatim?: boolean;
}

export interface Survey {
  diffs: RootDiff[];
  removed: Root[];
  strays: Configuration[];
  changed: Set<string>;
  gaps: Gap[];
  base?: Repository;
  head: Repository;
  /** Set where nobody has made the changes yet. `current` are the roots that need none. */
  supposed?: { mode: "preview" | "outdated"; current: string[] };
}

/** Brings in what a root reads from outside its own files. Each gives the root again, with that mounted. */
export interface Completion {
  /** Without a request: only copies that are installed. */
  installed(repository: Repository, root: Root): Promise<Root>;
  /** Remote modules and data files. The calls at the addresses in `except` stay unread. */
  fetched(repository: Repository, root: Root, except?: Set<string>): Promise<Root>;
}

export interface SurveyPlan {
  layout: Layout;
  /** The globs of `--root`, each of which must match something. */
  namedRoots: string[];
  completion: Completion;
}

export function survey(trees: Trees, plan: SurveyPlan): Promise<Survey> {
  return trees.base ? compare(trees, trees.base, plan) : audit(trees, plan);
}

async function audit(
  { head, scope, isVerbatim }: Trees,
  { layout, namedRoots, completion }: SurveyPlan,
): Promise<Survey> {
  const repository = await Repository.open(head, layout, undefined, new FileCache(isVerbatim));
  requireMatches(namedRoots, [repository]);
  const { pairs, strays } = selectAll(repository, scope);
  const roots = await Promise.all(pairs.map((pair) => completion.installed(repository, pair.head)));
  await checkSyntax([...roots, ...strays], () => false);
  const diffs = roots.map((root) => ({ head: root, providers: [], modules: [] }));
  return { diffs, removed: [], strays, changed: new Set(), gaps: [], head: repository };
}

async function compare({ head, scope, isVerbatim }: Trees, base: Tree, plan: SurveyPlan): Promise<Survey> {
  const changed = await changedPaths(base, head);
  const before = await Repository.open(base, plan.layout);
  const after = await Repository.open(head, plan.layout, before, isVerbatim ? new FileCache(true) : undefined);
  requireMatches(plan.namedRoots, [before, after]);
  const suspects = new Set([...changed].filter((path) => !hasSameSyntax(path, base, after.loader.files)));
  if ([...suspects].some((path) => /\.(tf|tofu)$/.test(path) && head.entryAt(path))) startJudge();
  const selection = selectAffected(before, after, changed, scope);
  const { removed, strays } = selection;
  const pairs = await Promise.all(selection.pairs.map((pair) => complete(pair, before, after, plan.completion)));

  const heads = [...pairs.map((pair) => pair.head), ...strays];
  await checkSyntax(heads, (path) => suspects.has(path));
  // The base's version of a file matters only if the head's is broken: was it so before?
  const broken = new Set(heads.flatMap(({ trail }) => trail.problems.map(({ at }) => at.source.path)));
  const olds = strays
    .filter(({ path }) => before.directories.has(path))
    .map(({ path }) => before.configurationAt(path));
  await checkSyntax(
    [...pairs.flatMap((pair) => pair.base ?? []), ...olds],
    (path) => changed.has(path) && broken.has(path),
  );
  const diffs = pairs.map(diffRoot);
  const inScope = [...changed].filter((path) => isWithin(path, scope));
  const gaps = [
    ...(await unreadChanges(base, head, inScope, diffs)),
    ...upgradesAmongHeirs(removed, diffs, inScope, [before, after]),
  ];
  return { diffs, removed, strays, changed, gaps, base: before, head: after };
}

async function complete(
  pair: RootPair,
  before: Repository,
  after: Repository,
  completion: Completion,
): Promise<RootPair> {
  const how = touchesVersions(diffRoot(pair)) ? "fetched" : "installed";
  const [head, base] = await Promise.all([
    completion[how](after, pair.head),
    pair.base && completion[how](before, pair.base),
  ]);
  // Were a module read on the base alone, an outage would look like constraints that the change takes away.
  const unread = new Set(head.remoteCalls.flatMap(({ address, mount }) => (mount ? [] : address)));
  const isLopsided = base?.remoteCalls.some(({ address, mount }) => mount && unread.has(address));
  if (!pair.base || !isLopsided) return { head, base };
  return { head, base: how === "fetched" ? await completion.fetched(before, pair.base, unread) : pair.base };
}

function requireMatches(globs: string[], repositories: Repository[]): void {
  const unmatched = globs.find(
    (glob) => !repositories.some(({ directories }) => [...directories].some(globMatcher([glob]))),
  );
  if (unmatched === undefined) return;
  throw new UserError(
    `--root ${unmatched} matches no directory with configuration. Paths start at the top of the repository.`,
  );
}
