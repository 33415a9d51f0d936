// Locks one root with the built CLI and with a real engine.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { withTemporaryDirectory } from "../../src/common/cleanup.js";
import type { Engine } from "../../src/common/result.js";
import { LOCK_FILE } from "../../src/terraform/file-names.js";
import { writeFiles } from "../../test/support/files.js";
import { CLI, type Ending, runProgram } from "./programs.js";
import type { LoopbackRegistry } from "./registry.js";
import { filesOf, type LockSample } from "./samples.js";

export type Agreement = "same bytes" | "both refuse" | "declined for contradicted hashes";

type EngineRun = (...args: string[]) => Promise<Ending>;

/** Throws where the two differ in a way that the manual does not promise. */
export function compareLocks(sample: LockSample, engine: Engine, registry: LoopbackRegistry): Promise<Agreement> {
  return withTemporaryDirectory("tflockguard-locks-", async (directory) => {
    const files = filesOf(sample, engine, registry);
    const [ours, theirs] = [path.join(directory, "ours"), path.join(directory, "theirs")];
    for (const place of [ours, theirs]) writeFiles(place, files);
    // `providers lock` passes over the modules that tests run, although `init` needs their providers locked.
    if (sample.tested) writeFiles(theirs, { "tested.tf": 'module "tested" {\n  source = "./tests/setup"\n}\n' });
    const env = { ...registry.env, HOME: directory, TF_CLI_ARGS: "-no-color" };
    const binary = engine === "opentofu" ? "tofu" : "terraform";
    const flags = sample.platforms.map((platform) => `-platform=${platform}`);

    const own = await runProgram(
      [...CLI, "lock", "--root=.", `--engine=${engine}`, ...flags.map((flag) => `-${flag}`)],
      ours,
      env,
    );
    const written = lockIn(ours);
    const reference = await lockWith((...args) => runProgram([binary, ...args], theirs, env), theirs, flags);
    const differ = (problem: string): never => {
      const texts = [
        JSON.stringify(files, undefined, 1),
        own.stdout + own.stderr,
        written,
        reference.stderr,
        lockIn(theirs),
      ];
      throw new Error([`${binary} ${flags.join(" ")}: ${problem}`, ...texts].join("\n-----\n"));
    };

    if (own.status) {
      if (own.status !== 1 || written !== files[LOCK_FILE]) differ("we failed, and not by declining");
      if (reference.status) return "both refuse";
      // The engines keep such hashes unchecked.
      const isKept = (hash: string): boolean => lockIn(theirs)?.includes(hash) ?? false;
      const keepsForeign = sample.lock?.some(
        ({ name }) => registry.hashes(name, "3.0.0", []).filter(isKept).length > 1,
      );
      return keepsForeign ? "declined for contradicted hashes" : differ("only we refuse");
    }
    if (reference.status) differ("only it refuses");
    if (written !== lockIn(theirs)) differ("the texts differ");
    const init = await runProgram([binary, "init", "-input=false", "-lockfile=readonly"], ours, env);
    return init.status ? differ(`init refuses our lock: ${init.stderr}`) : "same bytes";
  });
}

function lockIn(directory: string): string | undefined {
  const file = path.join(directory, LOCK_FILE);
  return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}

/** `providers lock`, once the entries are gone that the engine itself calls unused or stale. */
async function lockWith(run: EngineRun, directory: string, flags: string[]): Promise<Ending> {
  const file = path.join(directory, LOCK_FILE);
  let blocks = lockIn(directory)?.split(/^(?=# )/m) ?? [];
  const addressOf = (block: string): string => /^provider "(.*)"/m.exec(block)?.[1] ?? "";
  rmSync(file, { force: true });
  await run("get");
  const { stdout: required } = await run("providers");
  blocks = blocks.filter((block) => required.includes(`[${addressOf(block)}]`));
  for (;;) {
    writeFileSync(file, blocks.join(""));
    const ending = await run("providers", "lock", ...flags);
    const said = ending.stderr.replace(/\s+/g, " ");
    const fresh = blocks.filter((block) => !said.includes(`locked provider ${addressOf(block)} `));
    if (fresh.length === blocks.length) return ending;
    blocks = fresh;
  }
}
