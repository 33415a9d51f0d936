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
    ...section("Nothing to do", byRoot(unchanged), 3),
    ...section(dryRun ? "Would change" : "Changed", byRoot(changed), ROOTS_NAMED),
    ...section("Before you commit", bySentence(cautions), ROOTS_NAMED),
    ...section("Declined, and left as they were", byRoot(declined), Infinity),
    summary.filter(Boolean).join(" "),
  ];
  return `${lines.join("\n")}\n`;
}

type Paragraph = [roots: string[], sentences: string[]];

function section(title: string, paragraphs: Paragraph[], most: number): string[] {
  const lines = paragraphs.flatMap(([roots, sentences]) => {
    const heading = roots.length > 1 ? `Roots ${listOf(roots, most)}` : rootHeading(roots[0] ?? ".");
    return [`  ${inert(heading)}`, ...sentences.map((sentence) => `  ${item(sentence)}`)];
  });
  return lines.length ? [`${title}:`, ...lines, ""] : [];
}

/** Each root stands once, beside those of which all the same is true. */
function byRoot(sentences: ByRoot): Paragraph[] {
  const groups = groupBy(sorted(sentences), ([, own]) => own.join("\0"));
  return Array.from(groups.values(), (group) => [group.map(([root]) => root), group[0][1]]);
}

/** Each sentence stands once, under all the roots that it is true of. */
function bySentence(sentences: ByRoot): Paragraph[] {
  const rootsOf = new Map<string, string[]>();
  for (const [root, own] of sorted(sentences))
    for (const sentence of own) cached(rootsOf, sentence, () => []).push(root);
  return byRoot(rootsOf).map(([texts, roots]) => [roots, texts]);
}

function sorted(sentences: ByRoot): [string, string[]][] {
  return [...sentences].sort(([a], [b]) => byText(a, b));
}
