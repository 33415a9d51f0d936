// Chooses the directories that a review covers.
import { byText, unique } from "../common/collections.js";
import { isWithin, nameOf, parentOf } from "../common/paths.js";
import { code } from "../common/wording.js";
import { holdsFragments } from "../terraform/confidence.js";
import type { Configuration } from "../terraform/configuration.js";
import { ATLANTIS_FILES, isReadable, VERSION_FILES } from "../terraform/file-names.js";
import { mayOpenFiles, opensAny } from "../terraform/opened-files.js";
import type { Repository, Root } from "../terraform/repository.js";
import { changedInputs, isDataFile } from "./changed-paths.js";
import { hasMovedOut, matchRenames } from "./renames.js";

export interface RootPair {
  head: Root;
  /** The same root before the change, perhaps at another path. */
  base?: Root;
}

export interface Selection {
  pairs: RootPair[];
  removed: Root[];
  /** Modules and examples that no selected root reads. They are only checked for validity. */
  strays: Configuration[];
}

export function selectAll(head: Repository, scope: string): Selection {
  const directories = [...head.directories].filter((directory) => isWithin(directory, scope));
  const roots = head.rootsAmong(directories);
  return { pairs: roots.map((root) => ({ head: root })), removed: [], strays: straysAmong(directories, roots, head) };
}

/** The roots that read something that changed. If all that a root asks for is the same, so is the root. */
export function selectAffected(base: Repository, head: Repository, changed: Set<string>, scope: string): Selection {
  const inputs = changedInputs(changed);
  const inScope = (directory: string): boolean => isWithin(directory, scope);
  const touched = unique([...changed].filter((path) => isReadable(nameOf(path))).map(parentOf));
  const data = [...changed].filter(isDataFile);
  const openers = data.length ? [...head.directories].filter((path) => mayOpenFiles(path, head.loader.files)) : [];
  const candidates = unique([...touched, ...touched.map(parentOf), ...openers, ...head.reachingOut()]).filter(inScope);
  const readsAChange = (root: Configuration): boolean =>
    root.trail.inputs.some((input) => inputs.has(input)) || opensAny(root, data);

  const affected = candidates.flatMap((directory) => head.rootAt(directory) ?? []).filter(readsAChange);
  const all = unique([...affected, ...withOtherSurroundings(base, head, changed).filter(({ path }) => inScope(path))]);
  all.sort((a, b) => byText(a.path, b.path));

  // What stops being a root is gone from the head, has lost files, or is now read by a root that changed.
  const read = all.flatMap(({ modules, unit }) => [...modules.map(({ module }) => module.directory), unit?.template]);
  const suspects = unique([...touched, ...base.generated(), ...read.filter((path) => path !== undefined)]).sort(byText);
  const former = suspects.flatMap((directory) => (head.rootAt(directory) ? [] : (base.rootAt(directory) ?? [])));
  const emptied = all.flatMap((root) => hasMovedOut(base.rootAt(root.path), root) ?? []);
  const renames = matchRenames(
    former,
    emptied,
    all.filter(({ path }) => !base.rootAt(path)),
  );
  // A root stays one wherever it moves, even to where only examples or modules are expected.
  const lost = (olds: Root[]): Root[] => olds.filter((old) => !matched.has(old));
  const matched = new Set(renames.values());
  const isNew = (path: string): boolean => inScope(path) && !base.directories.has(path);
  const places = lost([...former, ...emptied]).length ? touched.filter(isNew) : [];
  const heirs = places.flatMap((path) => head.possibleHeirAt(path) ?? []);
  for (const [heir, old] of matchRenames(lost(former), lost(emptied), heirs)) {
    head.inherit(heir, old);
    renames.set(heir, old);
    all.push(heir);
  }
  const renamed = new Set([...renames.values()].map(({ path }) => path));
  const roots = all.filter(({ path }) => !renamed.has(path)).sort((a, b) => byText(a.path, b.path));
  const edited = touched.filter((directory) => inScope(directory) && head.directories.has(directory));
  return {
    pairs: roots.map((root) => ({ head: root, base: renames.get(root) ?? base.rootAt(root.path) })),
    removed: former.filter(({ path }) => inScope(path) && !renamed.has(path)),
    strays: straysAmong(edited.sort(byText), roots, head),
  };
}

/** A `.gitignore` or version file serves many roots and many purposes, so it affects only those whose verdict it moves. */
function withOtherSurroundings(base: Repository, head: Repository, changed: Set<string>): Root[] {
  const names = [".gitignore", ...VERSION_FILES, ...ATLANTIS_FILES];
  const above = [...changed].filter((path) => names.includes(nameOf(path))).map(parentOf);
  if (!above.length) return [];
  return [...head.directories]
    .filter((directory) => above.some((parent) => isWithin(directory, parent)))
    .filter((directory) => base.surroundingsOf(directory) !== head.surroundingsOf(directory))
    .flatMap((directory) => head.rootAt(directory) ?? []);
}

function straysAmong(directories: string[], roots: Root[], repository: Repository): Configuration[] {
  const read = new Set<string>();
  const note = ({ path, modules, unit }: Configuration): void => {
    read.add(path).add(unit?.template ?? path);
    for (const { module } of modules) read.add(module.directory);
  };
  roots.forEach(note);
  const strays: Configuration[] = [];
  // Callers first, so that a long chain of modules is walked once.
  const rest = directories.filter((directory) => !read.has(directory) && !repository.layout.isExcluded(directory));
  const called = new Set(rest.length > 1 ? rest.filter((directory) => repository.callersOf(directory).length) : []);
  for (const directory of [...rest.filter((other) => !called.has(other)), ...called]) {
    if (read.has(directory) || repository.rootAt(directory)) continue;
    const stray = repository.configurationAt(directory);
    note(stray);
    strays.push(holdsFragments(directory) ? withCallsUnjudged(stray) : stray);
  }
  return strays;
}

/** A fragment's module paths hold where it is pasted, not where it is kept. */
function withCallsUnjudged(stray: Configuration): Configuration {
  const { path, trail } = stray;
  const problems = trail.problems.filter(({ subject }) => !subject.startsWith("module."));
  if (problems.length === trail.problems.length) return stray;
  const message = `${code(path)} looks like a template or fixture, and calls modules that cannot be found from there. They were not checked.`;
  return { ...stray, trail: { ...trail, problems, gaps: [...trail.gaps, { code: "unresolved-expression", message }] } };
}
