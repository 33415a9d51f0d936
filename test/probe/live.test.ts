import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { withRun } from "../../src/net/run.js";
import type { ProviderFacts, TypeKey } from "../../src/providers/facts/types.js";
import { mayProbe } from "../../src/providers/permission.js";
import { probeLive } from "../../src/providers/probe/live.js";
import { expectAllEnded, hangingBinary, scriptedProvider } from "./binaries.js";
import { type Registry, sendBytes, sendHalf, serveProvider, sha256, signed } from "./registry.js";

const address = "registry.terraform.io/acme/toy";
const PLAIN: TypeKey = "resource.toy_plain";

async function twoReleases() {
  const [older, newer] = [scriptedProvider(5, "Basic"), scriptedProvider(6, "Standard")];
  const registry = await serveProvider("acme/toy", { "1.0.0": older.binary, "2.0.0": newer.binary });
  return { registry, older, started: () => [...older.started(), ...newer.started()] };
}

function run(
  registry: Registry,
  { env = {}, ...options } = {},
  { hashes = registry.hashes, blocks = [], ...request } = {},
) {
  const [from, to = from] = Object.keys(registry.zips).map((version) => ({ version, hashes: hashes(version) }));
  const whole = { address, from, to, types: [PLAIN], blocks: () => blocks, ...request };
  return withRun(options, (run) => probeLive(whole, run), { ...registry.env, ...env });
}

const gap = (code: string, text: string) => ({ gap: { code, message: expect.stringContaining(text) } });
const given = (values) => ({ arguments: { name: "a", ...values }, blocks: {} });
const block = (values, key = PLAIN) => ({ key, after: given(values) });
const REJECTED = [{ paths: ["tier"], message: "expected tier to be one of [Geo], got GRS" }];

test("probes both releases, reports progress, and then answers from the cache", async () => {
  const { registry, started } = await twoReleases();
  const progress: string[] = [];
  const request = {
    types: [PLAIN, "data.toy_absent"],
    blocks: [
      ...[PLAIN, PLAIN, "data.toy_lookup", "provider"].map((key) => block({ tier: "GRS" }, key)),
      block({ tier: "Geo" }),
      block({ tier: "never-valid" }),
      { ...block({ tier: "GRS" }), before: given({ tier: "never-valid" }) },
    ],
  };
  const first = await run(registry, { onProgress: (message) => progress.push(message) }, request);
  expect(progress).toEqual([
    `Downloading ${address} 1.0.0`,
    `Downloading ${address} 2.0.0`,
    `Probing 2 types and 5 blocks with ${address} 1.0.0`,
    `Probing 2 types and 5 blocks with ${address} 2.0.0`,
  ]);

  const used = [registry.requests.length, started().length];
  for (const result of [first, await run(registry, {}, request), await run(registry, { offline: true }, request)]) {
    if ("gap" in result) throw new Error(result.gap.message);
    expect(result.facts.versions).toEqual(["1.0.0", "2.0.0"]);
    expect(result.facts.typeAt(PLAIN, "1.0.0")?.fields.sku?.default).toBe("Basic");
    expect(result.facts.typeAt(PLAIN, "2.0.0")?.fields.sku).toMatchObject({ default: "Standard", forceNew: true });
    expect(result.facts.typeAt("data.toy_absent", "2.0.0")).toBeNull();
    expect(() => result.facts.typeAt("provider", "2.0.0")).toThrow("was not probed");
    expect(result.rejections).toEqual([REJECTED, REJECTED, REJECTED, REJECTED, [], [], []]);
  }
  expect([registry.requests.length, started().length]).toEqual(used);
  for (const options of [{}, { offline: true }]) {
    const foreign = { ...request, hashes: () => [`zh:${sha256("other")}`] };
    expect(await run(registry, options, foreign)).toEqual(gap("no-provider-facts", "`zh:` hashes"));
  }

  const cache = path.join(registry.env.TFLOCKGUARD_CACHE_DIR!, "facts");
  const stored = readdirSync(cache).map((file) => path.join(cache, file));
  expect(stored.map((file) => readFileSync(file, "utf8")).join()).not.toContain("never-valid");
  for (const file of stored) writeFileSync(file, "{");
  expect(await run(registry, { offline: true })).toEqual(gap("offline", "1.0.0"));
});

test("a bundled release gives the former defaults, and runs only to confirm a rejection", async () => {
  const { registry, older } = await twoReleases();
  const known = { planned: true, fields: { tier: { shape: "string", default: "GRS" } } } as const;
  const bundle: ProviderFacts = { versions: ["1.0.0"], typeAt: () => known };
  const quiet = await run(registry, {}, { bundle, blocks: [block({ tier: "Geo" })], hashes: () => ["h1:abc="] });
  expect(quiet.facts.typeAt(PLAIN, "1.0.0")).toBe(known);
  expect(quiet.facts.typeAt(PLAIN, "2.0.0").fields.tier.rejects).toEqual(["GRS"]);
  expect(quiet.rejections).toEqual([[]]);
  expect(older.started()).toEqual([]);
  expect(registry.requests.map(({ path }) => path)).not.toContain("/1.0.0.zip");

  const blocks = [block({ name: "fatal" }), block({ tier: "GRS" })];
  expect((await run(registry, {}, { bundle, blocks })).rejections).toEqual([undefined, REJECTED]);
});

