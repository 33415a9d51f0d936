import { spawnSync } from "node:child_process";
import { packageFile } from "../../src/common/package.js";

export const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
const READ_ALL = `for (const entry of fs.readdirSync(".", { recursive: true, withFileTypes: true }))
  if (entry.isFile() && entry.name.endsWith(".tf")) fs.readFileSync(path.join(entry.parentPath, entry.name), "utf8");`;
const TFLINT_RULES = ["required_providers", "required_version", "module_version", "module_pinned_source"];

export const FLOOR = [process.execPath, "-e", READ_ALL];
export const TFLINT = [
  "tflint",
  "--recursive",
  "--call-module-type=none",
  "--force",
  ...TFLINT_RULES.map((rule) => `--only=terraform_${rule}`),
];

export function ours(flags: string[]): string[] {
  return [
    process.execPath,
    packageFile("dist/cli.js"),
    "check",
    "--offline",
    "--format=json",
    "--fail-on=never",
    ...flags,
  ];
}

export function isInstalled(program: string): boolean {
  return !spawnSync(program, ["--version"], { env: environment() }).error;
}

/** Wall time, on one processor where taskset exists, so that ratios do not depend on the machine's cores. */
export function seconds(command: string[], cwd: string): number {
  const pinned = isInstalled("taskset") ? ["taskset", "-c", "0", ...command] : command;
  const start = performance.now();
  run(pinned, cwd);
  return (performance.now() - start) / 1000;
}

export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? NaN;
}

/** Also warms the file cache. */
export function peakMegabytes([node = "", ...args]: string[], cwd: string): number {
  return (
    Number(
      run([node, "--import", PRINT_PEAK, ...args], cwd)
        .trim()
        .split("\n")
        .at(-1),
    ) / 1024
  );
}

function run([program = "", ...args]: string[], cwd: string): string {
  const { status, stderr } = spawnSync(program, args, {
    cwd,
    env: environment(),
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  // A run that crashed must not be timed as a fast one.
  if (status !== 0) throw new Error(`${program} ended with status ${status} in ${cwd}: ${stderr}`);
  return stderr;
}

function environment(): NodeJS.ProcessEnv {
  return { ...process.env, TFLINT_DISABLE_VERSION_CHECK: "1" };
}
