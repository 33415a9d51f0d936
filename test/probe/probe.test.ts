import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { fetch, ProxyAgent } from "undici";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { packageFile } from "../../src/common/package.js";
import type { TypeKey } from "../../src/providers/facts/types.js";
import { startDeadEnd } from "../../src/providers/probe/dead-end.js";
import { type ProbeOptions, probeProvider } from "../../scripts/facts/probe-provider.js";
import { scratchDirectory } from "../support/server.js";
import { expectAllEnded, hangingBinary, script, scriptedProvider, TSX } from "./binaries.js";

const limits = { startMs: 60_000, planMs: 60_000 };
const probe = (binary: string, types: TypeKey[], options?: Partial<ProbeOptions>) =>
  probeProvider(binary, { providerType: "toy", limits, types, ...options });

afterEach(() => void vi.unstubAllEnvs());

describe("what the probe learns", () => {
  test.for([5, 6] as const)("defaults and force-new flags over protocol %i", async (protocol) => {
    const provider = scriptedProvider(protocol);
    const keys: TypeKey[] = ["provider", "resource.toy_plain", "data.toy_lookup", "ephemeral.toy_token"];
    const found = await probe(provider.binary, [...keys, "data.toy_none"]);
    expect([...found.keys()]).toEqual(keys);
    expect(found.get("provider")).toEqual({ fields: { tier: { shape: "string", accepts: { values: ["Geo"] } } } });
    expect(found.get("ephemeral.toy_token")?.fields.tier?.accepts).toEqual({ values: ["Geo"] });
    expect(found.get("data.toy_lookup")?.deprecated).toBe(true);
    expect(found.get("resource.toy_plain")).toMatchObject({
      planned: true,
      schemaVersion: 2,
      fields: {
        name: { required: true, forceNew: true },
        size: { shape: "number", default: 5, forceNew: false },
        sku: { default: "Standard", forceNew: true },
        handler: { default: null, forceNew: false },
      },
    });
    await expectAllEnded(provider);
  });

  test("no default from inputs, chance, the clock, the home directory or our environment", async () => {
    vi.stubEnv("TEST_SECRET", "leaked");
    const { fields } = (await probe(scriptedProvider().binary, ["resource.toy_plain"])).get("resource.toy_plain")!;
    for (const name of ["label", "name_length", "token", "created", "cache"]) {
      expect(fields[name], name).not.toHaveProperty("default");
    }
    expect(fields.inherited?.default).toBeNull();
  });

  test("Google's search for credentials ends at a missing file, and no metadata service is in reach", async () => {
    const record = path.join(scratchDirectory(), "seen");
    const { binary } = script(
      `{ /usr/bin/env; [ -e "$GOOGLE_APPLICATION_CREDENTIALS" ] || echo missing; } >'${record}'\necho 0`,
    );
    await expect(probe(binary, [])).rejects.toThrow("not a provider");
    const seen = readFileSync(record, "utf8");
    expect(seen).toMatch(/^GOOGLE_APPLICATION_CREDENTIALS=\S+$.*^missing$/ms);
    expect(seen).toMatch(/^GCE_METADATA_HOST=127\.0\.0\.1:\d+$/m);
    expect(seen).toMatch(/^AWS_EC2_METADATA_DISABLED=true$/m);
  });

  test("force-new for the very move that a default made", async () => {
    const earlier = () => ({ sku: ["Basic"], kind: ["V1"], tier: ["GRS"], size: [1, 2, "large"] });
    const found = await probe(scriptedProvider().binary, ["resource.toy_plain"], { earlier });
    const { sku, kind, tier, size } = found.get("resource.toy_plain")!.fields;
    expect(sku?.forceNew).toBe(true);
    // Any other value of `kind` would replace.
    expect(kind?.forceNew).toBe(false);
    // GRS is no longer valid, so it may merely have been renamed.
    expect(tier).toEqual({ shape: "string", default: "Geo", accepts: { values: ["Geo"] }, rejects: ["GRS"] });
    expect(sku).not.toHaveProperty("rejects");
    // Only a plan refuses 1.
    expect(size?.rejects).toEqual([1, "large"]);
  });

  test("what earlier plans showed is kept, and no plan is made", async () => {
    const known = { planned: true, fields: { sku: { shape: "string", default: "Kept", forceNew: false } } } as const;
    const found = await probe(scriptedProvider().binary, ["resource.toy_hanging"], { planned: () => known });
    expect(found.get("resource.toy_hanging")).toMatchObject(known);
    expect(found.get("resource.toy_hanging")?.fields.tier?.accepts).toBeDefined();
  });

  test("every variable that leads to a user's files names the provider's own directory", async () => {
    const file = path.join(scratchDirectory(), "env");
    await expect(probe(script(`/usr/bin/env >'${file}'`).binary, [])).rejects.toThrow("ended at once");
    const env = Object.fromEntries(
      readFileSync(file, "utf8")
        .split("\n")
        .map((line) => line.split("=")),
    );
    expect(env.HOME).toContain("tflockguard-");
    for (const name of ["USERPROFILE", "APPDATA", "LOCALAPPDATA", "HOMEPATH", "TEMP", "PATH"]) {
      expect(env[name], name).toBe(env.HOME);
    }
  });

  test("the other defaults, when a hook demands an optional argument", async () => {
    const found = await probe(scriptedProvider().binary, ["resource.toy_demanding"]);
    const { handler, kind } = found.get("resource.toy_demanding")!.fields;
    expect(kind?.default).toBe("V2");
    expect(handler).not.toHaveProperty("default");
  });
});

