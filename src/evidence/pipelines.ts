// Finds the GitHub workflows and .gitlab-ci.yml that could bypass a lock.
import type { Trees } from "../changes/survey.js";
import { isWithin, nameOf } from "../common/paths.js";
import { Source } from "../hcl/source.js";
import { LOCK_FILE } from "../terraform/file-names.js";
import type { Tree } from "../tree/tree.js";
import type { Command } from "./pipeline-commands.js";

export interface Pipeline {
  name: string;
  commands: Command[];
}

export interface Pipelines {
  head: Pipeline[];
  base: Pipeline[];
}

const PIPELINE = /^(\.github\/workflows\/[^/]+\.ya?ml|\.gitlab-ci\.yml)$/;
const WORTH_PARSING = /-upgrade|\.lock\b|\.terraform\*/;

export function isPipeline(path: string): boolean {
  return PIPELINE.test(path);
}

/** The pipelines that a review covers, on each side. They matter only where locks are committed. */
export async function gatherPipelines({ head, base, scope, preview }: Trees, changed: Set<string>): Promise<Pipelines> {
  const locksIn = (tree: Tree): boolean =>
    [...tree.directories()].some((directory) => tree.list(directory).has(LOCK_FILE) && isWithin(directory, scope));
  const listed = [".github/workflows", "."].flatMap((directory) => [...head.list(directory).values()]);
  const paths = (base ? [...changed] : listed.map(({ path }) => path)).filter(isPipeline);
  if (preview || !paths.length || !locksIn(head)) return { head: [], base: [] };
  return { head: await readPipelines(head, paths), base: base ? await readPipelines(base, paths) : [] };
}

async function readPipelines(tree: Tree, paths: string[]): Promise<Pipeline[]> {
  await tree.load(paths);
  const sources = paths
    .map((path) => new Source(path, tree.text(path) ?? ""))
    .filter(({ text }) => WORTH_PARSING.test(text));
  if (!sources.length) return [];
  const { commandsIn } = await import("./pipeline-commands.js");
  return sources.map((source) => ({ name: nameOf(source.path), commands: commandsIn(source) }));
}
