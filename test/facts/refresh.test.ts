import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { selectVersions } from "../../scripts/facts/catalogue.js";
import { bestExtra } from "../../scripts/facts/differences.js";
import type { ProbedRelease } from "../../scripts/facts/store.js";
import { packageFile } from "../../src/common/package.js";
import { openBundle } from "../../src/providers/facts/bundled.js";
import type { Fields } from "../../src/providers/facts/types.js";
import { scratchDirectory } from "../support/server.js";
import { realBuild, TSX } from "../probe/binaries.js";
import { serveProvider } from "../probe/registry.js";

test("large providers get each major's ends and every tenth minor of the newest two; small ones each minor", () => {
  const available = "0.9.0 1.0.0 1.10.0 1.11.0 2.0.0 2.5.0 2.11.0 2.11.1 2.12.0 2.25.0 3.0.0 3.1.0 4.0.0-beta1".split(
    " ",
  );
  const entry = { provider: "acme/toy", from: "1.0.0" };
  expect(selectVersions({ ...entry, large: true }, available).join(" ")).toBe(
    "1.0.0 1.11.0 2.0.0 2.11.1 2.25.0 3.0.0 3.1.0",
  );
  expect(available.filter((v) => !selectVersions(entry, available).includes(v))).toEqual([
    "0.9.0",
    "2.11.0",
    "4.0.0-beta1",
  ]);
});

test("without an oldest release, a provider is taken from the start of its newest major", () => {
  const available = ["1.9.0", "2.1.0", "2.0.0", "3.0.0-rc1"];
  expect(selectVersions({ provider: "acme/toy" }, available)).toEqual(["2.0.0", "2.1.0"]);
});

test("extra releases go where a fact changes, and not where fields are only added", () => {
  const release = (version: string, fields: Fields): ProbedRelease => ({
    version,
    basis: [],
    types: new Map([["resource.a", { fields }]]),
  });
  const releases = [
    release("1.0.0", {}),
    release("1.6.0", { size: { shape: "number", default: 1 } }),
    release("1.9.0", { size: { shape: "number", default: 2 } }),
  ];
  expect(bestExtra(releases, ["1.1.0", "1.2.0", "1.3.0", "1.7.0"])).toBe("1.7.0");
  expect(bestExtra(releases, ["1.1.0"])).toBeUndefined();
});

test("builds from a registry are probed once, and again only where an earlier default turns up", async (context) => {
  const registry = await serveProvider("hashicorp/kubernetes", {
    "1.13.3": realBuild(context, "kubernetes", "1.13.3"),
    "2.0.3": realBuild(context, "kubernetes", "2.0.3"),
  });
  const out = scratchDirectory();
  const refresh = async (...args: string[]): Promise<string[]> => {
    const flags = ["--source", "registry.terraform.io", "--out", out, "--cache", scratchDirectory(), ...args];
    const words = ["--import", TSX, packageFile("scripts/facts/refresh.ts"), "kubernetes", ...flags];
    const { stdout } = await promisify(execFile)(process.execPath, words, { env: { ...process.env, ...registry.env } });
    return stdout.match(/^\S.*/gm) ?? [];
  };

  expect(await refresh("--only", "2.0.3")).toEqual(["hashicorp/kubernetes 2.0.3"]);
  expect(await refresh()).toEqual(["hashicorp/kubernetes 1.13.3", expect.stringMatching(/2\.0\.3: \d+ types again/)]);
  expect(await refresh()).toEqual([]);
  const bundle = openBundle(path.join(out, "hashicorp/kubernetes"));
  const token = (version: string) =>
    bundle?.typeAt("resource.kubernetes_pod", version)?.fields.spec?.fields?.automount_service_account_token;
  expect([token("1.13.3"), token("2.0.3")]).toMatchObject([{ default: false }, { default: true, forceNew: true }]);
});

test("the coverage table in the docs matches the data", async () => {
  const words = ["--import", TSX, packageFile("scripts/facts/coverage.ts"), "--check"];
  await expect(promisify(execFile)(process.execPath, words)).resolves.toMatchObject({ stderr: "" });
});
