import { nameOf, parentOf } from "../common/paths.js";
import { isConfiguration, isReadable, isTest, isVariables, LOCK_FILE } from "../terraform/file-names.js";
import type { Entry } from "../tree/source.js";
import type { Tree } from "../tree/tree.js";

/** The paths whose content differs. */
export async function changedPaths(base: Tree, head: Tree): Promise<Set<string>> {
  const changed = new Set<string>();
  const edited: [before: Entry, after: Entry][] = [];
  for (const directory of new Set([...head.directories(), ...base.directories()])) {
    const [olds, news] = [base.list(directory), head.list(directory)];
    if (olds === news) continue;
    for (const [name, { path }] of olds) if (!news.has(name)) changed.add(path);
    for (const [name, after] of news) {
      const before = olds.get(name);
      if (before?.kind === "file" && after.kind === "file" && !after.id && isReadable(name))
        edited.push([before, after]);
      else if (before?.kind !== after.kind || !after.id || before.id !== after.id) changed.add(after.path);
    }
  }
  for (const path of [...base.submodules.keys(), ...head.submodules.keys()]) {
    if (base.entryAt(path)?.id !== head.entryAt(path)?.id) changed.add(path);
  }
  // An edit in the work tree may have put the base's content back.
  await base.load(edited.map(([{ path }]) => path));
  for (const [before, after] of edited) {
    const old = base.read(before);
    if (old === undefined || old !== head.read(after)) changed.add(after.path);
  }
  return changed;
}

/** The changed paths and the directory listings that they change, in the form of a trail's inputs. */
export function changedInputs(paths: Set<string>): Set<string> {
  const listed = [...paths].filter((path) => [isConfiguration, isTest, isVariables].some((is) => is(nameOf(path))));
  return new Set([...paths, ...listed.map((path) => `${parentOf(path)}/`)]);
}

/** A file that a root reads only if `file`, `templatefile` or one of Terragrunt's readers opens it. */
export function isDataFile(path: string): boolean {
  const name = nameOf(path);
  return !isConfiguration(name) && name !== LOCK_FILE;
}
