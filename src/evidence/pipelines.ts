// Finds the files with which a pipeline, Atlantis or Terragrunt bypasses the committed locks.
import type { Survey, Trees } from "../changes/survey.js";
import { groupBy } from "../common/collections.js";
import { isWithin, nameOf } from "../common/paths.js";
import { LOCK_FILE } from "../terraform/file-names.js";
import type { Root } from "../terraform/repository.js";
import type { Tree } from "../tree/tree.js";
import { GITLAB, isCallable, isEntry } from "./pipeline/files.js";
import { unitBypasses } from "./pipeline/terragrunt.js";
import type { LockBypass, Pipeline } from "./pipeline/types.js";

export type { Pipeline } from "./pipeline/types.js";

export interface Pipelines {
  head: Pipeline[];
  /** Those of `head` whose file bypassed the locks before the change too, under whatever name or job. */
  base: Pipeline[];
}

type Sighting = LockBypass & { entry: string };

const CALLS_OUT = /uses:\s*["']?\.\/|\bg?make\b|^include:/m;

/** Whether a pipeline could read this file. GitLab's may include any YAML. */
export function isPipeline(path: string, tree: Tree): boolean {
  return isEntry(path) || isCallable(nameOf(path)) || (/\.ya?ml$/.test(path) && tree.entryAt(GITLAB) !== undefined);
}

/** A comparison covers the pipelines that reach a changed file, and the units that it affects. */
export async function gatherPipelines({ head, base, scope }: Trees, found: Survey): Promise<Pipelines> {
  const { changed, diffs } = found;
  const isTouched = !base || [...changed].some((path) => isPipeline(path, head));
  const locked = isTouched ? [...head.directories()].filter((directory) => head.list(directory).has(LOCK_FILE)) : [];
  const inPipelines = async (tree: Tree, touching?: Set<string>): Promise<Sighting[]> =>
    locked.some((directory) => isWithin(directory, scope)) ? readPipelines(tree, locked, touching) : [];

  const now = byFile([...(await inPipelines(head, base && changed)), ...diffs.flatMap((diff) => inUnit(diff.head))]);
  const reported = now.filter(({ path }) => head.fileAt(path));
  if (!base || !reported.length) return { head: reported, base: [] };
  const before = byFile([...(await inPipelines(base)), ...diffs.flatMap((diff) => inUnit(diff.base))]);
  let renamed = before.filter(({ path }) => !head.entryAt(path)).length;
  const isOld = ({ path }: Pipeline): boolean =>
    before.some((old) => old.path === path) || (!base.entryAt(path) && renamed-- > 0);
  return { head: reported, base: reported.filter(isOld) };
}

async function readPipelines(tree: Tree, locked: string[], touching?: Set<string>): Promise<Sighting[]> {
  const listed = [".github/workflows", "."].flatMap((directory) => [...tree.list(directory).values()]);
  const entries = listed.map(({ path }) => path).filter(isEntry);
  await tree.load(entries);
  const textOf = (path: string): string => tree.text(path) ?? "";
  // Most repositories have no suspect text at all, and are spared the loading of a YAML parser.
  const callers = entries.filter((path) => CALLS_OUT.test(textOf(path)));
  const callable: string[] = [];
  for (const directory of callers.length ? tree.directories() : [])
    tree.list(directory).forEach(({ path }, name) => isCallable(name) && callable.push(path));
  await tree.load(callable);
  const callsMatter = callers.includes(GITLAB) || [...entries, ...callable].some((path) => isSuspect(textOf(path)));
  const worthReading = entries.filter((path) => (callsMatter && callers.includes(path)) || isSuspect(textOf(path)));
  if (!worthReading.length) return [];

  const { bypassesOf } = await import("./pipeline/bypasses.js");
  const sightings: Sighting[] = [];
  for (const entry of worthReading) {
    const { bypasses, paths } = await bypassesOf(tree, entry, locked);
    if (touching && ![...paths].some((path) => touching.has(path))) continue;
    for (const bypass of bypasses) sightings.push({ ...bypass, entry });
  }
  return sightings;
}

function isSuspect(text: string): boolean {
  return (
    text.includes("-upgrade") ||
    (/\.terraform\.lock|\.lock\.hcl|\.terraform\*/.test(text) && /\b(?:rm|del|delete|Remove-Item)\b/.test(text))
  );
}

function inUnit(root: Root | undefined): Sighting[] {
  return (root ? unitBypasses(root) : []).map((bypass) => ({ ...bypass, entry: bypass.at.source.path }));
}

function byFile(sightings: Sighting[]): Pipeline[] {
  // Many jobs, pipelines or units may reach one line.
  const distinct = Array.from(
    groupBy(sightings, ({ at }) => `${at.start} ${at.source.path}`).values(),
    ([first]) => first,
  );
  distinct.sort((a, b) => a.at.start - b.at.start);
  return Array.from(
    groupBy(distinct, ({ at }) => at.source.path),
    ([path, bypasses]) => ({ path, entry: bypasses[0].entry, bypasses }),
  );
}
