import { groupBy } from "../common/collections.js";
import { type Finding, type Gap, isIntroduced, type Review } from "../common/result.js";
import { count, listOf } from "../common/wording.js";
import { infoOf } from "../rules/catalog.js";
import { groupAlike, groupByCause } from "./alike.js";
import { headline } from "./headline.js";
import { changeTables, workTable } from "./markdown/changes.js";
import { findingInBrief, findingInFull, type LinkTo, place } from "./markdown/findings.js";
import { codeSpan, prose } from "./markdown/inline.js";
import { layOut, type MarkdownSection } from "./markdown/layout.js";
import { notesSection } from "./markdown/notes.js";

export interface MarkdownOptions {
  /** The directory under review, named in the heading unless it is the whole repository. */
  scope?: string;
  /** What a comparison judges. */
  subject?: "pull request" | "merge request" | "change";
  linkTo?: LinkTo;
  /** List everything, as a job summary does. Otherwise a comparison gets the short form that a comment needs. */
  isComplete?: boolean;
  /** The size to stay within, and a Markdown sentence on where to find what had to be left out. */
  limit?: { bytes: number; whereToLook: string };
  /** Paragraphs of Markdown that go under the heading, after the open findings, and at the end. */
  preface?: string;
  advice?: string;
  footer?: string;
}

/** A comment that is longer than this is not read. */
const BRIEF = { bytes: 11_500, open: 5, folded: 5, whereToLook: "The text and JSON reports have them all." };

/** The report for a reviewer: whatever decides the verdict is open, and the rest is folded. */
export function renderMarkdown(review: Review, options: MarkdownOptions = {}): string {
  const { linkTo, limit } = options;
  const isBrief = review.mode === "comparison" && !options.isComplete;
  const most = isBrief ? BRIEF.folded : undefined;
  const repeatsARow = (finding: Finding): boolean =>
    isBrief &&
    !finding.blocking &&
    isIntroduced(finding) &&
    finding.severity !== "error" &&
    Boolean(infoOf(finding)?.restatesChange);
  const groups = groupBy(
    review.findings.filter((finding) => !repeatsARow(finding)),
    groupOf,
  );
  const findings = (group: Group): Finding[] => groups.get(group) ?? [];
  const inFull = (group: Group): string[] =>
    (isBrief ? groupByCause : groupAlike)(findings(group)).map((alike) => findingInFull(alike, linkTo, isBrief));
  const foldedInBrief = (group: Group, noun: string, suffix = ""): MarkdownSection => ({
    fold: count(findings(group).length, noun) + suffix,
    items: isBrief
      ? groupByCause(findings(group)).map(([first, ...rest]) => findingInBrief(first, linkTo, false) + andMore(rest))
      : findings(group).map((finding) => findingInBrief(finding, linkTo, true)),
    most: group === "existing" || group === "notice" ? most && 3 : most,
  });
  const gaps = groupBy(review.gaps, ({ code }) => code === "unread-change");
  const unchecked = gaps.get(false) ?? [];

  const sections: MarkdownSection[] = [
    paragraph(`### ${title(options.scope)}: ${headline(review, options.subject ?? "pull request")}`),
    paragraph(options.preface),
    paragraph(acceptance(review)),
    ...changeTables(review.changes, isBrief),
    { items: gaps.get(true)?.map(gapItem) ?? [], lead: "**A version moves where it could not be checked**\n", most },
    ...(review.mode === "preview" ? [workTable(review)] : []),
    paragraph(review.current?.length ? `Already there: ${listOf(review.current.map(codeSpan), 10)}.` : undefined),
    {
      lead: "**This changes what the check enforces**\n",
      items: review.policyChanges.map((change) => `- ${prose(change.message)} (${place(change, linkTo)})`),
    },
    { items: inFull("open"), spaced: true, most: isBrief ? BRIEF.open : undefined },
    paragraph(options.advice),
    { fold: count(findings("warning").length, "warning"), items: inFull("warning"), spaced: true, most },
    isBrief
      ? foldedInBrief("notice", "notice")
      : { fold: count(findings("notice").length, "notice"), items: inFull("notice"), spaced: true },
    notesSection(review.notes, isBrief),
    { fold: `Not checked (${unchecked.length})`, items: isBrief ? oneOfEachKind(unchecked) : unchecked.map(gapItem) },
    foldedInBrief("accepted", "accepted finding"),
    foldedInBrief("ignored", "ignored finding"),
    foldedInBrief("existing", "older problem", " in these roots"),
    paragraph(options.footer),
  ];
  const bytes = Math.min(limit?.bytes ?? Infinity, isBrief ? BRIEF.bytes : Infinity);
  return layOut(sections, bytes, limit?.whereToLook ?? BRIEF.whereToLook);
}

/** The table says which changes were not checked, so one example of each cause is enough. */
function oneOfEachKind(gaps: Gap[]): string[] {
  return Array.from(groupBy(gaps, ({ code }) => code).values(), ([first, ...rest]) => gapItem(first) + andMore(rest));
}

function andMore({ length }: unknown[]): string {
  return length ? ` (and ${length} more like it)` : "";
}

/** Stands in for the report when there is no review to show. */
export function renderFailure(message: string, { scope, footer }: MarkdownOptions = {}): string {
  const sections = [`### ${title(scope)}: could not run`, prose(message), footer].map(paragraph);
  return layOut(sections, Infinity, "");
}

type Group = "open" | "warning" | "notice" | "accepted" | "ignored" | "existing";

function groupOf({ blocking, status, severity }: Finding): Group {
  if (blocking) return "open";
  if (status !== "new" && status !== "worsened") return status;
  // With `fail-on: never` an error blocks nothing, but it is still the first thing to read.
  return severity === "error" ? "open" : severity;
}

function paragraph(text: string | undefined): MarkdownSection {
  return { items: text ? [text] : [] };
}

function title(scope = "."): string {
  return scope === "." ? "tflockguard" : `tflockguard in ${codeSpan(scope)}`;
}

function acceptance({ acceptance, findings }: Review): string | undefined {
  if (!acceptance) return undefined;
  const [label, by] = [codeSpan(acceptance.label), codeSpan(acceptance.by)];
  const accepted = findings.filter((finding) => finding.status === "accepted").length;
  const sentences = [
    accepted ? `${by} accepted ${count(accepted, "finding")} with the ${label} label.` : "",
    acceptance.outdated
      ? `Versions have changed since ${by} added ${label}, and it does not cover the new ones. ` +
        "To accept them, remove the label and add it again."
      : "",
  ];
  return sentences.filter(Boolean).join(" ");
}

export function gapItem({ message, roots = [] }: Gap): string {
  const unnamed = roots.some((root) => !message.includes(`\`${root}\``));
  return `- ${prose(message)}${unnamed ? ` In ${listOf(roots.map(codeSpan))}.` : ""}`;
}
