// Who reads a file: in the whole repository, whatever is under review, and beside what git ignores.
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { cached, unique } from "../common/collections.js";
import { childOf, parentOf } from "../common/paths.js";
import type { Configuration } from "../terraform/configuration.js";
import { isConfiguration, isVariables } from "../terraform/file-names.js";
import type { Repository } from "../terraform/repository.js";
import { readFromDisk } from "../tree/directory.js";
import type { Tree } from "../tree/tree.js";

/** Finds the directories, roots or not, that read a file or would read it if it were there. */
export function readerIndex(repository: Repository): (file: string) => string[] {
  const byInput = new Map<string, string[]>();
  const inputsOf = ({ trail, files }: Configuration): string[] =>
    unique([...trail.inputs, ...files.map(({ source }) => source.path)]);
  for (const directory of repository.reachingOut()) {
    for (const input of inputsOf(repository.configurationAt(directory)))
      cached(byInput, input, () => []).push(directory);
  }
  return (file) =>
    unique([parentOf(file), ...(byInput.get(file) ?? [])]).filter((path) => repository.directories.has(path));
}

/** The files in these directories that Terraform reads although git ignores them, by path. */
export function ignoredConfiguration(top: string, tree: Tree, directories: string[]): Map<string, string> {
  const found = new Map<string, string>();
  for (const directory of unique(directories).filter(
    (path) => tree.resolve(path).kind === "directory" && existsSync(`${top}/${path}`),
  )) {
    for (const entry of readdirSync(`${top}/${directory}`, { withFileTypes: true })) {
      const path = childOf(directory, entry.name);
      if (entry.isFile() && (isConfiguration(entry.name) || isVariables(entry.name)) && !tree.entryAt(path))
        found.set(path, readFromDisk(top, { path, kind: "file" }) ?? "");
    }
  }
  return found;
}

/** Those of some paths that lie on disk although the tree lacks them, with their texts. */
export function ignoredFiles(top: string, tree: Tree, paths: string[]): Map<string, string> {
  const present = paths.filter(
    (path) => !tree.entryAt(path) && lstatSync(`${top}/${path}`, { throwIfNoEntry: false })?.isFile(),
  );
  return new Map(present.map((path) => [path, readFromDisk(top, { path, kind: "file" }) ?? ""]));
}
