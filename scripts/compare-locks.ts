// Compares the built `lock` with real `terraform providers lock` and `tofu providers lock`, on random roots.
// Usage: npm run compare-locks [-- AMOUNT [SEED]], with both on PATH. It needs no network.
import { withTemporaryDirectory } from "../src/common/cleanup.js";
import { messageOf } from "../src/common/errors.js";
import { compareLocks } from "./locks/compare.js";
import { startRegistry } from "./locks/registry.js";
import { CATALOGUE, samplesOf } from "./locks/samples.js";

const [amount = 300, seed = 1] = process.argv.slice(2).map(Number);

await withTemporaryDirectory("tflockguard-registry-", async (scratch) => {
  const registry = await startRegistry(CATALOGUE, scratch);
  for (const engine of ["terraform", "opentofu"] as const) {
    const tally: Record<string, number> = {};
    for (const [index, sample] of samplesOf(seed, amount).entries()) {
      const outcome = await compareLocks(sample, engine, registry).catch((error: unknown) => {
        console.log(`Root ${index}, ${messageOf(error)}\n`);
        process.exitCode = 1;
        return "differed";
      });
      tally[outcome] = (tally[outcome] ?? 0) + 1;
    }
    console.log(engine, tally);
  }
  registry.close();
});
