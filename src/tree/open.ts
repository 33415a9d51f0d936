import { existsSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { UserError } from "../common/errors.js";
import { BlobStore } from "./blobs.js";
import { commitSource, commitTrees } from "./commit.js";
import { directorySource } from "./directory.js";
import { askGit } from "./git.js";
import { commitOf, mergeBaseOf } from "./refs.js";
import { stagedTrees } from "./staged.js";
import { Tree } from "./tree.js";
import { workTreeSource } from "./work-tree.js";

export interface Place {
  /** The directory on disk that report paths are relative to. */
  top: string;
  /** The part of the tree to review. */
  scope: string;
  inGit: boolean;
}

export interface OpenedTrees extends Place {
  head: Tree;
  base?: Tree;
}

/** Finds the repository that holds a directory. */
export async function locate(directory: string, envFor?: (top: string) => NodeJS.ProcessEnv): Promise<Place> {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`${directory} is not a directory. Name the repository, or a directory in it.`);
  }
  const real = realpathSync(directory);
  let top = real;
  while (!existsSync(path.join(top, ".git")) && top !== path.dirname(top)) top = path.dirname(top);
  const scope = path.relative(top, real).replaceAll(path.sep, "/") || ".";
  // Git lists nothing in a directory that it ignores, and an empty review would pass.
  const inGit =
    existsSync(path.join(top, ".git")) &&
    (scope === "." || !(await askGit(top, ["check-ignore", "--", `./${scope}`], { env: envFor?.(top) })));
  return inGit ? { top, scope, inGit } : { top: real, scope: ".", inGit };
}

/** Which two states of the repository to compare. With none, the work tree is audited. */
export interface Revisions {
  base?: string;
  head?: string;
  staged?: boolean;
}

/** The work tree or `head`, and with `base` the merge base of the two. With `staged`, the index and HEAD. */
export async function openTrees(directory: string, refs: Revisions): Promise<OpenedTrees> {
  const place = await locate(directory);
  if (refs.staged && (refs.base ?? refs.head) !== undefined) {
    throw new UserError("--staged compares the index with HEAD, so it takes neither --base nor --head.");
  }
  if (refs.head !== undefined && refs.base === undefined) throw new UserError("--head needs --base. Give both.");
  if (!place.inGit) {
    if (refs.base === undefined && !refs.staged) return { ...place, head: await Tree.open(directorySource(place.top)) };
    const flag = refs.staged ? "--staged" : `--base ${refs.base}`;
    throw new UserError(`${flag} needs a git repository, and ${directory} is not tracked in one.`);
  }
  const [head, base] = await treesOf(new BlobStore(place.top), refs);
  return { ...place, head, base };
}

async function treesOf(store: BlobStore, { base, head, staged }: Revisions): Promise<[head: Tree, base?: Tree]> {
  if (staged) return stagedTrees(store);
  if (base === undefined) return [await Tree.open(await workTreeSource(store))];
  const mergeBase = await mergeBaseOf(store.directory, base, head ?? "HEAD");
  if (head !== undefined) return commitTrees(store, await commitOf(store.directory, head), mergeBase);
  return [await Tree.open(await workTreeSource(store)), await Tree.open(await commitSource(store, mergeBase))];
}

/** A file named on the command line: by its repository path if either side has it, so that the base's copy is read. */
export function configPath(file: string, { top, head, base }: OpenedTrees): string {
  const directory = path.resolve(path.dirname(file));
  const absolute = path.join(existsSync(directory) ? realpathSync(directory) : directory, path.basename(file));
  const relative = path.relative(top, absolute).replaceAll(path.sep, "/");
  return (head.entryAt(relative) ?? base?.entryAt(relative)) ? relative : absolute;
}
