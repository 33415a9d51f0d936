import { resolveCall } from "./calls.js";
import type { Site } from "./configuration.js";
import { isConfiguration, isTest, LOCK_FILE, UNIT_FILES } from "./file-names.js";
import type { Files } from "./files.js";
import type { Loader } from "./loader.js";
import { emptyTrail } from "./problem.js";
import { moduleScope } from "./scope.js";
import { readTests, testDirectory } from "./test-files.js";

/** A quick look that errs towards yes, which spares parsing the directories that a pull request cannot affect. */
export function mayReachOut(directory: string, files: Files): boolean {
  const { tree } = files;
  if (tree.list(testDirectory(directory)).size) return true;
  return [...tree.list(directory)].some(([name, entry]) => {
    if (!isConfiguration(name))
      return isTest(name) || UNIT_FILES.includes(name) || (name === LOCK_FILE && entry.kind === "symlink");
    return entry.kind === "symlink" || name.endsWith(".json") || files.mayCallLocally(entry);
  });
}

/** The other directories that a module, a unit or their tests name as a source. */
export function calledFrom({ path, module, unit }: Site, loader: Loader): string[] {
  const trail = emptyTrail();
  const { directory } = module;
  const caller = {
    directory,
    scope: moduleScope(
      module,
      () => undefined,
      () => ".",
    ),
  };
  const targets = [...module.calls, ...readTests(module, loader, trail).calls].map((call) =>
    resolveCall(call, "", caller, loader, trail),
  );
  const called = targets.flatMap((target) => (target && "directory" in target ? [target.directory] : []));
  return [...called, unit?.moduleDirectory ?? path].filter((target) => target !== path);
}
