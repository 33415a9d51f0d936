import { nameOf, parentOf } from "../common/paths.js";
import { isConfiguration, isReadable, isTest, isVariables } from "../terraform/file-names.js";
import type { Entry } from "../tree/source.js";
import type { Tree } from "../tree/tree.js";

/** The paths whose content differs. */
export async function changedPaths(base: Tree, head: Tree): Promise<Set<string>> {
  await base.load(
    [...head.entries.values()].filter(({ id, path }) => !id && isReadable(nameOf(path))).map(({ path }) => path),
  );
  const changed = new Set<string>();
  for (const entry of head.entries.values()) {
    const before = base.entries.get(entry.path);
    if (!before || before.kind !== entry.kind || differs(before, entry, base, head)) changed.add(entry.path);
  }
  for (const path of base.entries.keys()) if (!head.entries.has(path)) changed.add(path);
  return changed;
}

function differs(before: Entry, after: Entry, base: Tree, head: Tree): boolean {
  if (before.id && after.id) return before.id !== after.id;
  if (after.kind !== "file" || !isReadable(nameOf(after.path))) return true;
  // An edit in the work tree may have put the base's content back.
  const [old, current] = [base.read(before), head.read(after)];
  return old === "too-large" || current === "too-large" || !old.equals(current);
}

/** The changed paths and the directory listings that they change, in the form of a trail's inputs. */
export function changedInputs(paths: Set<string>): Set<string> {
  const listed = [...paths].filter((path) => [isConfiguration, isTest, isVariables].some((is) => is(nameOf(path))));
  return new Set([...paths, ...listed.map((path) => `${parentOf(path)}/`)]);
}

/** Whether any of the changed paths is one that a root could read, itself or through a symlink. */
export function concernsTerraform(changed: Set<string>, trees: Tree[]): boolean {
  const isSpecial = (path: string): boolean =>
    trees.some((tree) => (tree.entries.get(path)?.kind ?? "file") !== "file");
  const isLinked = (tree: Tree): boolean => tree.symlinks.some(({ path }) => changed.has(tree.resolve(path).path));
  return [...changed].some((path) => isReadable(nameOf(path)) || isSpecial(path)) || trees.some(isLinked);
}
