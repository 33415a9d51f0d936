// Times the built CLI beside the floor (one Node process that reads every .tf file) and beside TFLint.
//   npm run bench                                      generated repositories of 100, 1,000 and 10,000
//   npm run bench -- DIR [--base REF] [--head REF]     any directory
// --no-tflint leaves TFLint out. It is left out of generated repositories of more than 100 roots, where it takes minutes.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { SHAPES } from "./bench/generate.js";
import { FLOOR, isInstalled, median, ours, peakMegabytes, seconds, TFLINT } from "./bench/measure.js";

const SIZES = [100, 1000, 10_000];
const ROUNDS = 7;

interface Result {
  time: number;
  memory: number;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { base: { type: "string" }, head: { type: "string" }, "no-tflint": { type: "boolean" } },
});
const hasTflint = !values["no-tflint"] && isInstalled("tflint");
const printRow = (cells: string[]): void =>
  console.log(cells.map((cell, index) => (index ? cell.padStart(12) : cell.padEnd(30))).join(""));

function measure(name: string, directory: string, flags: string[], withTflint: boolean, smaller?: Result): Result {
  const memory = peakMegabytes(ours(flags), directory);
  // In turns, so that a slow moment of the machine falls on all sides of a ratio.
  const rounds = Array.from({ length: ROUNDS }, () => ({
    own: seconds(ours(flags), directory),
    floor: seconds(FLOOR, directory),
    tflint: withTflint ? seconds(TFLINT, directory) : NaN,
  }));
  const time = median(rounds.map(({ own }) => own));
  printRow([
    name,
    `${time.toFixed(2)} s`,
    `${memory.toFixed(0)} MB`,
    median(rounds.map(({ own, floor }) => own / floor)).toFixed(1),
    withTflint ? `1/${median(rounds.map(({ own, tflint }) => tflint / own)).toFixed(0)}` : "",
    smaller ? (time / smaller.time).toFixed(1) : "",
    smaller ? (memory / smaller.memory).toFixed(1) : "",
  ]);
  return { time, memory };
}

printRow(["", "time", "peak memory", "× floor", "of TFLint", "time ×", "memory ×"]);
const flags = (["base", "head"] as const).flatMap((name) => (values[name] ? [`--${name}=${values[name]}`] : []));
for (const directory of positionals)
  measure(path.basename(path.resolve(directory)).slice(-29), directory, flags, hasTflint);
for (const [shape, generate] of positionals.length ? [] : Object.entries(SHAPES)) {
  let smaller: Result | undefined;
  for (const size of SIZES) {
    const directory = mkdtempSync(path.join(tmpdir(), "tflockguard-bench-"));
    try {
      const own = generate(directory, size) ?? [];
      smaller = measure(`${shape}: ${size}`, directory, own, hasTflint && shape === "roots" && size <= 100, smaller);
    } finally {
      rmSync(directory, { recursive: true, force: true });
    }
  }
}
