// Times the built CLI on a pull request that bumps one remote module, against a registry and git host on loopback.
//   npm run bench-modules -- CLONE...   beside `terraform get`, in a root that calls each of these public modules
//   npm run bench-modules               growth with the number of modules fetched, and of calls
import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { withTemporaryDirectory } from "../src/common/cleanup.js";
import type { Report } from "../src/index.js";
import { median, PRINT_PEAK } from "./bench/measure.js";
import { CLI, type Ending, runProgram } from "./locks/programs.js";
import { type Clone, openClone } from "./modules/clones.js";
import { generatedModule, MODULE_SHAPES, pullRequest, rootCalling } from "./modules/generate.js";
import { type ModuleHosts, startHosts } from "./modules/hosts.js";

const ROUNDS = 5;
const STAT = "/proc/self/stat";
const CHECK = [
  ...CLI.toSpliced(1, 0, "--import", PRINT_PEAK),
  "check",
  "--base=HEAD~",
  "--format=json",
  "--probe=none",
];

interface Timing {
  seconds: number;
  /** In seconds, with the git host's. Unlike the wall time, it does not depend on free processors. */
  cpu: number;
  megabytes: number;
  /** Requests to the git host. */
  downloads: number;
}

const clones = await Promise.all(process.argv.slice(2).map(openClone));
await withTemporaryDirectory("tflockguard-bench-", (scratch) =>
  clones.length ? besideTerraform(scratch) : growth(scratch),
);

/** Every call is on its module's newest release, but the first, which the pull request moves there. */
async function besideTerraform(scratch: string): Promise<void> {
  const hosts = await startHosts(clones, scratch);
  const at = (first: number): string =>
    rootCalling(clones.map(({ address, releases }, index) => [address, releases.at(index ? -1 : first)?.version.text]));
  const top = pullRequest(scratch, { "main.tf": at(-2) }, { "main.tf": at(-1) });
  const rounds: Record<"cold" | "warm" | "theirs", Timing>[] = [];
  // In turns, so that a slow moment of the machine falls on both sides of the ratio.
  while (rounds.length < ROUNDS) {
    const [cold, warm] = [await check(top, hosts, true), await check(top, hosts, false)];
    const [theirs, { stderr }] = await timed(["terraform", "get"], top, hosts);
    // It goes on to object that the calls set no inputs, so its status says nothing.
    if (!clones.every((_, index) => existsSync(`${top}/.terraform/modules/m${index}/.git`))) throw new Error(stderr);
    rmSync(path.join(top, ".terraform"), { recursive: true });
    rounds.push({ cold, warm, theirs });
  }
  hosts.close();
  console.log(`${clones.length} calls, ${clones[0]?.address} moves, medians of ${ROUNDS} rounds`);
  for (const [side, name] of [
    ["cold", "cold cache"],
    ["warm", "warm cache"],
    ["theirs", "terraform get"],
  ] as const) {
    const downloads = Math.max(...rounds.map((round) => round[side].downloads));
    console.log(`${name.padEnd(24)}${describe(rounds.map((round) => round[side]))}, ${downloads} git requests`);
  }
  for (const key of ["seconds", "cpu"] as const) {
    const ratios = rounds.map(({ cold, theirs }) => cold[key] / theirs[key]);
    console.log(
      `${`cold / get, ${key}`.padEnd(24)}${median(ratios).toFixed(2)}, at worst ${Math.max(...ratios).toFixed(2)}`,
    );
  }
}

async function growth(scratch: string): Promise<void> {
  const { directory, releases } = await openClone(generatedModule(scratch));
  for (const [shape, { sizes, calls }] of Object.entries(MODULE_SHAPES)) {
    const addresses = new Set(calls(Math.max(...sizes), "1.0.0").map(([address]) => address));
    const served = Array.from(addresses, (address): Clone => ({ address, directory, releases }));
    const hosts = await startHosts(served, scratch);
    const cases = sizes.map((size) => {
      const [before, after] = ["1.0.0", "2.0.0"].map((version) => ({ "main.tf": rootCalling(calls(size, version)) }));
      return { size, top: pullRequest(scratch, before ?? {}, after ?? {}), timings: [] as Timing[] };
    });
    for (let round = 0; round < 3; round++)
      for (const { top, timings } of cases) timings.push(await check(top, hosts, true));
    hosts.close();
    for (const [index, { size, timings }] of cases.entries()) {
      const smaller = cases[index - 1]?.timings;
      const factor = (key: keyof Timing): string =>
        median(timings.map((timing, round) => timing[key] / (smaller?.[round]?.[key] ?? NaN))).toFixed(1);
      const factors = smaller
        ? `, time × ${factor("seconds")}, CPU × ${factor("cpu")}, memory × ${factor("megabytes")}`
        : "";
      console.log(`${`${shape}: ${size}`.padEnd(24)}${describe(timings)}${factors}`);
    }
  }
}

async function check(top: string, hosts: ModuleHosts, isCold: boolean): Promise<Timing> {
  if (isCold) rmSync(hosts.env.TFLOCKGUARD_CACHE_DIR ?? "", { recursive: true, force: true });
  const [timing, { stdout, stderr }] = await timed(CHECK, top, hosts);
  // A run that left a module unread must not be timed as a fast one.
  const { changes, gaps } = JSON.parse(stdout) as Report;
  const moves = changes.filter(({ subject }) => subject === "module");
  if (
    !moves.length ||
    moves.some(({ coverage }) => coverage !== "full") ||
    gaps.some(({ code }) => code === "remote-module")
  )
    throw new Error(`Not every module was read: ${JSON.stringify(gaps)}`);
  return { ...timing, megabytes: Number(stderr.trim().split("\n").at(-1)) / 1024 };
}

async function timed(command: string[], top: string, { env, requests }: ModuleHosts): Promise<[Timing, Ending]> {
  requests.length = 0;
  const [start, used] = [performance.now(), childrenCpu()];
  const ending = await runProgram(command, top, { ...env, HOME: path.dirname(top) });
  const seconds = (performance.now() - start) / 1000;
  const downloads = requests.filter((request) => request.startsWith("/github.com/")).length;
  return [{ seconds, cpu: childrenCpu() - used, downloads, megabytes: NaN }, ending];
}

/** Only Linux tells it, in hundredths of a second. */
function childrenCpu(): number {
  const fields = existsSync(STAT) ? readFileSync(STAT, "utf8").replace(/.*\) /, "").split(" ") : [];
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

function describe(timings: Timing[]): string {
  const middle = (key: keyof Timing): number => median(timings.map((timing) => timing[key]));
  const memory = middle("megabytes") ? `, ${middle("megabytes").toFixed(0)} MB` : "";
  return `${middle("seconds").toFixed(2)} s, ${middle("cpu").toFixed(2)} s of CPU${memory}`;
}
