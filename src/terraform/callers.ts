import { resolveCall } from "./calls.js";
import { topUse } from "./configuration.js";
import { isComponents, isConfiguration, isTest, LOCK_FILE, UNIT_FILES } from "./file-names.js";
import type { Files } from "./files.js";
import type { Loader } from "./loader.js";
import { emptyTrail } from "./problem.js";
import type { Site } from "./site.js";
import { readTests, testDirectory } from "./test-files.js";

/** A quick look that errs towards yes, which spares parsing the directories that a pull request cannot affect. */
export function mayReachOut(directory: string, files: Files): boolean {
  const { tree } = files;
  if (tree.list(testDirectory(directory)).size) return true;
  for (const [name, entry] of tree.list(directory)) {
    const isLink = entry.kind === "symlink";
    const reaches = isConfiguration(name)
      ? isLink || name.endsWith(".json") || isComponents(name) || files.mayCallLocally(entry)
      : isTest(name) || UNIT_FILES.includes(name) || (name === LOCK_FILE && isLink);
    if (reaches) return true;
  }
  return false;
}

/** The other directories that a module, a unit or their tests name as a source. */
export function calledFrom(site: Site, loader: Loader): string[] {
  const { path, module, unit } = site;
  const trail = emptyTrail();
  const top = topUse(site, loader);
  const targets = [...module.calls, ...readTests(module, loader, trail).calls].map((call) =>
    resolveCall(call, top, trail),
  );
  const called = targets.flatMap((target) => (target && "directory" in target ? [target.directory] : []));
  const ofUnit = [unit?.moduleDirectory, unit?.template, ...(unit?.candidates ?? [])];
  return [...called, ...ofUnit.filter((target) => target !== undefined)].filter((target) => target !== path);
}