test.for(["1.0.0", "2.0.0"])("nothing runs if %s fails a check", async (version) => {
  const { registry, started } = await twoReleases();
  const refused = (text: string) => gap("no-provider-facts", text);
  const hashes = (asked: string) => (asked === version ? [`zh:${sha256("other")}`] : []);
  expect(await run(registry, {}, { hashes })).toEqual(refused("`zh:` hashes"));
  registry.routes[`/${version}.zip`] = sendBytes(Buffer.from("other"));
  expect(await run(registry)).toEqual(refused("does not match the registry's checksum"));
  registry.routes[`/${version}.zip`] = sendHalf(registry.zips[version]!);
  expect(await run(registry)).toEqual(gap("request-failed", `\`${version}\` was not probed`));
  registry.routes[`/${version}.zip`] = sendBytes(registry.zips[version]!);
  registry.routes[`/${version}.sig`] = sendBytes(await signed("other"));
  expect(await run(registry)).toEqual(refused("signature"));
  registry.replies[version]!.signing_keys = {};
  expect(await run(registry, {}, { address: "registry.opentofu.org/acme/toy" })).toEqual(refused("never run"));
  expect(started()).toEqual([]);
});

test("an offline run and a host that is not allowed make no request", async () => {
  const { registry } = await twoReleases();
  expect(await run(registry, { offline: true })).toEqual(gap("offline", "not probed"));
  const env = { TFLOCKGUARD_REGISTRY_URL_private_test: registry.url };
  const request = { address: "private.test/acme/toy", types: [] };
  expect(await run(registry, { env }, request)).toEqual(gap("request-failed", "not an allowed registry host"));
  expect(registry.requests).toEqual([]);
  expect(await run(registry, { env, registryHosts: ["private.test"] }, request)).toHaveProperty("facts");
});

test("a package without a binary at its top is a gap", async () => {
  const bytes = readFileSync(hangingBinary().binary);
  for (const [content, text] of [
    [zipSync({ "bin/terraform-provider-toy": bytes, "terraform-provider-toybox": bytes }), "holds no"],
    [zipSync({ "../terraform-provider-toy": bytes }), "not a readable zip"],
    [bytes, "not a readable zip"],
  ] as const) {
    expect(await run(await serveProvider("acme/toy", { "1.0.0": content }))).toEqual(gap("no-provider-facts", text));
  }
});

test("a binary that hangs is ended by its time limit, or by the run's deadline", async () => {
  const provider = hangingBinary();
  const registry = await serveProvider("acme/toy", { "1.0.0": provider.binary });
  const result = await run(registry, { env: { TFLOCKGUARD_PROBE_TIMEOUT_SECONDS: "1" } });
  expect(result).toEqual(gap("no-provider-facts", "did not start within 1 s"));

  const release = { version: "1.0.0", hashes: [] };
  const before = provider.started().length;
  const ended = await withRun(
    {},
    async (run) => {
      const probing = probeLive({ address, from: release, to: release, types: [PLAIN] }, run);
      await expect.poll(() => provider.started().length, { timeout: 60_000 }).toBeGreaterThan(before);
      await run.close();
      return probing;
    },
    registry.env,
  );
  expect(ended).toEqual(gap("request-failed", "deadline"));
  await expectAllEnded(provider);
});

test("a time limit that is no number is the user's to mend", async () => {
  const { registry } = await twoReleases();
  await expect(run(registry, { env: { TFLOCKGUARD_PROBE_TIMEOUT_SECONDS: "soon" } })).rejects.toThrow(
    "must be a number",
  );
});

test.for([
  ["registry.terraform.io/hashicorp/aws", [], "default"],
  ["registry.opentofu.org/HashiCorp/aws", ["acme/*"], "default"],
  ["registry.terraform.io/hashicorp/aws", ["HashiCorp/*"], "named"],
  ["registry.terraform.io/hashicorp/aws", ["hashicorp/aws", "none"], "no"],
  ["registry.terraform.io/hashicorp-labs/aws", ["hashicorp/*"], "no"],
  ["registry.terraform.io/acme/toy", ["acme/*"], "named"],
  ["private.test/hashicorp/aws", ["hashicorp/*"], "no"],
  ["private.test/hashicorp/aws", ["private.test/*/*"], "named"],
] as const)("may %s run with %j: %s", ([provider, globs, expected]) => {
  expect(mayProbe(provider, globs)).toBe(expected);
});
