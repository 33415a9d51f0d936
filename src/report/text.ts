// The report for a terminal or a log. Every line starts with words or marks of ours, so no text from the
// repository can begin one and be taken for a workflow command.
import picocolors from "picocolors";
import { type Finding, needsAttention, type Review } from "../common/result.js";
import { listOf } from "../common/wording.js";
import { headline } from "./headline.js";
import { tally } from "./tally.js";
import { changeLines, workLines } from "./text/changes.js";
import { findingInBrief, findingSections } from "./text/findings.js";
import { notesSection } from "./text/notes.js";
import { type Colours, item, type Section, sectionLines } from "./text/style.js";

export function renderText(review: Review, { colour }: { colour: boolean }): string {
  const paint = picocolors.createColors(colour);
  const open = review.findings.filter(needsAttention);
  const inBrief = (status: Finding["status"]): string[] =>
    review.findings.filter((finding) => !needsAttention(finding) && finding.status === status).map(findingInBrief);

  const sections: Section[] = [
    { heading: "Changes", lines: changeLines(review.changes, paint) },
    { heading: "Roots, by the work that they need", lines: review.mode === "preview" ? workLines(review) : [] },
    {
      heading: "Roots that are already there",
      lines: review.current?.length ? [item(listOf(review.current, 20))] : [],
    },
    {
      heading: "This changes what the check enforces",
      lines: review.policyChanges.map(({ file, line, message }) => item(`${file}:${line} ${message}`)),
    },
    ...findingSections(open, paint),
    ...review.notes.map(notesSection),
    {
      heading: "Not checked",
      lines: review.gaps.map(({ message, roots = [] }) =>
        item(roots.length ? `${message} (${listOf(roots, 2)})` : message),
      ),
    },
    { heading: "Accepted", lines: inBrief("accepted") },
    { heading: "Ignored", lines: inBrief("ignored") },
    { heading: "Older problems in these roots", lines: inBrief("existing") },
  ];
  return [...sections.flatMap((section) => sectionLines(section, paint)), verdictLine(review, open, paint), ""].join(
    "\n",
  );
}

function verdictLine(review: Review, open: Finding[], paint: Colours): string {
  // A preview answers "can we upgrade?", and yes must not be said of what was not examined.
  const passed =
    review.mode === "preview" && review.coverage !== "full" ? paint.yellow("Incomplete") : paint.green("Passed");
  const verdict = review.verdict === "pass" ? passed : paint.red("Failed");
  return `${paint.bold(verdict)}: ${headline(review, "change")}${open.length ? ` (${tally(open)})` : ""}.`;
}
