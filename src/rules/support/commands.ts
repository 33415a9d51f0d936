import type { Engine } from "../../common/result.js";
import { code } from "../../common/wording.js";
import type { Configuration } from "../../terraform/configuration.js";

export function binaryOf(engine: Engine): string {
  return engine === "opentofu" ? "tofu" : "terraform";
}

/** A shell command that runs the root's own tool in it, from the top of the repository. */
function commandIn({ path, engine, unit }: Configuration, args: string): string {
  const directory = /^[\w./@+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
  if (unit) return `terragrunt run ${path === "." ? "" : `--working-dir ${directory} `}-- ${args}`;
  return `${binaryOf(engine)} ${path === "." ? "" : `-chdir=${directory} `}${args}`;
}

export function run(root: Configuration, args: string): string {
  return code(commandIn(root, args));
}

/** The commands that write a root's lock. `providers lock` fails until modules are installed. */
export function lockCommand(root: Configuration, platforms: string[]): string {
  const lock = commandIn(root, ["providers lock", ...platforms.map((platform) => `-platform=${platform}`)].join(" "));
  const hasModules = root.modules.length > 1 || root.remoteCalls.length > 0;
  return hasModules && !root.unit ? `${commandIn(root, "get")} && ${lock}` : lock;
}

/** For advice on platforms where the policy names none. */
export function platformsOr(platforms: string[]): string[] {
  return platforms.length ? platforms : ["linux_amd64", "darwin_arm64"];
}
