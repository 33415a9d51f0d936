// Works out every safe edit in memory. Nothing is written here.
import type { Survey } from "../changes/survey.js";
import { childOf } from "../common/paths.js";
import { relockCommand } from "../common/relock.js";
import type { Finding, Review } from "../common/result.js";
import type { Run } from "../net/run.js";
import { review, type ReviewInput, type ReviewTools } from "../review.js";
import { isOpen } from "../terraform/range.js";
import { LOCK_FILE } from "../terraform/file-names.js";
import { Gitignore } from "../tree/gitignore.js";
import type { OpenedTrees } from "../tree/open.js";
import type { Tree } from "../tree/tree.js";
import { gate } from "./gate.js";
import { ignoredFiles } from "./readers.js";
import { safeProposals } from "./suggestions.js";
import type { FileChange } from "./write.js";

/** Edits to one place take a round each, and a root has far fewer providers than this. */
const MAX_ROUNDS = 100;

export interface FixPlan {
  files: FileChange[];
  fixed: Finding[];
  /** Findings that have an edit which the gate turned down, with the reason. */
  declined: { finding: Finding; reason: string }[];
  /** The one command that writes the locks which are missing or stale. */
  lockCommand?: string;
  /** How many errors and warnings neither an edit nor that command mends. */
  remaining: number;
}

/** Reviews, edits and reviews again until nothing is left to edit, so a second run finds nothing to do. */
export async function planFixes(trees: OpenedTrees, run: Run): Promise<FixPlan> {
  const overlay = new Map<string, string>();
  const edited = new Map<string, string>();
  const fixed = new Map<string, Finding>();
  for (let round = 0, { head } = trees; round < MAX_ROUNDS; round++) {
    const input: ReviewInput = { ...trees, head, isVerbatim: true, purpose: "edits", suppose: withUnlockedRead };
    const result = await review(input, run);
    const findingOf = new Map(
      result.findings.flatMap((finding) =>
        finding.status === "ignored" ? [] : safeProposals(finding).map((proposal) => [proposal, finding] as const),
      ),
    );
    const { files, accepted, declined } = await gate(run, input, [...findingOf.keys()]);
    const revealed = edited.size ? revealedLocks(result, head, trees.top) : new Map<string, string>();
    if (!files.size && !revealed.size) {
      const reasons = new Map(declined.map(([proposal, reason]) => [findingOf.get(proposal) as Finding, reason]));
      return {
        files: Array.from(edited, ([path, after]) => ({ path, before: trees.head.text(path), after })),
        fixed: [...fixed.values()],
        declined: Array.from(reasons, ([finding, reason]) => ({ finding, reason })),
        ...leftOver(result),
      };
    }
    for (const [path, text] of files) for (const texts of [edited, overlay]) texts.set(path, text);
    for (const finding of accepted.flatMap((proposal) => findingOf.get(proposal) ?? []))
      fixed.set(finding.fingerprint, finding);
    for (const [path, text] of revealed) overlay.set(path, text);
    head = await trees.head.withFiles(overlay);
  }
  throw new Error(`the fixes did not settle in ${MAX_ROUNDS} rounds, so none were written`);
}

/** Without a lock, the version that runs today is the newest that the root and all its modules admit. */
async function withUnlockedRead(found: Survey, { mounter, run }: ReviewTools): Promise<Survey> {
  const diffs = found.diffs.map(async (diff) => {
    const { lock, providers, remoteCalls } = diff.head;
    const hasOpenRange = [...providers.values()].some(({ terms }) => isOpen(terms));
    const needsReading =
      !run.options.offline && !lock && hasOpenRange && remoteCalls.some(({ mount, failure }) => !mount && !failure);
    return needsReading ? { ...diff, head: await mounter.fetched(found.head, diff.head) } : diff;
  });
  return { ...found, diffs: await Promise.all(diffs) };
}

/** Lock files that lay on disk all along, and that an edit to a `.gitignore` lets into git. */
function revealedLocks({ roots }: Review, tree: Tree, top: string): Map<string, string> {
  const gitignore = new Gitignore(tree);
  const admitted = roots.map(({ path }) => childOf(path, LOCK_FILE)).filter((path) => !gitignore.patternFor(path));
  return ignoredFiles(top, tree, admitted);
}

function leftOver({ findings }: Review): Pick<FixPlan, "lockCommand" | "remaining"> {
  const open = findings.filter(({ status, severity }) => status !== "ignored" && severity !== "notice");
  const locks = open.filter(({ relock }) => relock);
  const flags = locks.find(({ relock }) => relock?.length)?.relock;
  return {
    lockCommand: locks.length
      ? relockCommand(
          locks.flatMap(({ roots }) => roots),
          flags,
        )
      : undefined,
    remaining: open.length - locks.length,
  };
}
