// Turns the flags that commands share into settings.
import { UserError } from "../common/errors.js";
import type { Options } from "../common/options.js";
import { configPath, type OpenedTrees, openTrees } from "../tree/open.js";
import type { Terminal } from "./command.js";
import { oneOf, type parseFlags } from "./flags.js";

/** History is always offline, and takes that flag so that one set of flags can serve every command. */
export const COMMON_FLAGS = {
  config: { type: "string" },
  root: { type: "string", multiple: true },
  engine: { type: "string" },
  offline: { type: "boolean" },
} as const;

export const REVIEW_FLAGS = {
  base: { type: "string" },
  ...COMMON_FLAGS,
  probe: { type: "string", multiple: true },
  "registry-host": { type: "string", multiple: true },
} as const;

export const CHECK_FLAGS = {
  ...REVIEW_FLAGS,
  head: { type: "string" },
  staged: { type: "boolean" },
  format: { type: "string" },
  "fail-on": { type: "string" },
  plan: { type: "string", multiple: true },
} as const;

export type CheckFlags = ReturnType<typeof parseFlags<typeof CHECK_FLAGS>>["values"];

export async function requestOf(
  flags: CheckFlags,
  directory: string,
  terminal: Terminal,
): Promise<[OpenedTrees, Options]> {
  const settings = optionsOf(flags, terminal);
  const trees = await openTrees(directory, flags);
  return [trees, { ...settings, config: flags.config && configPath(flags.config, trees) }];
}

export function optionsOf(flags: CheckFlags, { onProgress }: Terminal): Options {
  return {
    config: flags.config,
    roots: flags.root,
    engine: engineOf(flags),
    failOn: oneOf("fail-on", flags["fail-on"], ["error", "warning", "never"]),
    offline: flags.offline,
    probe: flags.probe,
    plans: flags.plan && plansOf(flags.plan),
    registryHosts: flags["registry-host"],
    githubToken: process.env.GITHUB_TOKEN,
    onProgress,
  };
}

export function engineOf({ engine }: Pick<CheckFlags, "engine">): Options["engine"] {
  return oneOf("engine", engine, ["terraform", "opentofu"]);
}

function plansOf(pairs: string[]): Record<string, string> {
  const plans = new Map<string, string>();
  for (const pair of pairs) {
    const [, root, file] = /^(.+?)=(.+)$/s.exec(pair) ?? [];
    if (!root || !file) throw new UserError(`--plan ${pair} must be ROOT=FILE, as in live/app=plan.json.`);
    if (plans.has(root)) throw new UserError(`--plan names ${root} twice. Give one plan for each root.`);
    plans.set(root, file);
  }
  return Object.fromEntries(plans);
}
