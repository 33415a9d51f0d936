// Records what the first release gives for fixtures/first-release. Every later release is tested against that.
// Usage: git worktree add ../first 7454c39 && npx tsx scripts/record-first-release.ts ../first
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { nameOf, observeDeclarations, observeRun, RECORDING, RUNS } from "../test/first-release/observe.js";

const checkout = path.resolve(process.argv[2] ?? ".");
if (!process.argv[2] || JSON.parse(readFileSync(path.join(checkout, "package.json"), "utf8")).version !== "1.0.0") {
  console.error("Name a checkout of commit 7454c39, which is version 1.0.0.");
  process.exit(2);
}

const runs: Record<string, object> = {};
for (const run of RUNS) runs[nameOf(run)] = await observeRun(checkout, run);
const declarations = await observeDeclarations(checkout);
writeFileSync(RECORDING, `${JSON.stringify({ declarations, runs }, undefined, 1)}\n`);
console.log(`Recorded ${RUNS.length} runs in ${path.relative(".", RECORDING)}.`);
