import { groupBy } from "../common/collections.js";
import type { Finding } from "../common/result.js";

/** An upgrade in fifty roots gives fifty findings that say the same. */
export function groupAlike(findings: Finding[]): [Finding, ...Finding[]][] {
  const keyOf = ({ rule, severity, title, problem }: Finding): string => `${rule}\0${severity}\0${title}\0${problem}`;
  return [...groupBy(findings, keyOf).values()];
}

/** The same for a short report, where one removed argument in twenty resources is one thing to decide on. */
export function groupByCause(findings: Finding[]): [Finding, ...Finding[]][] {
  const keyOf = ({ rule, severity, provider, address = "", argument, title, relock }: Finding): string => {
    const type = provider && /([^.]+)\.[^.]+$/.exec(address)?.[1];
    const what = provider || argument ? [provider, type, argument] : [title.replace(`\`${address}\``, "")];
    // One command mends all that a rule finds in locks.
    return [rule, severity, ...(relock ?? what)].join("\0");
  };
  return [...groupBy(findings, keyOf).values()];
}

/** The problem, for printing under its title, which it may begin by repeating. */
export function belowTitle({ title, problem }: Finding): string {
  return problem.startsWith(`${title}. `) ? problem.slice(title.length + 2) : problem;
}
