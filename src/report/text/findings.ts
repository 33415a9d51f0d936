import { groupBy, unique } from "../../common/collections.js";
import type { Finding } from "../../common/result.js";
import { inert, listOf } from "../../common/wording.js";
import { belowTitle, groupAlike } from "../alike.js";
import { type Colours, item, rootHeading, type Section } from "./style.js";

const TONES = { error: "red", warning: "yellow", notice: "cyan" } as const;

/** The findings in full, under the roots that they concern. */
export function findingSections(findings: Finding[], paint: Colours): Section[] {
  return Array.from(groupBy(groupAlike(findings), describeRoots), ([heading, groups]) => ({
    heading,
    lines: groups.flatMap((alike, index) => [...(index ? [""] : []), ...findingLines(alike, paint)]),
  }));
}

export function findingInBrief({ file, line, rule, title, reason }: Finding): string {
  return item(`${file}:${line} ${rule}: ${title}${reason ? ` (${reason})` : ""}`);
}

function describeRoots(findings: Finding[]): string {
  const roots = unique(findings.flatMap((finding) => finding.roots));
  if (roots.length > 1) return `Roots ${listOf(roots)}`;
  return roots[0] === undefined ? "Outside any root" : rootHeading(roots[0]);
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
