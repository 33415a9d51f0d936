// What `lock` and `upgrade` print.
import { byText, cached, groupBy } from "../common/collections.js";
import { count, inert, listOf } from "../common/wording.js";
import type { ByRoot, EstatePlan } from "../edits/plan.js";
import type { UpgradePlan } from "../edits/upgrade/plan.js";
import { unifiedDiff } from "./fixes.js";
import { item, rootHeading } from "./text/style.js";

const ROOTS_NAMED = 10;

export function renderLocks(plan: EstatePlan, dryRun: boolean): string {
  const { files, changed, declined, unchanged } = plan;
  if (!changed.size && !declined.size && !unchanged.size)
    return "No root was found here, so there is nothing to lock. Name one with --root.\n";
  const amount = count(files.length, "lock file");
  return render(plan, dryRun, dryRun ? `This would write ${amount}.` : `Wrote ${amount}.`);
}

export function renderUpgrade(plan: UpgradePlan, dryRun: boolean): string {
  const move = `${count(plan.changed.size, "root")} to ${inert(plan.target)}`;
  return render(plan, dryRun, dryRun ? `This would move ${move}.` : `Moved ${move}.`);
}

function render({ files, changed, declined, unchanged, cautions }: EstatePlan, dryRun: boolean, done: string): string {
  const summary = [
    files.length ? done : "Nothing was changed.",
    files.length && (dryRun ? "Nothing was written." : "Review the diff, and commit it."),
    declined.size && `Declined ${count(declined.size, "root")}.`,
  ];
  const lines = [
    ...(dryRun && files.length ? [...files.map(unifiedDiff), ""] : []),
    ...section("Nothing to do", unchanged, ROOTS_NAMED),
    ...section(dryRun ? "Would change" : "Changed", changed, ROOTS_NAMED),
    ...section("Before you commit", cautions, ROOTS_NAMED),
    ...section("Declined, and left as they were", declined, Infinity),
    summary.filter(Boolean).join(" "),
  ];
  return `${lines.join("\n")}\n`;
}

/** Each sentence stands once, under all the roots that it is true of. */
function section(title: string, byRoot: ByRoot, most: number): string[] {
  const rootsOf = new Map<string, string[]>();
  for (const [root, sentences] of [...byRoot].sort(([a], [b]) => byText(a, b)))
    for (const sentence of sentences) cached(rootsOf, sentence, () => []).push(root);
  const lines = [...groupBy(rootsOf, ([, roots]) => roots.join("\0")).values()].flatMap((group) => {
    const [[, roots]] = group;
    const heading = roots.length > 1 ? `Roots ${listOf(roots, most)}` : rootHeading(roots[0] ?? ".");
    return [`  ${inert(heading)}`, ...group.map(([sentence]) => `  ${item(sentence)}`)];
  });
  return lines.length ? [`${title}:`, ...lines, ""] : [];
}
