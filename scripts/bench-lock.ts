// Times the built `lock` on 30 roots that share one provider, beside `terraform providers lock` in each of them.
// Usage: npm run bench-lock -- BINARY, a real provider build, with terraform on PATH. It needs no network.
import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { withTemporaryDirectory } from "../src/common/cleanup.js";
import { PLATFORM } from "../src/registry/packages.js";
import { LOCK_FILE } from "../src/terraform/file-names.js";
import { writeFiles } from "../test/support/files.js";
import { median, PRINT_PEAK } from "./bench/measure.js";
import { CLI, type Ending, runProgram } from "./locks/programs.js";
import { startRegistry } from "./locks/registry.js";

const ROOTS = Array.from({ length: 30 }, (_, index) => `root-${index}`);
const ROUNDS = 5;
/** Behind a shell, since Linux counts the memory of the process that forks towards the peak of its child. */
const OURS = ["sh", "-c", '"$@"; exit', "sh", ...CLI.toSpliced(1, 0, "--import", PRINT_PEAK), "lock", "."];
const MAIN = `terraform {
  backend "local" {}
  required_providers {
    big = { source = "acme/big", version = "~> 1.0" }
  }
}
`;

const [build] = process.argv.slice(2);
if (!build) throw new Error("Name a provider's binary.");
const binary = readFileSync(build);

await withTemporaryDirectory("tflockguard-bench-", async (scratch) => {
  const registry = await startRegistry(
    { providers: { "acme/big": { "1.0.0": { binary, platforms: [PLATFORM] } } } },
    scratch,
  );
  // Packs it now, so that no side pays for that.
  registry.hashes("acme/big", "1.0.0", []);
  const top = path.join(scratch, "estate");
  writeFiles(top, Object.fromEntries(ROOTS.map((root) => [`${root}/main.tf`, MAIN])));
  const locks = ROOTS.map((root) => path.join(top, root, LOCK_FILE));

  /** From no lock and an empty cache. */
  async function timed(commands: string[][]): Promise<{ seconds: number; last?: Ending; texts: string }> {
    for (const file of [...locks, path.join(scratch, "cache")]) rmSync(file, { force: true, recursive: true });
    const start = performance.now();
    let last: Ending | undefined;
    for (const command of commands) {
      last = await runProgram(command, top, { ...registry.env, HOME: scratch });
      if (last.status) throw new Error(`${command.join(" ")} failed: ${last.stdout}${last.stderr}`);
    }
    const seconds = (performance.now() - start) / 1000;
    return { seconds, last, texts: locks.map((file) => readFileSync(file, "utf8")).join("") };
  }

  const rounds: { own: number; theirs: number; megabytes: number }[] = [];
  // In turns, so that a slow moment of the machine falls on both sides of the ratio.
  while (rounds.length < ROUNDS) {
    const own = await timed([OURS]);
    const theirs = await timed(ROOTS.map((root) => ["terraform", `-chdir=${root}`, "providers", "lock"]));
    if (own.texts !== theirs.texts) throw new Error("The two wrote different locks.");
    const megabytes = Number(own.last?.stderr.trim().split("\n").at(-1)) / 1024;
    rounds.push({ own: own.seconds, theirs: theirs.seconds, megabytes });
  }
  registry.close();
  const ratios = rounds.map(({ own, theirs }) => theirs / own);
  console.log(
    `${ROOTS.length} roots, a binary of ${(binary.length / 2 ** 20).toFixed(0)} MB, medians of ${ROUNDS} rounds`,
  );
  console.log(`tflockguard lock          ${median(rounds.map(({ own }) => own)).toFixed(2)} s`);
  console.log(`terraform providers lock  ${median(rounds.map(({ theirs }) => theirs)).toFixed(2)} s`);
  console.log(`ratio                     ${median(ratios).toFixed(1)}, at worst ${Math.min(...ratios).toFixed(1)}`);
  console.log(
    `our peak memory           ${Math.max(...rounds.map(({ megabytes }) => megabytes)).toFixed(0)} MB at most`,
  );
});
