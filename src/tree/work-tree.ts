import { existsSync, lstatSync } from "node:fs";
import { BlobStore } from "./blobs.js";
import { readFromDisk } from "./directory.js";
import { askGit, git, records } from "./git.js";
import { type Entry, type FileSource, kindOfMode } from "./source.js";
import { SUBMODULE_ENV, withSubmodules } from "./submodules.js";

const LIST = ["ls-files", "-z", "-t", "--stage", "--others", "--modified", "--exclude-standard"];

/** What `git add -A` would commit. An ignored file is left out, since nobody else will ever see it. */
export async function workTreeSource(store: BlobStore): Promise<FileSource> {
  const top = store.directory;
  const tracked: Entry[] = [];
  const sparse = new Set<Entry>();
  const edited = new Set<string>();
  const links = new Set<string>();
  // A record is "? PATH", or "TAG MODE ID STAGE\tPATH" with H for tracked and S for outside a sparse checkout.
  for (const record of records(await git(top, LIST, store))) {
    const tag = record[0];
    const tab = tag === "?" ? 1 : record.indexOf("\t");
    const path = record.slice(tab + 1);
    const kind = kindOfMode(record.slice(2, 8));
    if (tag !== "?" && kind === "symlink") links.add(path);
    if (tag === "?" || (tag !== "H" && tag !== "S" && kind !== "submodule")) {
      edited.add(path);
      continue;
    }
    const entry = { path, kind, id: record.slice(9, tab - 2) };
    tracked.push(entry);
    if (tag === "S") sparse.add(entry);
  }
  const entries = edited.size ? tracked.filter(({ path }) => !edited.has(path)) : tracked;
  let keepsLinksAsFiles: Promise<boolean> | undefined;
  for (const listed of edited) {
    const path = listed.replace(/\/$/, "");
    const kind = kindOnDisk(`${top}/${path}`, listed.endsWith("/"));
    const isLink = kind === "file" && links.has(path) && (await (keepsLinksAsFiles ??= hasNoSymlinks(store)));
    if (kind) entries.push({ path, kind: isLink ? "symlink" : kind });
  }
  const source: FileSource = {
    entries,
    prefetch: (wanted) => store.load(wanted.filter((entry) => sparse.has(entry)).map(({ id = "" }) => id)),
    read: (entry) => (sparse.has(entry) ? store.text(entry.id ?? "", entry.path) : readTracked(top, entry)),
  };
  return withSubmodules(source, async ({ path }) =>
    existsSync(`${top}/${path}/.git`) ? workTreeSource(new BlobStore(`${top}/${path}`, SUBMODULE_ENV)) : undefined,
  );
}

/** Git then checks a symlink out as a file that holds its target, and takes an edit of that file for a new target. */
async function hasNoSymlinks(store: BlobStore): Promise<boolean> {
  return (await askGit(store.directory, ["config", "--type=bool", "core.symlinks"], store)) === "false";
}

function readTracked(top: string, entry: Entry): string | undefined {
  const isPlain = entry.kind === "symlink" && existsOnDisk(`${top}/${entry.path}`)?.isFile();
  return readFromDisk(top, isPlain ? { ...entry, kind: "file" } : entry);
}

function kindOnDisk(file: string, isRepository: boolean): Entry["kind"] | undefined {
  if (isRepository) return "submodule";
  const stats = existsOnDisk(file);
  return stats?.isSymbolicLink() ? "symlink" : stats?.isFile() ? "file" : undefined;
}

function existsOnDisk(file: string): ReturnType<typeof lstatSync> {
  try {
    return lstatSync(file);
  } catch {
    // Deleted, perhaps with a file now standing where its directory was.
    return undefined;
  }
}
