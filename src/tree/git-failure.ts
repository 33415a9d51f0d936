import { UserError } from "../common/errors.js";
import { shellLine } from "../common/shell.js";
import { shorten } from "../common/wording.js";

export const REPAIR = 'Run "git fsck" to see the damage, or clone the repository again.';

/** By what git prints in the C locale. The first that matches is the cause. */
const CAUSES: [sign: RegExp, cause: string, remedy: (directory: string) => string][] = [
  [
    /dubious ownership|unsafe repository/,
    "git will not read a repository that another user owns",
    (directory) =>
      `If you trust it, run: ${shellLine(["git", "config", "--global", "--add", "safe.directory", directory])}`,
  ],
  [
    /bad (\w+ )?config|invalid value for|unable to parse .*config|missing config/,
    "git's configuration is broken",
    () => "Mend that setting.",
  ],
  [
    /index file (corrupt|smaller)|index uses .* extension/,
    "git's index is damaged",
    () => 'Delete .git/index and run "git reset", which unstages everything and keeps your files.',
  ],
  [/No space left|quota exceeded/, "The disk is full", () => "Free some space, also in the temporary directory."],
  [
    /unable to (open|access) (?!'http).*Permission denied/,
    "git may not read a file",
    () => "Give this user access to it.",
  ],
  [
    /from promisor remote/,
    "This partial clone could not fetch what it lacks",
    () => 'Check that "git fetch" works here, or clone without --filter.',
  ],
  [
    /corrupt|inflate|unable to unpack|object file .* is empty|broken ref|bad (tree )?object|not a tree object|(unable to|[Cc]ould not) (read|parse) (tree|commit|[0-9a-f]{40})|packfile .* (does not match|too small|cannot be)/,
    "The repository is damaged",
    () => REPAIR,
  ],
  [
    /^fatal: (not a git repository|invalid gitfile)/,
    "The .git here is not a usable repository",
    () => 'Run "git worktree repair" if this is a moved work tree. Else clone it again, or delete .git.',
  ],
  [/unknown option|unknown repository extension/, "This git is too old", () => "Install git 2.30 or later."],
];

/** A git command that did not succeed. Where the cause is known, the message names it and its remedy. */
export class GitFailure extends UserError {
  /** The fault lies in the repository or the machine, and not in what was asked. */
  readonly isFault: boolean;

  constructor(
    args: string[],
    directory: string,
    readonly status: number | string,
    stderr: string,
  ) {
    const command = args.find((word) => /^[a-z-]+$/.test(word) && !word.startsWith("-"));
    const lines = stderr.split(/[\r\n]+/).map((line) => line.trim().replace(/\.$/, ""));
    // Git warns of much that does not stop it, such as a home directory that it may not read.
    const grave = lines.filter((line) => !/^warning: (?!ignoring broken ref)/.test(line));
    const [sign, cause, remedy] = CAUSES.find(([sign]) => grave.some((line) => sign.test(line))) ?? [];
    // Progress reports and hints come between the lines that matter.
    const complaints = grave.filter((line) => (sign ?? /^(fatal|error|remote: error):/).test(line));
    const said = shorten((complaints.length ? complaints.slice(0, 3) : lines).join(" ").trim(), 400);
    super(
      remedy
        ? `${cause} (${said}). ${remedy(directory)}`
        : `git ${command} failed: ${said || `it ended with ${status}`}.`,
    );
    this.isFault = remedy !== undefined;
  }
}
