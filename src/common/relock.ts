import { ancestry, isWithin } from "./paths.js";
import { pathWord, shellLine } from "./shell.js";
import { code } from "./wording.js";

/** Those that Terraform runs on in practice, the likeliest first. */
export const COMMON_PLATFORMS = ["linux_amd64", "darwin_arm64", "darwin_amd64", "linux_arm64", "windows_amd64"];

/** The one command that mends the locks of all these roots. */
export function relockCommand(roots: readonly string[], flags: readonly string[] = []): string {
  // The directory that a Terragrunt stack generates is not there to be named.
  const start = (roots[0] ?? ".").replace(/(^|\/)\.terragrunt-stack\/.*/s, "") || ".";
  const directory = ancestry(start).find((above) => roots.every((root) => isWithin(root, above))) ?? ".";
  return shellLine(["tflockguard", "lock", pathWord(directory), ...flags]);
}

export function relockAdvice(roots: readonly string[], flags: readonly string[]): string {
  return `Run ${code(relockCommand(roots, flags))} and commit the ${roots.length > 1 ? "locks" : "lock"}.`;
}
