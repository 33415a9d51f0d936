import { existsSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { UserError } from "../common/errors.js";
import { BlobStore } from "./blobs.js";
import { commitSource, commitTrees } from "./commit.js";
import { directorySource } from "./directory.js";
import { askGit } from "./git.js";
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
export async function locate(directory: string): Promise<Place> {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`${directory} is not a directory. Name the repository, or a directory in it.`);
  }
  const real = realpathSync(directory);
  let top = real;
  while (!existsSync(path.join(top, ".git")) && top !== path.dirname(top)) top = path.dirname(top);
  const scope = path.relative(top, real).replaceAll(path.sep, "/") || ".";
  // Git lists nothing in a directory that it ignores, and an empty review would pass.
  const inGit =
    existsSync(path.join(top, ".git")) && (scope === "." || !(await askGit(top, ["check-ignore", "--", scope])));
  return inGit ? { top, scope, inGit } : { top: real, scope: ".", inGit };
}

/** The work tree or `head`, and with `base` the merge base of the two. */
export async function openTrees(directory: string, refs: { base?: string; head?: string }): Promise<OpenedTrees> {
  const place = await locate(directory);
  if (refs.head !== undefined && refs.base === undefined) throw new UserError("--head needs --base. Give both.");
  if (!place.inGit) {
    if (refs.base === undefined) return { ...place, head: await Tree.open(directorySource(place.top)) };
    throw new UserError(`--base ${refs.base} needs a git repository, and ${directory} is not tracked in one.`);
  }
  const store = new BlobStore(place.top);
  if (refs.base === undefined) return { ...place, head: await Tree.open(await workTreeSource(store)) };

  const [baseRef, headRef] = [refs.base, refs.head ?? "HEAD"];
  const mergeBase = await askGit(place.top, ["merge-base", "--end-of-options", baseRef, headRef]);
  if (!mergeBase) {
    // The likelier cause is a ref that does not exist, which this names.
    for (const ref of [baseRef, headRef]) await commitOf(place.top, ref);
    throw new UserError(
      `${baseRef} and ${headRef} have no commit in common. In a shallow clone, run "git fetch --unshallow".`,
    );
  }
  const [head, base] =
    refs.head === undefined
      ? [await Tree.open(await workTreeSource(store)), await Tree.open(await commitSource(store, mergeBase))]
      : await commitTrees(store, await commitOf(place.top, headRef), mergeBase);
  return { ...place, head, base };
}

export async function commitOf(top: string, ref: string): Promise<string> {
  const sha = await askGit(top, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
  if (sha) return sha;
  throw new UserError(`git knows no commit "${ref}". Check the spelling, or run "git fetch" first.`);
}

/** A file named on the command line: by its repository path if either side has it, so that the base's copy is read. */
export function configPath(file: string, { top, head, base }: OpenedTrees): string {
  const directory = path.resolve(path.dirname(file));
  const absolute = path.join(existsSync(directory) ? realpathSync(directory) : directory, path.basename(file));
  const relative = path.relative(top, absolute).replaceAll(path.sep, "/");
  return (head.entryAt(relative) ?? base?.entryAt(relative)) ? relative : absolute;
}
