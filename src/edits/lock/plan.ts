// Works out every root's lock file in memory. Nothing is written here.
import { survey } from "../../changes/survey.js";
import { byText, groupBy } from "../../common/collections.js";
import { childOf } from "../../common/paths.js";
import type { Proposal } from "../../common/result.js";
import { code } from "../../common/wording.js";
import { Mounter } from "../../modules/mounter.js";
import type { Run } from "../../net/run.js";
import { layoutOf } from "../../policy/layout.js";
import { loadPolicy } from "../../policy/load.js";
import type { Policy } from "../../policy/policy.js";
import { LOCK_FILE } from "../../terraform/file-names.js";
import type { Root } from "../../terraform/repository.js";
import { checkSyntax } from "../../terraform/syntax-check.js";
import type { OpenedTrees } from "../../tree/open.js";
import { addTo, asRead, type ByRoot, emptyPlan, type EstatePlan, lesserGaps, passGate, unreadParts } from "../plan.js";
import { ignoredConfiguration, ignoredFiles } from "../readers.js";
import { draftEntries, type Sharers } from "./entries.js";
import { HashSource } from "./hashes.js";
import { lockText } from "./text.js";

export async function planLocks(opened: OpenedTrees, run: Run, platforms?: string[]): Promise<EstatePlan> {
  const { policy } = await loadPolicy(opened, run.options.config);
  const { roots, trees } = await rootsOnDisk(opened, policy, run);
  const source = new HashSource(run, platforms ?? policy.platforms);
  const plan = emptyPlan();
  const proposals: Proposal[] = [];

  const planFile = async ([file, sharers]: [string, Sharers]): Promise<void> => {
    const [{ engine, lock, ignoredBy }] = sharers;
    const paths = sharers.map(({ path }) => path);
    const say = (list: ByRoot, sentences: string[]): void => paths.forEach((path) => addTo(list, path, sentences));
    const unread = sharers.flatMap(unreadParts);
    if (unread.length) return say(plan.declined, unread);
    const drafts = await draftEntries(sharers, source, policy, run);
    const failures = drafts.flatMap(({ failure }) => failure ?? []);
    if (failures.length) return say(plan.declined, failures);
    say(plan.cautions, sharers.flatMap(lesserGaps));
    if (!lock && !drafts.length) return say(plan.unchanged, ["It needs no provider."]);

    const cautions = drafts.flatMap((draft) => draft.cautions ?? []);
    say(plan.cautions, [...cautions, ...hiddenFromGit(ignoredBy)]);
    const entries = drafts.flatMap(({ entry }) => entry ?? []);
    const text = lockText(entries, engine, lock);
    if (text === lock?.source.text) return say(plan.unchanged, ["The lock is complete."]);
    const changes = drafts.flatMap(({ change }) => change ?? []);
    say(plan.changed, changes.length ? changes : ["The lock gets the layout that `providers lock` gives it."]);
    const edit = { file, start: 0, end: trees.head.text(file)?.length ?? 0, text };
    proposals.push({ edits: [edit], roots: paths, intends: paths.map((root) => ({ kind: "lock", root })) });
  };

  const lockable = roots.filter((root) => {
    const reason = whyNoLock(root);
    if (reason) plan.unchanged.set(root.path, [reason]);
    return !reason;
  });
  await Promise.all(Array.from(groupBy(lockable, lockPathOf), planFile));
  // They came in the order of the registry's answers.
  proposals.sort((a, b) => byText(a.roots.join(), b.roots.join()));
  const { files, refusals } = await passGate(run, trees, proposals);
  for (const [root, refusal] of refusals) {
    for (const list of [plan.changed, plan.cautions]) list.delete(root);
    plan.declined.set(root, [refusal]);
  }
  return { ...plan, files: Array.from(files, ([path, after]) => ({ path, before: trees.head.text(path), after })) };
}

/** The roots as `providers lock` would read them: with their remote modules, and with the files that git ignores. */
async function rootsOnDisk(
  trees: OpenedTrees,
  policy: Policy,
  run: Run,
): Promise<{ roots: Root[]; trees: OpenedTrees }> {
  const { top, head } = trees;
  const mounter = Mounter.of(run, top);
  const plan = { layout: layoutOf(policy, run.options), namedRoots: run.options.roots ?? [], completion: mounter };
  const found = await survey({ ...trees, isVerbatim: true }, plan);
  const tracked = found.diffs.map((diff) => diff.head);
  const directories = tracked.map(({ path }) => path);
  const ignored = new Map([
    ...ignoredConfiguration(top, head, directories),
    ...ignoredFiles(top, head, tracked.map(lockPathOf)),
  ]);
  const repository = ignored.size ? await found.head.withFiles(ignored) : found.head;
  const roots = await Promise.all(
    tracked.map(async (root) => ({ ...(await mounter.fetched(repository, root)), ignoredBy: root.ignoredBy })),
  );
  await checkSyntax(roots, () => false);
  return { roots, trees: await asRead({ ...trees, head: repository.tree }, roots) };
}

function whyNoLock({ lock, oldCore, unit }: Root): string | undefined {
  if (lock) return undefined;
  if (oldCore) return "It runs on a Terraform from before lock files.";
  return unit?.keepsLock === false ? "Terragrunt keeps no lock beside it." : undefined;
}

/** Terragrunt starts from the lock of a unit's module, and keeps the result beside the unit. */
function lockPathOf({ path, unit, lock }: Root): string {
  const isBorrowed = unit?.keepsLock && lock?.path !== childOf(path, LOCK_FILE);
  return lock && !isBorrowed ? lock.path : childOf(unit?.template ?? path, LOCK_FILE);
}

function hiddenFromGit(found: Root["ignoredBy"]): string[] {
  if (!found) return [];
  const problem = `${code(found.pattern)} keeps the lock out of git, so it holds for this machine alone.`;
  return [
    `${found.file}:${found.line}: ${problem} To commit it, take that line out or run ${code("tflockguard fix")}.`,
  ];
}
