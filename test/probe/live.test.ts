import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import type { TypeKey } from "../../src/providers/facts/types.js";
import { withRun } from "../../src/net/run.js";
import { probeLive } from "../../src/providers/probe/live.js";
import { expectAllEnded, hangingBinary, scriptedProvider } from "./binaries.js";
import { type Registry, sendBytes, sendHalf, serveProvider, sha256 } from "./registry.js";

const address = "registry.terraform.io/acme/toy";
const PLAIN: TypeKey = "resource.toy_plain";

async function twoReleases() {
  const [older, newer] = [scriptedProvider(5, "Basic"), scriptedProvider(6, "Standard")];
  const registry = await serveProvider("acme/toy", { "1.0.0": older.binary, "2.0.0": newer.binary });
  return { registry, started: () => [...older.started(), ...newer.started()] };
}

function run(registry: Registry, { env = {}, ...options } = {}, types = [PLAIN], hashes = registry.hashes) {
  const versions = Object.keys(registry.zips).map((version) => ({ version, hashes: hashes(version) }));
  const request = { address, versions: versions.reverse(), types };
  return withRun(options, (run) => probeLive(request, run), { ...registry.env, ...env });
}

const gap = (code: string, text: string) => ({ gap: { code, message: expect.stringContaining(text) } });

test("probes both releases, reports progress, and then answers from the cache", async () => {
  const { registry, started } = await twoReleases();
  const progress: string[] = [];
  const types: TypeKey[] = [PLAIN, "data.toy_absent"];
  const first = await run(registry, { onProgress: (message) => progress.push(message) }, types);
  expect(progress).toEqual([
    `Downloading ${address} 1.0.0`,
    `Downloading ${address} 2.0.0`,
    `Probing 2 types of ${address} 1.0.0`,
    `Probing 2 types of ${address} 2.0.0`,
  ]);

  const used = [registry.requests.length, started().length];
  for (const result of [first, await run(registry, {}, types), await run(registry, { offline: true }, types)]) {
    if ("gap" in result) throw new Error(result.gap.message);
    expect(result.facts.versions).toEqual(["1.0.0", "2.0.0"]);
    expect(result.facts.typeAt(PLAIN, "1.0.0")?.fields.sku?.default).toBe("Basic");
    expect(result.facts.typeAt(PLAIN, "2.0.0")?.fields.sku).toMatchObject({ default: "Standard", forceNew: true });
    expect(result.facts.typeAt("data.toy_absent", "2.0.0")).toBeNull();
    expect(() => result.facts.typeAt("provider", "2.0.0")).toThrow("was not probed");
  }
  expect([registry.requests.length, started().length]).toEqual(used);
  expect(await run(registry, {}, types, () => [`zh:${sha256("other")}`])).toEqual(
    gap("request-failed", "`zh:` hashes"),
  );
});

test("a damaged cache is probed again, and a lock without zh: hashes is no obstacle", async () => {
  const { registry } = await twoReleases();
  await run(registry);
  const cache = path.join(registry.env.TFLOCKGUARD_CACHE_DIR!, "facts");
  for (const file of readdirSync(cache)) writeFileSync(path.join(cache, file), "{");
  expect(await run(registry, { offline: true })).toEqual(gap("offline", "1.0.0"));
  expect(await run(registry, {}, [PLAIN], () => ["h1:abc="])).toHaveProperty("facts");
});

test("nothing runs if either package is wrong or cut", async () => {
  const { registry, started } = await twoReleases();
  const foreign = (version: string) => registry.hashes(version === "2.0.0" ? "1.0.0" : version);
  expect(await run(registry, {}, [PLAIN], foreign)).toEqual(gap("request-failed", "`zh:` hashes"));
  registry.routes["/2.0.0.zip"] = sendBytes(registry.zips["1.0.0"]!);
  expect(await run(registry)).toEqual(gap("request-failed", "does not match the registry's checksum"));
  registry.routes["/2.0.0.zip"] = sendHalf(registry.zips["2.0.0"]!);
  expect(await run(registry)).toEqual(gap("request-failed", "`2.0.0` was not probed"));
  expect(started()).toEqual([]);
});

test("an offline run and a host that is not allowed make no request", async () => {
  const { registry } = await twoReleases();
  expect(await run(registry, { offline: true })).toEqual(gap("offline", "not probed"));
  const env = { ...registry.env, TFLOCKGUARD_REGISTRY_URL_private_test: registry.url };
  const request = { address: "private.test/acme/toy", versions: [{ version: "1.0.0", hashes: [] }], types: [PLAIN] };
  expect(await withRun({}, (run) => probeLive(request, run), env)).toEqual(
    gap("request-failed", "not an allowed registry host"),
  );
  expect(registry.requests).toEqual([]);
  expect(await withRun({ registryHosts: ["private.test"] }, (run) => probeLive(request, run), env)).toHaveProperty(
    "facts",
  );
});

test("a package without a binary at its top is a gap", async () => {
  const bytes = readFileSync(hangingBinary().binary);
  const misplaced = zipSync({ "../terraform-provider-toy": bytes, "terraform-provider-toybox": bytes });
  expect(await run(await serveProvider("acme/toy", { "1.0.0": misplaced }))).toEqual(gap("request-failed", "holds no"));
  expect(await run(await serveProvider("acme/toy", { "1.0.0": bytes }))).toEqual(
    gap("request-failed", "not a readable zip"),
  );
});

test("a binary that hangs is a gap, and is ended", async () => {
  const provider = hangingBinary();
  const registry = await serveProvider("acme/toy", { "1.0.0": provider.binary });
  const result = await run(registry, { env: { TFLOCKGUARD_PROBE_TIMEOUT_SECONDS: "2" } });
  expect(result).toEqual(gap("no-provider-facts", "did not start within 2 s"));
  await expectAllEnded(provider);
});

test("a time limit that is no number is the user's to mend", async () => {
  const { registry } = await twoReleases();
  await expect(run(registry, { env: { TFLOCKGUARD_PROBE_TIMEOUT_SECONDS: "soon" } })).rejects.toThrow(
    "must be a number",
  );
});
