import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { onTestFinished, vi } from "vitest";
import { startRegistry } from "../../scripts/locks/registry.js";
import { runCommandLine } from "../../src/commands/index.js";
import { scratchDirectory } from "../support/directory.js";

export const LOCK = ".terraform.lock.hcl";

/** Stands in for the public registries while the test runs. `providers` lists each one's versions, or describes them. */
export async function serveRegistry(providers, modules = {}) {
  const described = Object.entries(providers).map(([name, releases]) => [
    name,
    Array.isArray(releases) ? Object.fromEntries(releases.map((version) => [version, {}])) : releases,
  ]);
  const registry = await startRegistry({ providers: Object.fromEntries(described), modules }, scratchDirectory());
  onTestFinished(registry.close);
  for (const [name, value] of Object.entries(registry.env)) vi.stubEnv(name, value);

  /** A lock as `providers lock` writes it, from entries such as ["acme/widget", "1.2.0", "~> 1.2"]. */
  const lockOf = (entries, platforms = ["linux_amd64"], host = "registry.terraform.io") =>
    [
      `# This file is maintained automatically by "${host.includes("tofu") ? "tofu" : "terraform"} init".\n# Manual edits may be lost in future updates.\n`,
      ...entries.map(
        ([name, version, constraints, hashes = registry.hashes(name, version, platforms)]) =>
          `provider "${host}/${name}" {\n  version     = "${version}"\n  constraints = "${constraints}"\n  hashes = [\n${hashes.map((hash) => `    "${hash}",\n`).join("")}  ]\n}\n`,
      ),
    ].join("\n");
  return Object.assign(registry, { lockOf, downloads: () => registry.requests.filter((url) => url.endsWith(".zip")) });
}

export async function run(...args) {
  const { output, status } = await runCommandLine(args, { colour: false, onProgress: () => undefined });
  return { output: output.toString(), status };
}

export const read = (directory, name = LOCK) => readFileSync(path.join(directory, name), "utf8");

export const gitApply = (directory, input) => spawnSync("git", ["apply"], { cwd: directory, input }).status;

/** A module that requires these providers, by source. */
export function requiring(constraints) {
  const lines = Object.entries(constraints).map(
    ([source, version]) => `    ${source.split("/").at(-1)} = { source = "${source}", version = "${version}" }\n`,
  );
  return `terraform {\n  required_providers {\n${lines.join("")}  }\n}\n`;
}

export const rootOf = (constraints) => `${requiring(constraints)}terraform {\n  backend "local" {}\n}\n`;

export const calling = (source) => `module "m" {\n  source = "${source}"\n}\n`;

export const unitOf = (source, more = "") => `terraform {\n  source = "${source}"\n${more}}\n`;
