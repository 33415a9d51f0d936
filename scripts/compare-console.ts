// Compares the evaluator with real `terraform console`, on random expressions and on those of the modules in clones.
// Usage: npm run compare-console -- [--seed N] [--random COUNT] [--list OUTCOME|undecided] [CLONE]...
// It needs terraform on PATH, and no network.
import { parseArgs } from "node:util";
import { loadLibraries } from "../src/hcl/evaluator/evaluate.js";
import { type Comparison, OUTCOMES } from "./console/compare.js";
import { compareModule, modulesIn, type Repetition, repetitionsIn } from "./console/modules.js";
import { compareRandom } from "./console/random.js";
import { terraformVersion } from "./console/terraform.js";

const { values: flags, positionals: clones } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    random: { type: "string", default: "20000" },
    list: { type: "string" },
  },
});

function report(title: string, comparisons: Comparison[]): void {
  for (const { outcome, text, ours, theirs } of comparisons) {
    if (outcome === "differs") process.exitCode = 1;
    if (outcome === "differs" || outcome === flags.list)
      console.log(`${outcome}: ${text}\n  ours: ${ours.slice(0, 300)}\n  Terraform: ${theirs.slice(0, 300)}`);
  }
  console.log(`\n${title}: ${comparisons.length} expressions`);
  for (const [name, meaning] of Object.entries(OUTCOMES))
    console.log(`${String(comparisons.filter(({ outcome }) => outcome === name).length).padStart(8)}  ${meaning}`);
}

function share(title: string, repetitions: Repetition[]): void {
  const decided = repetitions.filter(({ isDecided }) => isDecided).length;
  const percent = ((100 * decided) / (repetitions.length || 1)).toFixed(1);
  console.log(`${percent.padStart(7)}%  ${decided} of ${repetitions.length} ${title}`);
}

await loadLibraries();
console.log(terraformVersion());
if (Number(flags.random))
  report(`Random, from seed ${flags.seed}`, compareRandom(Number(flags.seed), Number(flags.random)));

const modules = (await Promise.all(clones.map(modulesIn))).flat();
if (modules.length) {
  const all = modules.flatMap(repetitionsIn);
  report(`${modules.length} modules, with default inputs`, modules.flatMap(compareModule));
  const free = all.filter(({ restsOn }) => restsOn !== "a resource");
  console.log("\nDecided count and for_each expressions, where a required variable is unknown");
  share("that reach no resource, data source or module output", free);
  share(
    "that reach no file or required variable either",
    all.filter(({ restsOn }) => restsOn === "defaults"),
  );
  share("in all", all);
  if (flags.list === "undecided")
    for (const { place, restsOn, isDecided } of free) if (!isDecided) console.log(`${place} rests on ${restsOn}`);
}
