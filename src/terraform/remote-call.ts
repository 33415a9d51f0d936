// Calls of modules that `init` downloads, and the packages that have been fetched for them.
import type { Position } from "../hcl/source.js";
import type { Tree } from "../tree/tree.js";
import type { RemoteSource } from "./module-source.js";

export interface RemoteCall {
  /** `module.NAME`, after the names of the modules that lead to it. Terragrunt's are `terraform.source` and `unit.NAME`. */
  address: string;
  source: RemoteSource;
  sourceAt: Position;
  /** `text` is undefined where it could not be worked out. */
  version?: { at: Position; text: string | undefined };
  /** The call of the remote module that holds this one. Undefined for a call in the repository. */
  within?: RemoteCall;
  /** The package that it selects. Undefined where nobody fetched it, or that failed. */
  mount?: Mount;
  /** Why it was not read although it was asked for, and what to do. */
  failure?: string;
  /** What to do, in a few words. */
  remedyInBrief?: string;
}

/** One version of a remote package, read-only. */
export interface Mount {
  tree: Tree;
  /** The directory in it that the source names. */
  directory: string;
  /** The package's address, safe to print. */
  name: string;
  /** The registry's version, else a tag, a branch or a short commit id. */
  version: string;
  /** What the remote says a git ref is. For a commit that has a tag, `version` is that tag. */
  ref?: "tag" | "branch" | "commit";
}

/** What is known of a call's package. Loading stays synchronous: the caller fetches what is missing and loads again. */
export type Mounts = (call: RemoteCall) => Pick<RemoteCall, "mount" | "failure" | "remedyInBrief"> | undefined;

export const NO_MOUNTS: Mounts = () => undefined;

/** Files of a package go by `NAME VERSION//PATH`. No path of a repository holds two slashes in a row. */
export function packagePrefix({ name, version }: Mount): string {
  return `${name} ${version}//`;
}

export function isRemote({ source }: Pick<Position, "source">): boolean {
  return source.path.includes("//");
}

/** The call in the repository that leads to this one. */
export function outermost(call: RemoteCall): RemoteCall {
  return call.within ? outermost(call.within) : call;
}

/** The line that chooses a call's version. */
export function choicePosition({ version, sourceAt }: RemoteCall): Position {
  return version?.at ?? sourceAt;
}

/** The call was fetched, and the package has the directory that it names. */
export function isRead({ mount }: RemoteCall): boolean {
  return mount?.tree.resolve(mount.directory).kind === "directory";
}

/** The first call whose package holds a position. */
export function callHolding(
  { source }: Position,
  { remoteCalls }: { remoteCalls: RemoteCall[] },
): RemoteCall | undefined {
  return remoteCalls.find(({ mount }) => mount && source.path.startsWith(packagePrefix(mount)));
}
