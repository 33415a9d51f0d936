import { code } from "../common/wording.js";
import type { Command } from "../evidence/pipeline-commands.js";
import type { Pipeline } from "../evidence/pipelines.js";
import type { Hit } from "./rule.js";

/** The engine, a wrapper around it or a variable that names it, then any options, then the subcommand. */
const TOOL = String.raw`(?:^|\s)(?:\S*(?:terraform|tofu|terragrunt)|"?\$\S+)\s+(?:\S+\s+){0,8}?`;
const APPLIES = new RegExp(String.raw`${TOOL}apply\b|^uses \S*(?:terraform|tofu)-apply\b`);
const UPGRADES = new RegExp(
  String.raw`(?:${TOOL}init|^TF_CLI_ARGS_init)\s(?:.*\s)?["']?--?upgrade(?:=true)?(?:["'\s]|$)`,
);
const DELETES =
  /(?:^|\s)(?:rm|del|Remove-Item)\s.*(?:\.terraform\.lock|\.lock\.hcl|\.terraform\*)|\.lock\.hcl.*\s(?:-delete|-exec\s+rm)\b/;

/** Judges a CI pipeline in a repository that commits lock files. */
export function lockBypassed({ name, commands }: Pipeline): Hit[] {
  if (!commands.some(({ text }) => APPLIES.test(text))) return [];
  const hit = ({ at, job }: Command, kind: string, what: string, remedy: string): Hit => ({
    at,
    subject: `${name} ${job} ${kind}`,
    title: `${code(name)} bypasses the lock files`,
    problem: `This pipeline applies, and ${what}, so it deploys provider versions that nobody reviewed.`,
    remedy: `${remedy} and run ${code("init -lockfile=readonly")}. Upgrade in pull requests.`,
  });
  return commands.flatMap((command) => {
    if (UPGRADES.test(command.text))
      return [hit(command, "upgrade", `runs ${code("init -upgrade")}`, `Drop ${code("-upgrade")}`)];
    return DELETES.test(command.text) ? [hit(command, "delete", "deletes lock files", "Keep them,")] : [];
  });
}
