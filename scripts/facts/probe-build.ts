// Probes one binary: `probe-build.ts JOB_FILE RESULT_FILE`. It is a process of its own so that it can be sandboxed
// while the downloads are not.
import { readFileSync, writeFileSync } from "node:fs";
import { inert, shorten } from "../../src/common/wording.js";
import type { Shard } from "../../src/providers/facts/bundled.js";
import type { TypeKey } from "../../src/providers/facts/types.js";
import type { EarlierDefaults } from "../../src/providers/probe/earlier-defaults.js";
import { probeProvider } from "./probe-provider.js";
import { packTypes, unpackTypes } from "./store.js";

export interface ProbeJob {
  binary: string;
  providerType: string;
  types?: TypeKey[];
  earlier: Partial<Record<TypeKey, EarlierDefaults>>;
  /** What earlier plans of this release showed. */
  planned: Shard;
  lists: string[][];
}

const [jobFile = "", resultFile = ""] = process.argv.slice(2);
const { binary, earlier, planned, ...job } = JSON.parse(readFileSync(jobFile, "utf8")) as ProbeJob;
const known = unpackTypes(planned);
const types = await probeProvider(binary, {
  ...job,
  // Generous, because a busy machine must not turn facts into unknowns.
  limits: { startMs: 600_000, planMs: 90_000 },
  earlier: (key) => earlier[key],
  planned: (key) => known.get(key),
  onType: (key, refusal) => {
    if (refusal !== undefined) console.log(`  no plan for ${key}: ${inert(shorten(refusal, 120))}`);
  },
});
writeFileSync(resultFile, JSON.stringify(packTypes(types)));
