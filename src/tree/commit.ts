import { existsSync } from "node:fs";
import path from "node:path";
import { BlobStore } from "./blobs.js";
import { git, records } from "./git.js";
import { type Entry, type FileSource, kindOfMode } from "./source.js";
import { SUBMODULE_ENV, withSubmodules } from "./submodules.js";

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
    read: ({ id = "", path: file }) => store.get(id, file),
  };
  return withSubmodules(source, async ({ id = "", path: mount }) => {
    const checkout = path.join(store.directory, mount);
    if (!existsSync(path.join(checkout, ".git"))) return undefined;
    // A checkout that lacks this commit is as unreadable as none, and becomes the same gap.
    return commitSource(checkout, id, SUBMODULE_ENV).catch(() => undefined);
  });
}
