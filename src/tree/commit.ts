import { existsSync } from "node:fs";
import path from "node:path";
import { UserError } from "../common/errors.js";
import { BlobStore } from "./blobs.js";
import { git, records } from "./git.js";
import { type Entry, type FileSource, kindOfMode } from "./source.js";
import { SUBMODULE_ENV, withSubmodules } from "./submodules.js";
import { Tree } from "./tree.js";

export const RAW_DIFFERENCE = ["-z", "--no-renames", "--ignore-submodules=none"];

/** Each entry that differs, or undefined for one that is gone. */
type EntryChanges = Map<string, Entry | undefined>;

/** The files of a commit, read without checking it out. Pass one store for both sides of a comparison. */
export async function commitSource(
  repository: string | BlobStore,
  sha: string,
  env?: NodeJS.ProcessEnv,
): Promise<FileSource> {
  const store = typeof repository === "string" ? new BlobStore(repository, env) : repository;
  return objectSource(store, await listCommit(store, sha));
}

/** The trees of two commits. It lists only one, and makes the other from the difference. */
export async function commitTrees(store: BlobStore, head: string, base: string): Promise<[head: Tree, base: Tree]> {
  const args = ["diff-tree", "-r", ...RAW_DIFFERENCE, head, base];
  const [entries, difference] = await Promise.all([listCommit(store, head), git(store.directory, args, store)]);
  return treeAndVariant(store, entries, changesIn(difference));
}

export async function listCommit(store: BlobStore, sha: string): Promise<Entry[]> {
  const listing = await git(store.directory, ["ls-tree", "-r", "-z", "--full-tree", sha], { env: store.env });
  return records(listing).map((record): Entry => {
    const tab = record.indexOf("\t");
    const id = record.slice(record.lastIndexOf(" ", tab) + 1, tab);
    return { path: record.slice(tab + 1), kind: kindOfMode(record.slice(0, 6)), id };
  });
}

/** Reads a difference that was asked for with `RAW_DIFFERENCE`: ":MODE MODE ID ID STATUS" and a path, for each file. */
export function changesIn(difference: Buffer): EntryChanges {
  const fields = records(difference);
  const changes: EntryChanges = new Map();
  for (let index = 0; index < fields.length; index += 2) {
    const [, mode = "", , id, status] = fields[index]?.split(" ") ?? [];
    const file = fields[index + 1] ?? "";
    if (status === "U") throw new UserError(`${file} has a merge conflict. Resolve it, and stage the result.`);
    changes.set(file, status === "D" ? undefined : { path: file, kind: kindOfMode(mode), id });
  }
  return changes;
}

/** The tree of these entries, and the one that the changes make of it. */
export async function treeAndVariant(store: BlobStore, entries: Entry[], changes: EntryChanges): Promise<[Tree, Tree]> {
  const tree = await Tree.open(await objectSource(store, entries));
  const changed = [...changes.values()].filter((entry) => entry !== undefined);
  if (!tree.submodules.size && changed.every(({ kind }) => kind !== "submodule")) {
    return [tree, await tree.withEntries(changes)];
  }
  const kept = entries.filter(({ path }) => !changes.has(path));
  return [tree, await Tree.open(await objectSource(store, [...kept, ...changed]))];
}

function objectSource(store: BlobStore, entries: Entry[]): Promise<FileSource> {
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
