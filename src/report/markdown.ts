import { groupBy } from "../common/collections.js";
import type { Finding, Gap, Review } from "../common/result.js";
import { count, listOf } from "../common/wording.js";
import { headline } from "./headline.js";
import { changeTables, workTable } from "./markdown/changes.js";
import { findingInBrief, findingInFull, findingsOnce, type LinkTo, place } from "./markdown/findings.js";
import { codeSpan, prose } from "./markdown/inline.js";
import { layOut, type Section } from "./markdown/layout.js";
import { notesSection } from "./markdown/notes.js";

export interface MarkdownOptions {
  /** The directory under review, named in the heading unless it is the whole repository. */
  scope?: string;
  /** What a comparison judges. */
  subject?: "pull request" | "merge request" | "change";
  linkTo?: LinkTo;
  /** The size to stay within, and a Markdown sentence on where to find what had to be left out. */
  limit?: { bytes: number; whereToLook: string };
  /** Paragraphs of Markdown that go under the heading, after the open findings, and at the end. */
  preface?: string;
  advice?: string;
  footer?: string;
}

/** The report for a reviewer: whatever decides the verdict is open, and the rest is folded. */
export function renderMarkdown(review: Review, options: MarkdownOptions = {}): string {
  const { linkTo, limit } = options;
  const groups = groupBy(review.findings, groupOf);
  const findings = (group: Group): Finding[] => groups.get(group) ?? [];
  const foldedInFull = (group: Group): Section => ({
    fold: count(findings(group).length, group),
    items: findingsOnce(findings(group), linkTo),
    spaced: true,
  });
  const foldedInBrief = (group: Group, noun: string, suffix = ""): Section => ({
    fold: count(findings(group).length, noun) + suffix,
    items: findings(group).map((finding) => findingInBrief(finding, linkTo)),
  });

  const sections = [
    paragraph(`### ${title(options.scope)}: ${headline(review, options.subject ?? "pull request")}`),
    paragraph(options.preface),
    paragraph(acceptance(review)),
    ...changeTables(review.changes),
    ...(review.mode === "preview" ? [workTable(review)] : []),
    {
      lead: "**This changes what the check enforces**\n",
      items: review.policyChanges.map((change) => `- ${prose(change.message)} (${place(change, linkTo)})`),
    },
    { items: findings("open").map((finding) => findingInFull(finding, linkTo)), spaced: true },
    paragraph(options.advice),
    foldedInFull("warning"),
    foldedInFull("notice"),
    notesSection(review.notes),
    { fold: `Not checked (${review.gaps.length})`, items: review.gaps.map(gapItem) },
    foldedInBrief("accepted", "accepted finding"),
    foldedInBrief("ignored", "ignored finding"),
    foldedInBrief("existing", "older problem", " in these roots"),
    paragraph(options.footer),
  ];
  return layOut(sections, limit?.bytes ?? Infinity, limit?.whereToLook ?? "");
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

function paragraph(text: string | undefined): Section {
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

function gapItem({ message, roots = [] }: Gap): string {
  const unnamed = roots.some((root) => !message.includes(`\`${root}\``));
  return `- ${prose(message)}${unnamed ? ` In ${listOf(roots.map(codeSpan))}.` : ""}`;
}
