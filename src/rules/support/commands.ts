import { COMMON_PLATFORMS } from "../../common/relock.js";
import { pathWord, shellLine } from "../../common/shell.js";
import { code } from "../../common/wording.js";
import type { Configuration } from "../../terraform/configuration.js";
import { isStack } from "../../terraform/module.js";
import type { Hit } from "../rule.js";

/** The words that run the root's own tool in it, from the top of the repository. */
function commandIn({ path, engine, unit }: Configuration, args: string[]): string[] {
  if (unit) return ["terragrunt", "run", ...(path === "." ? [] : ["--working-dir", pathWord(path)]), "--", ...args];
  return [engine === "opentofu" ? "tofu" : "terraform", ...(path === "." ? [] : [`-chdir=${pathWord(path)}`]), ...args];
}

export function run(root: Configuration, ...args: string[]): string {
  return code(shellLine(commandIn(root, args)));
}

/** The engine's own commands that write a root's lock. `providers lock` fails until modules are installed. */
function lockCommand(root: Configuration, platforms: string[]): string {
  const flags = platforms.map((platform) => `-platform=${platform}`);
  if (isStack(root.module)) return run(root, "stacks", "providers-lock", ...flags);
  const hasModules = root.modules.length > 1 || root.remoteCalls.length > 0;
  const lock = commandIn(root, ["providers", "lock", ...flags]);
  return code(hasModules && !root.unit ? shellLine(commandIn(root, ["get"]), lock) : shellLine(lock));
}

/**
 * The remedy for a lock that our own command mends, with the engine's as the alternative. `first` is what to do before
 * that one. Where the lock lacks platforms, `wanted` says how many to name if the policy has none.
 */
export function relock(root: Configuration, listed: string[], first = "", wanted = 0): Pick<Hit, "relock" | "remedy"> {
  const chosen = listed.length ? [] : COMMON_PLATFORMS.slice(0, wanted);
  return {
    relock: chosen.flatMap((platform) => ["--platform", platform]),
    remedy: `Or ${first}run ${lockCommand(root, [...listed, ...chosen])}.`,
  };
}
