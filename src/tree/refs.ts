// Names of commits. Only a failure takes further git processes, to find out why.
import { UserError } from "../common/errors.js";
import { REPAIR } from "./git-failure.js";
import { askGit } from "./git.js";

const DEEPEN =
  'This clone is shallow. Fetch the branches that you compare with "git fetch --unshallow origin BRANCH:BRANCH", or ' +
  'clone with "fetch-depth: 0" (GitHub) or "GIT_DEPTH: 0" (GitLab).';

const resolve = (top: string, name: string): Promise<string | undefined> =>
  askGit(top, ["rev-parse", "--verify", "--quiet", "--end-of-options", name]);

export async function commitOf(top: string, ref: string): Promise<string> {
  const sha = await resolve(top, `${ref}^{commit}`);
  if (sha) return sha;
  throw new UserError(`git knows no commit "${ref}". ${await whyUnknown(top, ref)}`);
}

export async function mergeBaseOf(top: string, base: string, head: string): Promise<string> {
  const asked = askGit(top, ["merge-base", "--end-of-options", base, head]);
  const sha = await asked.catch(() => undefined);
  if (sha) return sha;
  // The likeliest cause is a ref that does not exist, which this names. Any other failure comes next.
  for (const ref of [base, head]) await commitOf(top, ref);
  await asked;
  const remedy = (await isShallow(top)) ? DEEPEN : "Their histories are unrelated, so name another base.";
  throw new UserError(`${base} and ${head} have no commit in common. ${remedy}`);
}

/** Undefined before the first commit. */
export async function headOf(top: string): Promise<string | undefined> {
  const sha = await resolve(top, "HEAD");
  // Git can name a branch that has no commit yet, but not one whose file is damaged.
  if (sha || (await askGit(top, ["symbolic-ref", "--quiet", "HEAD"]).catch(() => undefined))) return sha;
  throw new UserError(`The current branch is damaged. ${REPAIR}`);
}

export async function isShallow(top: string): Promise<boolean> {
  return (await askGit(top, ["rev-parse", "--is-shallow-repository"])) === "true";
}

async function whyUnknown(top: string, ref: string): Promise<string> {
  // A whole id resolves to itself, whether or not the object is here.
  const id = await resolve(top, ref);
  if (id && id !== ref.toLowerCase()) {
    const isHere = (await askGit(top, ["cat-file", "-e", id])) !== undefined;
    return isHere ? "That names a file or a tree." : `It points at an object that is missing. ${REPAIR}`;
  }
  if (await resolve(top, `refs/remotes/origin/${ref}`)) return `Use "origin/${ref}".`;
  if (await isShallow(top)) return DEEPEN;
  if (!(await headOf(top))) return "This branch has no commit yet. Use --staged, or commit first.";
  return 'Check the spelling, or run "git fetch" first.';
}
