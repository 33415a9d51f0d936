import { existsSync } from "node:fs";
import path from "node:path";
import { BlobStore } from "./blobs.js";
import { git, records } from "./git.js";
import { type Entry, type FileSource, kindOfMode } from "./source.js";
import { SUBMODULE_ENV, withSubmodules } from "./submodules.js";
import { Tree } from "./tree.js";

/** The files of a commit, read without checking it out. Pass one store for both sides of a comparison. */
export async function commitSource(
  repository: string | BlobStore,
  sha: string,
  env?: NodeJS.ProcessEnv,
): Promise<FileSource> {
  const store = typeof repository === "string" ? new BlobStore(repository, env) : repository;
  const listing = await git(store.directory, ["ls-tree", "-r", "-z", "--full-tree", sha], { env: store.env });
  const entries = records(listing).map((record): Entry => {
    const tab = record.indexOf("\t");
    const id = record.slice(record.lastIndexOf(" ", tab) + 1, tab);
    return { path: record.slice(tab + 1), kind: kindOfMode(record.slice(0, 6)), id };
  });
  const source: FileSource = {
    entries,
    prefetch: (wanted) => store.load(wanted.map(({ id = "" }) => id)),
    read: ({ id = "", path: file }) => store.text(id, file),
  };
  return withSubmodules(source, async ({ id = "", path: mount }) => {
    const checkout = path.join(store.directory, mount);
    if (!existsSync(path.join(checkout, ".git"))) return undefined;
    // A checkout that lacks this commit is as unreadable as none, and becomes the same gap.
    return commitSource(checkout, id, SUBMODULE_ENV).catch(() => undefined);
  });
}

/** The trees of two commits. Where it can, it lists only one, and makes the other from the difference. */
export async function commitTrees(store: BlobStore, head: string, base: string): Promise<[head: Tree, base: Tree]> {
  const args = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", head, base];
  const [source, difference] = await Promise.all([commitSource(store, head), git(store.directory, args, store)]);
  const tree = await Tree.open(source);
  // Each file is ":MODE MODE ID ID STATUS" and then its path.
  const fields = records(difference);
  const changes = new Map<string, Entry | undefined>();
  for (let index = 0; index < fields.length; index += 2) {
    const [, mode = "", , id, status] = fields[index]?.split(" ") ?? [];
    const file = fields[index + 1] ?? "";
    changes.set(file, status === "D" ? undefined : { path: file, kind: kindOfMode(mode), id });
  }
  const hasSubmodules = tree.submodules.size || [...changes.values()].some((entry) => entry?.kind === "submodule");
  return [tree, await (hasSubmodules ? Tree.open(await commitSource(store, base)) : tree.withEntries(changes))];
}
