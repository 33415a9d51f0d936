import { concatMap } from "../common/collections.js";
import { childOf } from "../common/paths.js";
import { type Block, blocksOf } from "../hcl/syntax.js";
import { isTest } from "./file-names.js";
import type { ConfigFile } from "./config-file.js";
import type { Loader } from "./loader.js";
import type { Module } from "./module.js";
import type { Trail } from "./problem.js";

export interface Tests {
  files: ConfigFile[];
  blocks: Block[];
  /** The `module` blocks of their runs. `init` installs what these need. */
  calls: Block[];
}

/** `init` looks for tests in the root and in this directory, and nowhere else. */
export function testDirectory(root: string): string {
  return childOf(root, "tests");
}

export function readTests({ directory, engine }: Module, loader: Loader, trail: Trail): Tests {
  const files = concatMap([directory, testDirectory(directory)], (from) => loader.open(from, engine, isTest, trail));
  const blocks = files.flatMap(({ outline }) => outline);
  return {
    files,
    blocks,
    calls: blocks.filter(({ type }) => type === "run").flatMap((run) => blocksOf(run, "module")),
  };
}
