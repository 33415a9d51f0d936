// The report for a terminal or a log. Every line starts with words or marks of ours, so no text from the
// repository can begin one and be taken for a workflow command.
import picocolors from "picocolors";
import { groupBy, unique } from "../common/collections.js";
import { type Change, type Finding, isIntroduced, type ReleaseNotes, type Review } from "../common/result.js";
import { count, inert, listOf } from "../common/wording.js";
import { shortName } from "../terraform/provider-address.js";
import { belowTitle, groupAlike } from "./alike.js";
import { headline } from "./markdown.js";

type Colours = ReturnType<typeof picocolors.createColors>;

const TONES = { error: "red", warning: "yellow", notice: "cyan", high: "red", medium: "yellow", low: "green" } as const;
const RISK_ORDER = ["high", "medium", "low"];

export function renderText(review: Review, { colour }: { colour: boolean }): string {
  const paint = picocolors.createColors(colour);
  const section = (heading: string, lines: string[]): string[] =>
    lines.length ? [paint.bold(heading), ...lines, ""] : [];
  const item = (text: string): string => `  - ${inert(text)}`;
  const isOpen = (finding: Finding): boolean => finding.blocking || isIntroduced(finding);
  const inBrief = (status: Finding["status"]): string[] =>
    review.findings
      .filter((finding) => !isOpen(finding) && finding.status === status)
      .map(({ file, line, rule, title, reason }) =>
        item(`${file}:${line} ${rule}: ${title}${reason ? ` (${reason})` : ""}`),
      );
  const open = review.findings.filter(isOpen);

  return [
    ...section("Changes", changeLines(review.changes, paint)),
    ...section("Roots, by the work that they need", review.mode === "preview" ? workLines(review).map(item) : []),
    ...section(
      "This changes what the check enforces",
      review.policyChanges.map(({ file, line, message }) => item(`${file}:${line} ${message}`)),
    ),
    ...[...groupBy(groupAlike(open), describeRoots)].flatMap(([heading, groups]) =>
      section(
        inert(heading),
        groups.flatMap((alike, index) => [...(index ? [""] : []), ...findingLines(alike, paint)]),
      ),
    ),
    ...review.notes.flatMap((notes) =>
      section(
        inert(`Release notes for ${shortName(notes.provider)} ${notes.from && `${notes.from} to `}${notes.to}`),
        noteLines(notes).map(item),
      ),
    ),
    ...section(
      "Not checked",
      review.gaps.map(({ message, roots = [] }) => item(roots.length ? `${message} (${listOf(roots, 2)})` : message)),
    ),
    ...section("Accepted", inBrief("accepted")),
    ...section("Ignored", inBrief("ignored")),
    ...section("Older problems in these roots", inBrief("existing")),
    verdictLine(review, open, paint),
    "",
  ].join("\n");
}

function describeRoots(findings: Finding[]): string {
  const roots = unique(findings.flatMap((finding) => finding.roots));
  if (roots.length > 1) return `Roots ${listOf(roots)}`;
  if (!roots.length) return "Outside any root";
  return roots[0] === "." ? "Root at the top directory" : `Root ${roots[0]}`;
}

function findingLines([finding, ...repeats]: [Finding, ...Finding[]], paint: Colours): string[] {
  const { severity, status, rule, title, file, line, sourceLine, remedy, related } = finding;
  return [
    `  ${paint[TONES[severity]](paint.bold(severity))} ${paint.bold(inert(title))} ${paint.dim(`[${rule}${status === "new" ? "" : `, ${status}`}]`)}`,
    `    at ${inert(file)}:${line}`,
    ...(sourceLine.trim() ? [`    ${paint.dim(`${line} |`)} ${inert(sourceLine.trim())}`] : []),
    ...repeats.map((other) => `    and ${inert(other.file)}:${other.line}`),
    `    why: ${inert(belowTitle(finding))}`,
    ...related
      .slice(0, 3)
      .map((other) => paint.dim(`    see: ${inert(`${other.file}:${other.line} (${other.label})`)}`)),
    `    ${paint.green("fix:")} ${inert(remedy)}${repeats.length ? " Do likewise in the other places." : ""}`,
  ];
}

function changeLines(changes: Change[], paint: Colours): string[] {
  const sorted = changes.toSorted((a, b) => RISK_ORDER.indexOf(a.risk) - RISK_ORDER.indexOf(b.risk));
  return [...groupBy(sorted, (change) => `${change.risk} ${describeChange(change)} ${change.why}`).values()].map(
    (same) => {
      const [{ risk, why }] = same;
      const roots = listOf(unique(same.map(({ root }) => root)), 2);
      return `  ${paint[TONES[risk]](risk.padEnd(6))} ${inert(`${describeChange(same[0])} in ${roots}${why && `: ${why}`}`)}`;
    },
  );
}

function describeChange({
  subject,
  address,
  kind,
  from,
  to,
  fromConstraint,
  toConstraint,
  fromAddress,
  fromRoot,
}: Change): string {
  if (subject === "root") return fromRoot ? `root renamed from ${fromRoot}` : `root ${kind}`;
  const ends =
    kind === "constraint" ? [fromConstraint ?? from, toConstraint ?? to] : [from ?? fromConstraint, to ?? toConstraint];
  const versions = unique(ends.filter((end) => end !== undefined).map((end) => end || "any")).join(" → ");
  return `${subject === "provider" ? shortName(address) : address} ${versions} (${kind}${fromAddress ? `, was ${fromAddress}` : ""})`;
}

function workLines({ roots, findings }: Review): string[] {
  const byRoot = groupBy(
    findings.filter(isIntroduced).flatMap((finding) => finding.roots.map((root) => ({ root, finding }))),
    ({ root }) => root,
  );
  return roots.map(
    ({ path }) => `${path}: ${tally(byRoot.get(path)?.map(({ finding }) => finding) ?? []) || "nothing found"}`,
  );
}

function noteLines({ advisories, entries, total, url, upgradeGuide }: ReleaseNotes): string[] {
  return [
    ...advisories,
    ...entries.map(({ version, text }) => `${version}: ${text}`),
    ...(url ? [`${count(total, "entry concerns", "entries concern")} what you use: ${url}`] : []),
    ...(upgradeGuide ? [`Upgrade guide: ${upgradeGuide}`] : []),
  ];
}

function tally(findings: Finding[]): string {
  const bySeverity = groupBy(findings, ({ severity }) => severity);
  return (["error", "warning", "notice"] as const)
    .flatMap((severity) => (bySeverity.has(severity) ? count(bySeverity.get(severity)?.length ?? 0, severity) : []))
    .join(", ");
}

function verdictLine(review: Review, open: Finding[], paint: Colours): string {
  const verdict = review.verdict === "pass" ? paint.green("Passed") : paint.red("Failed");
  return `${paint.bold(verdict)}: ${headline(review, "change")}${open.length ? ` (${tally(open)})` : ""}.`;
}
