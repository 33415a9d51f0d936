// Finds the lines with which a pipeline that applies passes over the lock files.
import { isWithin } from "../../common/paths.js";
import type { Tree } from "../../tree/tree.js";
import { isAtlantis } from "./files.js";
import { reachOf } from "./reach.js";
import { resolveDirectory } from "./script.js";
import type { LockBypass, PipelineCommand } from "./types.js";

/** The engine, a wrapper around it or a variable that names it, then any options, then the subcommand. */
const TOOL = String.raw`(?:^|\s)(?:\S*(?:terraform|tofu|terragrunt)|"?\$\S+)\s+(?:\S+\s+){0,8}?`;
const APPLIES = new RegExp(String.raw`${TOOL}apply\b|^uses \S*(?:terraform|tofu)-apply\b`);
const PLANS = new RegExp(String.raw`${TOOL}plan\b|^uses \S*(?:terraform|tofu)-plan\b`);
const UPGRADES = new RegExp(
  String.raw`(?:${TOOL}init\s|^TF_CLI_ARGS_init\s|\bTF_CLI_ARGS_init=)(?:.*\s)?["']?--?upgrade(?:=true)?(?:["')\s]|$)`,
);
const DELETES =
  /(?:^|\s)(?:rm|del|Remove-Item)\s.*(?:\.terraform\.lock|\.lock\.hcl|\.terraform\*)|\.lock\.hcl.*\s(?:-delete|-exec\s+rm)\b/;
/** Signs of a job that only validates, or that renews the locks for someone to review. */
const OTHER_PURPOSE =
  /\s-backend=false\b|\sproviders lock\b|^git commit\b|^uses \S*(?:create-pull-request|auto-commit)/;

/** `locked` are the directories that hold a lock. */
export async function bypassesOf(
  tree: Tree,
  entry: string,
  locked: string[],
): Promise<{ bypasses: LockBypass[]; paths: Set<string> }> {
  const { jobs, paths } = await reachOf(tree, entry);
  const runs = (commands: PipelineCommand[], pattern: RegExp): boolean =>
    commands.some(({ text }) => pattern.test(text));
  if (!isAtlantis(entry) && !runs(jobs.flat(), APPLIES)) return { bypasses: [], paths };

  const mayMeetLock = ({ text, directory }: PipelineCommand): boolean => {
    const place = resolveDirectory(directory, /\s-chdir=(\S+)/.exec(text)?.[1] ?? ".");
    return tree.resolve(place).kind !== "directory" || locked.some((path) => isWithin(path, place));
  };
  const bypasses = jobs
    .filter((job) => isAtlantis(entry) || runs(job, APPLIES) || runs(job, PLANS) || !runs(job, OTHER_PURPOSE))
    .flat()
    .filter(({ isOptional }) => !isOptional)
    .flatMap((command): LockBypass[] => {
      const { text, job, at } = command;
      if (UPGRADES.test(text)) return mayMeetLock(command) ? [{ kind: "upgrade", job, at }] : [];
      return DELETES.test(text) ? [{ kind: "delete", job, at }] : [];
    });
  return { bypasses, paths };
}
