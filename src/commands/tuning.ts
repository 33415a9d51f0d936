import { setFlagsFromString } from "node:v8";

const FLAGS =
  "--no-turbo-inlining --no-wasm-tier-up --no-wasm-dynamic-tiering --wasm-lazy-validation --heap-growing-percent=300";

/** V8 complains of a flag that it does not know, so only the versions that were measured get any. */
const FLAGS_BY_NODE: Record<number, string | undefined> = {
  20: `${FLAGS} --semi-space-growth-factor=16 --interrupt-budget=1500000`,
  // Left to grow, its young generation takes half of all memory and saves no time.
  24: `${FLAGS} --semi-space-growth-factor=1`,
};

/** V8's defaults suit programs that run for hours. In a run of a second or two, its optimising costs more than it saves. */
export function tuneForShortRuns(): void {
  const flags = FLAGS_BY_NODE[parseInt(process.versions.node)];
  if (flags) setFlagsFromString(flags);
}
