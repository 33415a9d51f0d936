// Brings data/facts up to date. CONTRIBUTING.md lists the options. Each probed release is saved at once, so
// a run that is interrupted goes on where it stopped.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { unique } from "../../src/common/collections.js";
import { messageOf } from "../../src/common/errors.js";
import { packageFile } from "../../src/common/package.js";
import type { Shard } from "../../src/providers/facts/bundled.js";
import type { TypeFacts, TypeKey } from "../../src/providers/facts/types.js";
import { cleanupOnExit } from "../../src/common/cleanup.js";
import { earlierDefaults } from "../../src/providers/probe/earlier-defaults.js";
import { listsIn } from "../../src/providers/probe/printed-lists.js";
import { CATALOGUE, eligible, type CatalogueEntry, selectVersions, typeOf } from "./catalogue.js";
import { bestExtra, staleTypes } from "./differences.js";
import type { ProbeJob } from "./probe-build.js";
import { openSource } from "./source.js";
import { packTypes, Store, unpackTypes } from "./store.js";
import { writeBundle } from "./write-bundle.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    source: { type: "string", default: "conda-forge" },
    only: { type: "string" },
    extra: { type: "string", default: "0" },
    sandbox: { type: "string" },
    fresh: { type: "boolean", default: false },
    "keep-plans": { type: "boolean", default: false },
    cache: { type: "string", default: packageFile(".cache", "facts") },
    out: { type: "string", default: packageFile("data", "facts") },
  },
});
const source = openSource(flags.source);

async function runProbe(job: ProbeJob, directory: string): Promise<Shard> {
  const [jobFile, resultFile] = [path.join(directory, "job.json"), path.join(directory, "result.json")];
  writeFileSync(jobFile, JSON.stringify(job));
  const script = packageFile("scripts", "facts", "probe-build.ts");
  const probe = [process.execPath, "--import", "tsx", script, jobFile, resultFile];
  const [command = "", ...args] = [...(flags.sandbox?.split(" ") ?? []), ...probe];
  const child = spawn(command, args, { cwd: packageFile(), stdio: ["ignore", "inherit", "inherit"] });
  const stop = cleanupOnExit(() => child.kill());
  const [status] = (await once(child, "exit").finally(stop)) as [number | null];
  if (status !== 0) throw new Error("the probe failed");
  return JSON.parse(readFileSync(resultFile, "utf8")) as Shard;
}

/** Of a release that is in the store, `only` these types are planned again. Says whether the probe worked. */
async function probeRelease(provider: string, store: Store, version: string, only?: TypeKey[]): Promise<boolean> {
  console.log(`${provider} ${version}${only ? `: ${only.length} types again` : ""}`);
  const directory = mkdtempSync(path.join(tmpdir(), "provider-build-"));
  const remove = cleanupOnExit(() => rmSync(directory, { recursive: true, force: true }));
  try {
    const before = store.before(version);
    const keys = only ?? unique(before.flatMap(({ types }) => [...types.keys()]));
    const earlier = Object.fromEntries(
      keys.map((key) => [key, earlierDefaults(before.map(({ types }) => types.get(key)))]),
    );
    const binary = await source.fetch(provider, version, directory);
    const planned = packTypes((!only && store.get(version)?.types) || new Map<TypeKey, TypeFacts>());
    const lists = listsIn(before.at(-1)?.types.values() ?? []);
    const job = { binary, providerType: typeOf(provider), types: only, earlier, planned, lists };
    const found = await runProbe(job, directory);
    const types = new Map([...(store.get(version)?.types ?? []), ...unpackTypes(found)]);
    const basis = (!only && store.get(version)?.basis) || before.map((release) => release.version);
    store.save({ version, types, basis });
    return true;
  } catch (error) {
    console.error(`${provider} ${version} was not probed: ${messageOf(error)}`);
    process.exitCode = 1;
    return false;
  } finally {
    remove();
  }
}

async function refresh(entry: CatalogueEntry): Promise<void> {
  const { provider } = entry;
  const bundle = path.join(flags.out, provider);
  const store = new Store(flags.fresh ? undefined : bundle, path.join(flags.cache, provider));
  const untried = new Set(eligible(entry, await source.versions(provider)));
  const probe = async (version: string): Promise<void> => {
    untried.delete(version);
    if (!store.get(version)) await probeRelease(provider, store, version);
  };

  for (const { version } of flags["keep-plans"] ? store.releases : []) {
    if (!store.isSaved(version) && !(await probeRelease(provider, store, version))) return;
  }
  for (const version of flags.only?.split(",") ?? selectVersions(entry, [...untried])) await probe(version);
  for (let left = Number(flags.extra); left > 0; left--) {
    const version = bestExtra(store.releases, [...untried]);
    if (version === undefined) break;
    await probe(version);
  }
  for (const release of store.releases) {
    const stale = staleTypes(release, store.before(release.version));
    // The bundle is taken to be fully tested, so it is not written until it is.
    if (stale.length > 0 && !(await probeRelease(provider, store, release.version, stale))) return;
  }
  if (store.releases.length > 0) writeBundle(bundle, store.releases);
}

const entries = positionals.map((name) => {
  const entry = CATALOGUE.find(({ provider }) => provider === name || typeOf(provider) === name);
  if (!entry) throw new Error(`${name} is not in scripts/facts/catalogue.ts.`);
  return entry;
});
const usual = CATALOGUE.filter(({ registryOnly }) => !registryOnly || flags.source !== "conda-forge");
for (const entry of entries.length > 0 ? entries : usual) {
  // A provider that has moved or gone must not hold back those after it.
  await refresh(entry).catch((error: unknown) => {
    console.error(`${entry.provider} was not refreshed: ${messageOf(error)}`);
    process.exitCode = 1;
  });
}
