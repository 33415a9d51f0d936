import { unique } from "../common/collections.js";
import { childOf, nameOf, parentOf } from "../common/paths.js";
import type { Entry } from "../tree/source.js";
import type { CommitEntry } from "./commits.js";
import type { Snapshot } from "./snapshot.js";

/** The directories whose configuration a commit removes. Ask before the commit is undone. */
export function emptiedBy(changes: CommitEntry[], after: Snapshot): string[] {
  const directories = unique(changes.filter(({ before }) => before).map(({ path }) => parentOf(path)));
  return directories.filter((directory) => !after.hasConfiguration(directory));
}

/** The directory that at least half of a new root's files came from. */
export function formerPath(
  root: string,
  files: Entry[],
  candidates: string[],
  before: Snapshot,
  renames: Map<string, string>,
): string | undefined {
  const scored = candidates.map((directory) => {
    const ids = new Map(before.filesIn(directory).map(({ path, id }) => [path, id]));
    // Git pairs identical files at random, and sibling environments are full of them, so content counts for more.
    const same = files.filter(({ path, id }) => ids.get(childOf(directory, nameOf(path))) === id);
    const moved = files.filter((file) => same.includes(file) || ids.has(renames.get(file.path) ?? ""));
    const shared = directory.split("/").filter((segment) => root.split("/").includes(segment)).length;
    return { directory, same: same.length, moved: moved.length, shared };
  });
  return scored
    .filter(({ moved }) => 2 * moved >= files.length)
    .sort((a, b) => b.same - a.same || b.shared - a.shared || b.moved - a.moved)[0]?.directory;
}
