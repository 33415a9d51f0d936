// Times the built CLI on a pull request that moves to a release which the bundle lacks, and checks that it says what the
// whole bundle says. It needs Linux, and no network.
// Usage: npm run bench-probe -- OLD NEW [DIRECTORY [ROOT]]
// OLD and NEW are builds of two bundled releases, named `terraform-provider-TYPE_vVERSION`. ROOT lies in DIRECTORY.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { withTemporaryDirectory } from "../src/common/cleanup.js";
import { packageFile } from "../src/common/package.js";
import { REGISTRIES } from "../src/common/registries.js";
import { type BundleIndex, bundledFacts } from "../src/providers/facts/bundled.js";
import { PLATFORM } from "../src/registry/packages.js";
import type { Report } from "../src/report/json-types.js";
import { LOCK_FILE } from "../src/terraform/file-names.js";
import { writeFiles } from "../test/support/files.js";
import { median } from "./bench/measure.js";
import { watch, type WatchedRun } from "./bench/watch.js";
import { type LoopbackRegistry, startRegistry } from "./locks/registry.js";

const WARM_ROUNDS = 5;
const GIT = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "commit.gpgsign=false"];

function buildAt(file = ""): { type: string; version: string; binary: Buffer } {
  const [, type = "", version = ""] = /terraform-provider-(\w+)_v([\d.]+)$/.exec(file) ?? [];
  if (!bundledFacts(`hashicorp/${type}`)?.versions.includes(version))
    throw new Error("Name the builds of two bundled releases, each called terraform-provider-TYPE_vVERSION.");
  return { type, version, binary: readFileSync(file) };
}

const [oldFile, newFile, directory, root = "."] = process.argv.slice(2);
const [older, newer] = [buildAt(oldFile), buildAt(newFile)];
const provider = `hashicorp/${newer.type}`;

/** Two commits, which differ in the root's lock and in an override of its constraint. */
function writePullRequest(top: string, registry: LoopbackRegistry): void {
  const filter = (file: string): boolean => ![".git", ".terraform"].includes(path.basename(file));
  cpSync(directory ?? packageFile("fixtures", "bench", newer.type), top, {
    recursive: true,
    verbatimSymlinks: true,
    filter,
  });
  const git = (...args: string[]): unknown => execFileSync("git", [...GIT, ...args], { cwd: top, stdio: "pipe" });
  git("init");
  for (const { type, version } of [older, newer]) {
    const hashes = JSON.stringify(registry.hashes(provider, version, [PLATFORM]));
    const requirement = `${type} = { source = "${provider}", version = "${version}" }`;
    writeFiles(path.join(top, root), {
      "bench_override.tf": `terraform {\n  required_providers {\n    ${requirement}\n  }\n}\n`,
      [LOCK_FILE]: `provider "${REGISTRIES.terraform}/${provider}" {\n  version = "${version}"\n  hashes = ${hashes}\n}\n`,
    });
    git("add", "--all", "--force");
    git("commit", "--message", version);
  }
}

/** The package as it was before a release came out. Facts are read by their place in `versions`, so it ends there. */
function copyPackageBefore(version: string, copy: string): void {
  for (const name of ["package.json", "dist", "data"])
    cpSync(packageFile(name), path.join(copy, name), { recursive: true });
  const file = path.join("data", "facts", provider, "index.json");
  const index = JSON.parse(readFileSync(packageFile(file), "utf8")) as BundleIndex;
  const versions = index.versions.slice(0, index.versions.indexOf(version));
  writeFiles(copy, { [file]: JSON.stringify({ ...index, versions }) });
}

function conclusionsOf({ stdout }: WatchedRun): string[] {
  const { risk, coverage, findings } = JSON.parse(stdout) as Report;
  const found = findings.filter(({ status }) => status === "new");
  return [
    `coverage ${coverage}`,
    `risk ${risk}`,
    ...found.map(({ severity, rule, file, line, message }) => `${severity} ${rule} ${file}:${line} ${message}`),
  ];
}

await withTemporaryDirectory("tflockguard-bench-", async (scratch) => {
  const platforms = [PLATFORM];
  const releases = [older, newer].map(({ version, binary }) => [version, { binary, platforms }] as const);
  const registry = await startRegistry({ providers: { [provider]: Object.fromEntries(releases) } }, scratch);
  const [top, copy] = [path.join(scratch, "repository"), path.join(scratch, "package")];
  const check = (cli: string, ...flags: string[]): Promise<WatchedRun> => {
    const args = ["check", "--base=HEAD~", `--root=${root}`, "--engine=terraform", "--format=json", "--fail-on=never"];
    return watch([process.execPath, cli, ...args, ...flags], top, { ...registry.env, HOME: scratch });
  };
  try {
    writePullRequest(top, registry);
    const expected = conclusionsOf(await check(packageFile("dist", "cli.js"), "--probe=none"));
    console.log(`${provider} ${older.version} to ${newer.version}. The whole bundle says:\n  ${expected.join("\n  ")}`);

    for (const [name, { version }] of Object.entries({ "the new release": newer, "both releases": older })) {
      copyPackageBefore(version, copy);
      rmSync(path.join(scratch, "cache"), { recursive: true, force: true });
      const cold = await check(path.join(copy, "dist", "cli.js"));
      const warm: WatchedRun[] = [];
      while (warm.length < WARM_ROUNDS) warm.push(await check(path.join(copy, "dist", "cli.js")));

      const differences = new Set(
        [cold, ...warm]
          .map(conclusionsOf)
          .flatMap((said) => [
            ...said.filter((line) => !expected.includes(line)).map((line) => `only the probe: ${line}`),
            ...expected.filter((line) => !said.includes(line)).map((line) => `only the bundle: ${line}`),
          ]),
      );
      const [coverage] = conclusionsOf(cold);
      if (differences.size > 0 || coverage !== "coverage full" || cold.downloadSeconds === 0) process.exitCode = 1;
      console.log(`Without ${name}: ${coverage}, ${differences.size} differences`);
      for (const difference of differences) console.log(`  ${difference}`);
      console.log(`  cold, download aside     ${(cold.seconds - cold.downloadSeconds).toFixed(1)} s`);
      console.log(`  download and unpacking   ${cold.downloadSeconds.toFixed(1)} s`);
      console.log(`  processor time of both   ${cold.processorSeconds.toFixed(1)} s`);
      console.log(`  peak memory              ${cold.megabytes.toFixed(0)} MB`);
      console.log(`  warm                     ${median(warm.map(({ seconds }) => seconds)).toFixed(2)} s`);
      console.log(`  its processor time       ${median(warm.map((run) => run.processorSeconds)).toFixed(2)} s`);
    }
  } finally {
    registry.close();
  }
});
