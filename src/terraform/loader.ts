// Finds module directories in a tree and reads them, each once.
import { cached, perObject } from "../common/collections.js";
import { childOf, isWithin, joinPaths } from "../common/paths.js";
import type { Engine } from "../common/result.js";
import { code } from "../common/wording.js";
import { describePosition, type Position } from "../hcl/source.js";
import { isInToolDirectory } from "../tree/directory.js";
import { Gitignore } from "../tree/gitignore.js";
import type { Tree } from "../tree/tree.js";
import { isConfiguration, visibleTo } from "./file-names.js";
import type { ConfigFile } from "./config-file.js";
import { FileCache, Files } from "./files.js";
import { buildModule, type Module } from "./module.js";
import { emptyTrail, type Trail } from "./problem.js";
import { type Mount, packagePrefix } from "./remote-call.js";

export class Loader {
  readonly files: Files;
  readonly gitignore: Gitignore;
  readonly submodules: string[];
  private readonly modules = new Map<string, Module>();

  constructor(
    readonly tree: Tree,
    cache: FileCache,
    prefix = "",
  ) {
    this.files = new Files(tree, cache, prefix);
    this.gitignore = new Gitignore(tree);
    // An archive of a repository has no gitlinks, but still has .gitmodules. What git tracks as files is no submodule.
    const declared = [...(tree.text(".gitmodules") ?? "").matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]+)/gm)]
      .map(([, path = ""]) => joinPaths(path.trim()))
      .filter((path) => !tree.submodules.has(path) && !isTracked(path, tree));
    this.submodules = [...tree.submodules.keys(), ...declared];
  }

  module(directory: string, engine: Engine): Module {
    return cached(this.modules, `${engine} ${directory}`, () => {
      const trail = emptyTrail();
      return buildModule(directory, this.open(directory, engine, isConfiguration, trail), engine, trail);
    });
  }

  /** The files of one kind that an engine reads in a directory. */
  open(directory: string, engine: Engine, isWanted: (name: string) => boolean, trail: Trail): ConfigFile[] {
    if (!this.files.prefix) trail.inputs.push(`${directory}/`);
    const listing = this.tree.list(directory);
    return visibleTo(engine, this.files.names(directory, isWanted))
      .map((name) => listing.get(name))
      .map((entry) => entry && this.files.openListed(entry, trail))
      .filter((file) => file !== undefined);
  }

  /** The real directory that a module path names. Where there is none to read, the trail says why. */
  findModule(path: string, subject: string, at: Position, trail: Trail): string | undefined {
    const target = this.tree.resolve(path);
    if (this.files.prefix) {
      if (target.kind === "directory") return target.path;
      const message = `${code(subject)} (${code(describePosition(at))}) leads to no directory of its package, so it was not read. Review a plan.`;
      return void trail.gaps.push({ code: "remote-module", message });
    }
    trail.inputs.push(`${target.path}/`, ...target.links);
    const submodule = this.submodules.find((candidate) => isWithin(target.path, candidate));
    if (submodule !== undefined) trail.inputs.push(submodule);
    const isAbsent = submodule !== undefined && !this.tree.list(submodule).size && !this.tree.list(target.path).size;
    if (target.kind === "directory" && !isAbsent) return target.path;

    const what = `${code(subject)} (${code(describePosition(at))})`;
    if (target.kind === "outside") {
      trail.gaps.push({
        code: "outside-repository",
        message: `${what} lies outside the repository, so it was not read. Move it into the repository, or call it by a git address.`,
        inBrief: "a module lies outside the repository; move it in",
      });
    } else if (isAbsent) {
      const message = `${what} is in the git submodule ${code(submodule)}, which is not checked out. Check out submodules to have it read.`;
      trail.gaps.push({ code: "remote-module", message, inBrief: "a git submodule is absent; check it out" });
    } else if (this.isFetchedByATool(target.path)) {
      const message = `${what} is in ${code(target.path)}, which is kept out of git, so it was not read. Commit it, or call it by its registry or git address.`;
      trail.gaps.push({ code: "remote-module", message, inBrief: "a module is kept out of git; commit it" });
    } else {
      const problem = `The source of ${code(subject)} is ${code(target.path)}, and the repository has no such directory.`;
      trail.problems.push({ at, subject, problem, remedy: "Correct the path, or commit the module." });
    }
    return undefined;
  }

  private isFetchedByATool(directory: string): boolean {
    return isInToolDirectory(directory) || this.gitignore.patternFor(childOf(directory, "main.tf")) !== undefined;
  }
}

/** A package is parsed once, however many roots call it. */
export const loaderOf = perObject((mount: Mount) => new Loader(mount.tree, new FileCache(), packagePrefix(mount)));

function isTracked(directory: string, tree: Tree): boolean {
  for (const { id, path } of tree.entries()) if (id && isWithin(path, directory)) return true;
  return false;
}
