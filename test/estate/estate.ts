// A registry, git hosts and roots for the tests of `outdated` and `preview`.
import path from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { runCommandLine } from "../../src/commands/index.js";
import { serveGit } from "../support/git-host.js";
import { serveModules } from "../support/module-registry.js";
import { commit, git, gitWith, repository, scratch } from "../support/scratch.js";
import { serve } from "../support/server.js";
import { lock, settings, under } from "../support/terraform.js";

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

/** `providers` gives the age in days of each release of `hashicorp/NAME`. */
export async function services({ providers = {}, modules = {}, routes = {} }) {
  const known = {};
  for (const [name, ages] of Object.entries(providers)) {
    known[`/hashicorp/${name}/versions`] = { versions: Object.keys(ages).map((version) => ({ version })) };
    for (const [version, days] of Object.entries(ages))
      known[`/hashicorp/${name}/${version}`] = { published_at: daysAgo(days) };
  }
  const server = await serveModules(modules, { ...known, ...routes });
  vi.stubEnv("TFLOCKGUARD_OPENTOFU_API_URL", server.url);
  onTestFinished(() => void vi.unstubAllEnvs());
  return server;
}

/** A repository that stands at `https://github.com/acme/modules`. `release` commits files and tags them. */
export async function gitHost() {
  const directory = repository();
  const backend = (response, request) => serveGit(directory, response, request);
  const server = await serve({ "/acme/modules/info/refs": backend, "/acme/modules/git-upload-pack": backend });
  const config = scratch({ config: `[url "${server.url}/"]\ninsteadOf = https://github.com/\n` });
  vi.stubEnv("GIT_CONFIG_GLOBAL", path.join(config, "config"));
  return {
    release(files, ...tags) {
      commit(directory, files);
      for (const tag of tags) git(directory, "tag", tag);
      return git(directory, "rev-parse", "HEAD");
    },
    annotate: (tag, days) => gitWith({ GIT_COMMITTER_DATE: daysAgo(days) }, directory, ["tag", "-m", "release", tag]),
  };
}

/** `providers` gives each `[constraint, locked version]`. Without versions there is no lock. */
export function rootAt(directory, providers, main = "") {
  const column = (index) => Object.fromEntries(Object.entries(providers).map(([name, pair]) => [name, pair[index]]));
  const isLocked = Object.values(column(1)).some(Boolean);
  return under(directory, {
    "versions.tf": settings(column(0), directory.replace(/\W/g, "")),
    "main.tf": main,
    ...(isLocked && { ".terraform.lock.hcl": lock(column(1)) }),
  });
}

export const call = (name, source, ...lines) =>
  `module "${name}" {\n${[`source = "${source}"`, ...lines].map((line) => `  ${line}\n`).join("")}}\n`;

export async function run(...args) {
  const { output, status } = await runCommandLine(args, { colour: false, onProgress: () => undefined });
  return { output: String(output), status };
}

export async function outdated(files, ...flags) {
  const directory = typeof files === "string" ? files : scratch(files);
  const { output, status } = await run("outdated", directory, "--format", "json", ...flags);
  expect(status).toBe(0);
  return JSON.parse(output.replaceAll(directory, "DIR"));
}

/** Each change as "root address from admitted to". */
export const moves = ({ changes }) =>
  changes.map(
    ({ root, address, from, admitted, to }) => `${root} ${address.split("/").at(-1)} ${from} ${admitted} ${to}`,
  );

export const states = ({ inventory }) => inventory.map(({ name, state }) => `${name} ${state}`);

export const obstacles = ({ findings }) =>
  findings
    .filter(({ rule, severity }) => severity !== "notice" && !rule.endsWith("-upgrade"))
    .map(({ rule, file, line }) => `${rule} ${file}:${line}`);
