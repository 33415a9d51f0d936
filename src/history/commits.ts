import { UserError } from "../common/errors.js";
import { askGit, git, records } from "../tree/git.js";
import { type Entry, kindOfMode } from "../tree/source.js";

export interface Commit {
  sha: string;
  /** When it was committed, in UTC. For a merge or a squash, that is when the change reached the branch. */
  date: string;
  subject: string;
}

/** A commit on the branch's own line. */
export interface CommitStep extends Commit {
  /** Its first parent. Undefined for the first commit, and at the edge of a shallow clone. */
  parent: string | undefined;
}

export interface CommitEntry {
  path: string;
  /** Undefined where the commit added the file. */
  before: Entry | undefined;
}

const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** Newest first, along first parents: what a side branch did before its merge was never in force. */
export async function listCommits(top: string, head: string, since?: string): Promise<CommitStep[]> {
  const cutoff = since === undefined ? undefined : await cutoffOf(top, since);
  const exclude = typeof cutoff === "string" ? [`^${cutoff}`] : [];
  const output = await git(top, [
    "rev-list",
    "--first-parent",
    "--format=%x00%H %ct %P%x00%s%x00",
    head,
    ...exclude,
    "--",
  ]);
  const steps = [...output.toString().matchAll(/\0(\w+) (\d*) (\w*)[^\0]*\0([^\0]*)\0/g)].map(
    ([, sha = "", seconds, parent, subject = ""]): CommitStep => ({
      sha,
      date: new Date(Number(seconds) * 1000).toISOString().replace(".000", ""),
      subject,
      parent: parent || undefined,
    }),
  );
  const end = typeof cutoff === "number" ? steps.findIndex(({ date }) => Date.parse(date) < cutoff) : -1;
  return end < 0 ? steps : steps.slice(0, end);
}

/** A time, or the id of a commit. */
async function cutoffOf(top: string, since: string): Promise<number | string> {
  const [, day, time = "00:00", zone = "Z"] = DATE.exec(since) ?? [];
  const moment = Date.parse(`${day}T${time}${zone}`);
  // Date.parse turns 30 February into a day in March.
  if (day && !Number.isNaN(moment) && new Date(day).toISOString().startsWith(day)) return moment;
  const sha = await askGit(top, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${since}^{commit}`]);
  if (sha) return sha;
  throw new UserError(`--since ${since} is neither a date such as 2026-01-31 nor a commit that git knows.`);
}

/** What each commit changed against its first parent, by commit, through one git process. */
export async function changesOf(top: string, steps: CommitStep[]): Promise<Map<string, CommitEntry[]>> {
  const input = steps.flatMap(({ sha, parent }) => (parent ? `${sha} ${parent}\n` : [])).join("");
  const fields = records(await git(top, ["diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames"], { input }));
  const changes = new Map<string, CommitEntry[]>();
  let current: CommitEntry[] = [];
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index] ?? "";
    if (!field.startsWith(":")) {
      changes.set(field, (current = []));
      continue;
    }
    const [mode = "", , id, , status] = field.slice(1).split(" ");
    const path = fields[++index] ?? "";
    current.push({ path, before: status === "A" ? undefined : { path, kind: kindOfMode(mode), id } });
  }
  return changes;
}

/** The earlier path of each file that git takes a commit to have moved. */
export async function renamesOf(top: string, { sha, parent = sha }: CommitStep): Promise<Map<string, string>> {
  const fields = records(
    await git(top, ["diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", parent, sha]),
  );
  const renames = new Map<string, string>();
  for (let index = 0; index + 2 < fields.length; index += 3)
    renames.set(fields[index + 2] ?? "", fields[index + 1] ?? "");
  return renames;
}
