// Works out every safe edit in memory. Nothing is written here.
import { lstatSync, readFileSync } from "node:fs";
import { groupBy, unique } from "../common/collections.js";
import { childOf } from "../common/paths.js";
import type { Run } from "../net/run.js";
import type { Edit, Finding, Review } from "../common/result.js";
import { applyEdits } from "../hcl/edits.js";
import { overlap } from "../verdict/fixes.js";
import { review } from "../review.js";
import { LOCK_FILE } from "../terraform/file-names.js";
import { Gitignore } from "../tree/gitignore.js";
import type { OpenedTrees } from "../tree/open.js";
import type { Tree } from "../tree/tree.js";

/** Edits to one place take a round each, and a root has far fewer providers than this. */
const MAX_ROUNDS = 100;
const MENDED_BY_LOCKING = ["lock-missing", "lock-entry-missing", "lock-platforms", "lock-hashes-dropped"];

export interface FileChange {
  path: string;
  before: string;
  after: string;
}

export interface FixPlan {
  files: FileChange[];
  fixed: Finding[];
  lockCommands: string[];
  /** How many errors and warnings neither an edit nor one of those commands mends. */
  remaining: number;
}

/** Reviews, edits and reviews again until nothing is left to edit, so a second run finds nothing to do. */
export async function planFixes(trees: OpenedTrees, run: Run): Promise<FixPlan> {
  const overlay = new Map<string, string>();
  const edited = new Map<string, string>();
  const fixed = new Map<string, Finding>();
  for (let round = 0, { head } = trees; round < MAX_ROUNDS; round++) {
    const result = await review({ ...trees, head }, run);
    const chosen = chooseFixable(result, head);
    const revealed = edited.size ? revealedLocks(result, head, trees.top) : [];
    if (!chosen.length && !revealed.length) {
      const files = Array.from(edited, ([path, after]) => ({ path, before: trees.head.text(path) ?? "", after }));
      return { files, fixed: [...fixed.values()], ...leftOver(result) };
    }
    const allEdits = chosen.flatMap(({ fix }) => fix);
    for (const [path, edits] of groupBy(allEdits, ({ file }) => file)) {
      const text = applyEdits(head.text(path) ?? "", edits);
      edited.set(path, text);
      overlay.set(path, text);
    }
    for (const finding of chosen) fixed.set(finding.fingerprint, finding);
    for (const path of revealed) overlay.set(path, readFileSync(`${trees.top}/${path}`, "utf8"));
    head = await trees.head.withFiles(overlay);
  }
  throw new Error(`the fixes did not settle in ${MAX_ROUNDS} rounds, so none were written`);
}

function chooseFixable({ findings }: Review, tree: Tree): Finding[] {
  const broken = new Set(findings.filter(({ rule }) => rule === "config-invalid").map(({ file }) => file));
  const isOffLimits = ({ file }: Edit): boolean => broken.has(file) || tree.isInSubmodule(file);
  const taken = new Map<string, Edit[]>();
  return findings.filter((finding) => {
    const edits = finding.status === "ignored" ? [] : finding.fix;
    const clashes = (edit: Edit): boolean => taken.get(edit.file)?.some((other) => overlap(edit, other)) ?? false;
    if (!edits.length || edits.some(isOffLimits) || edits.some(clashes)) return false;
    for (const edit of edits) taken.set(edit.file, [...(taken.get(edit.file) ?? []), edit]);
    return true;
  });
}

/** Lock files that lay on disk all along, and that an edit to a `.gitignore` lets into git. */
function revealedLocks({ roots }: Review, tree: Tree, top: string): string[] {
  const gitignore = new Gitignore(tree);
  return roots
    .map(({ path }) => childOf(path, LOCK_FILE))
    .filter((path) => !tree.entryAt(path) && !gitignore.patternFor(path))
    .filter((path) => lstatSync(`${top}/${path}`, { throwIfNoEntry: false })?.isFile());
}

function leftOver({ findings, roots }: Review): Pick<FixPlan, "lockCommands" | "remaining"> {
  const open = findings.filter(({ status, severity }) => status !== "ignored" && severity !== "notice");
  const needLocking = new Set(
    open.filter(({ rule }) => MENDED_BY_LOCKING.includes(rule)).flatMap((finding) => finding.roots),
  );
  return {
    lockCommands: unique(roots.filter(({ path }) => needLocking.has(path)).map(({ lockCommand }) => lockCommand)),
    remaining: open.filter(({ rule }) => !MENDED_BY_LOCKING.includes(rule)).length,
  };
}