describe("a provider that fails", () => {
  test("a crash costs only the type or the block that causes it", async () => {
    const provider = scriptedProvider();
    const onType = vi.fn();
    const found = await probe(provider.binary, ["resource.toy_crashing", "resource.toy_blocks"], { onType });
    expect(onType).toHaveBeenCalledWith("resource.toy_crashing", "the provider crashed", false);
    expect(found.get("resource.toy_crashing")).not.toHaveProperty("planned");
    expect(found.get("resource.toy_crashing")?.fields.sku).toEqual({ shape: "string" });
    const { fatal, harmless } = found.get("resource.toy_blocks")!.fields;
    expect(fatal?.fields?.sku).toEqual({ shape: "string" });
    expect(harmless?.fields?.sku?.default).toBe("Nested");
    await expectAllEnded(provider);
  });

  test("a hook that hangs costs only its type", async () => {
    const provider = scriptedProvider();
    const onType = vi.fn();
    const options = { onType, limits: { ...limits, planMs: 3000 } };
    const found = await probe(provider.binary, ["resource.toy_hanging", "resource.toy_plain"], options);
    expect(onType).toHaveBeenCalledWith("resource.toy_hanging", "the provider timed out", true);
    expect(found.get("resource.toy_plain")?.planned).toBe(true);
    await expectAllEnded(provider);
  });

  test.for([
    ["exit 3", "ended at once (3)"],
    ["echo hello; exec /bin/sleep 600", 'not a provider: it printed "hello"'],
    ["echo '1|4|unix|socket|netrpc'; exec /bin/sleep 600", "neither plugin protocol 5 nor 6"],
    ["echo '1|5|tcp|not-an-address|grpc'; exec /bin/sleep 600", "outside this machine"],
    ['echo "1|5|unix|$TMPDIR/nobody|grpc"; exec /bin/sleep 600', "the provider crashed"],
  ])("a binary that runs `%s` is refused", async ([commands, message]) => {
    const provider = script(commands!);
    await expect(probe(provider.binary, ["provider"])).rejects.toThrow(message);
    await expectAllEnded(provider);
  });

  test("a file that cannot be run is refused", async () => {
    await expect(probe(packageFile("package.json"), ["provider"])).rejects.toThrow("EACCES");
  });

  test.for(["SIGINT", "SIGTERM"] as const)("%s leaves no process and no directory behind", async (signal) => {
    const provider = hangingBinary();
    const temporary = scratchDirectory();
    const program = `
      import { probeProvider } from "${pathToFileURL(packageFile("scripts/facts/probe-provider.ts")).href}";
      await probeProvider(process.argv[1], { providerType: "toy", limits: { startMs: 100000, planMs: 100000 } });`;
    const child = spawn(process.execPath, ["--import", TSX, "--input-type=module", "-e", program, provider.binary], {
      env: { TMPDIR: temporary, TSX_DISABLE_CACHE: "1" },
    });
    await expect.poll(provider.started, { timeout: 60_000 }).toHaveLength(2);
    child.kill(signal);
    expect(await once(child, "exit")).toEqual([null, signal]);
    await expectAllEnded(provider);
    expect(readdirSync(temporary).filter((name) => name.startsWith("tflockguard"))).toEqual([]);
  });
});

test("the dead end refuses every host, and as Azure's login it gives a token and nothing else", async () => {
  const deadEnd = await startDeadEnd();
  const dispatcher = new ProxyAgent({ uri: `http://${deadEnd.host}`, requestTls: { ca: deadEnd.certificate } });
  onTestFinished(() => dispatcher.destroy().then(deadEnd.close));
  const post = (url: string) => fetch(url, { method: "POST", dispatcher });
  const reply = await post("https://login.microsoftonline.com/tenant/oauth2/v2.0/token");
  expect(await reply.json()).toMatchObject({ access_token: expect.stringMatching(/\.unsigned$/) });
  expect((await post("https://login.microsoftonline.com/other")).status).toBe(403);
  await expect(post("https://other.invalid/token")).rejects.toThrow("fetch failed");
});
