// Loads what a review covers, and works out what changes in it.
import { UserError } from "../common/errors.js";
import { globMatcher } from "../common/globs.js";
import { startJudge } from "../hcl/hcl2json.js";
import type { Configuration } from "../terraform/configuration.js";
import { type Layout, Repository, type Root } from "../terraform/repository.js";
import { checkSyntax } from "../terraform/syntax-check.js";
import type { Tree } from "../tree/tree.js";
import { changedPaths, concernsTerraform } from "./changed-paths.js";
import { diffRoot, type RootDiff } from "./diff.js";
import { type Preview, previewDiffs } from "./preview.js";
import { selectAffected, selectAll } from "./selection.js";

export interface Trees {
  head: Tree;
  base?: Tree;
  /** The directory to review, "." for all. */
  scope: string;
  /** Judge an upgrade that nobody has made yet, in place of a change. */
  preview?: Preview;
}

export interface Survey {
  diffs: RootDiff[];
  removed: Root[];
  strays: Configuration[];
  changed: Set<string>;
  base?: Repository;
  /** Left out, like `base`, where the change does not concern Terraform. */
  head?: Repository;
}

/** `namedRoots` are the globs of `--root`, each of which must match something. */
export async function survey(
  { head, base, scope, preview }: Trees,
  layout: Layout,
  namedRoots: string[],
): Promise<Survey> {
  if (!base || preview) {
    const repository = await Repository.open(head, layout);
    requireMatches(namedRoots, [repository]);
    const { pairs, strays } = selectAll(repository, scope);
    // With a base, a preview covers only the roots that the change affects.
    const affected = base && (await survey({ head, base, scope }, layout, [])).diffs.map((diff) => diff.head.path);
    const roots = pairs.map((pair) => pair.head).filter(({ path }) => affected?.includes(path) ?? true);
    await checkSyntax([...roots, ...strays], () => false);
    const diffs = preview
      ? previewDiffs(roots, preview)
      : roots.map((root) => ({ head: root, providers: [], modules: [] }));
    return { diffs, removed: [], strays: preview ? [] : strays, changed: new Set(), head: repository };
  }

  const changed = await changedPaths(base, head);
  if (!concernsTerraform(changed, [base, head])) return { diffs: [], removed: [], strays: [], changed };
  if ([...changed].some((path) => /\.(tf|tofu)$/.test(path) && head.entryAt(path))) startJudge();
  const before = await Repository.open(base, layout);
  const after = await Repository.open(head, layout, before);
  requireMatches(namedRoots, [before, after]);
  const { pairs, removed, strays } = selectAffected(before, after, changed, scope);

  const heads = [...pairs.map((pair) => pair.head), ...strays];
  await checkSyntax(heads, (path) => changed.has(path));
  // The base's version of a file matters only if the head's is broken: was it so before?
  const broken = new Set(heads.flatMap(({ trail }) => trail.problems.map(({ at }) => at.source.path)));
  const olds = strays
    .filter(({ path }) => before.directories.has(path))
    .map(({ path }) => before.configurationAt(path));
  await checkSyntax(
    [...pairs.flatMap((pair) => pair.base ?? []), ...olds],
    (path) => changed.has(path) && broken.has(path),
  );
  return { diffs: pairs.map(diffRoot), removed, strays, changed, base: before, head: after };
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
