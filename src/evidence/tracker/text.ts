// What an issue is about. Its pasted configuration and logs name much that is not at fault.
import { unique } from "../../common/collections.js";
import { codeWords } from "../changelog/scope.js";
import type { TrackerIssue } from "./issues.js";

const WISH_LABEL = /enhancement|feature|proposal|^new[- ]|question|documentation|^invalid$/;
const WISH_TITLE =
  /^\W*(?:enhancement\b|feature\b|proposal\b|new (?:resource|data|service)|docs?\W*[\]:]|(?:add )?support for\b)/i;
const FAULT_LABEL = /\b(?:bug|regression|crash|panic)\b/;
const HEADING = /^\s*(?:#{1,6}\s|\*\*[^*]{1,80}\*\*:?\s*$)/;
const AFFECTED = /^\W*(?:(?:new or )?affected|impacted) (?:resource|data)[^:]*/i;
/** Where Terraform's output says which resource failed or is replaced. */
const CULPRIT = /\bwith [\w.[\]"-]+,|\b(?:must|will) be (?:replaced|destroyed)|\berror:|applying changes to/i;
const TYPE =
  /(?<![\w/-])(data\.|data "|data[- ]?source\W{1,4})?([a-z][a-z\d]*_[a-z\d_]*[a-z\d])(`? data[- ]?source)?/gi;

export interface IssueText {
  /** The body without the form's hidden hints. */
  whole: string;
  /** The same without headings and code blocks. */
  prose: string;
  /** The lines of the code blocks. */
  pasted: string[];
  /** The form's list of affected resources. */
  affected: string;
}

export function isWish({ title, labels }: TrackerIssue): boolean {
  if (labels.some((label) => FAULT_LABEL.test(label))) return false;
  return labels.some((label) => WISH_LABEL.test(label)) || WISH_TITLE.test(title);
}

export function textOf({ body }: TrackerIssue): IssueText {
  const whole = body.replace(/<!--[^]*?(?:-->|$)/g, "").replaceAll("\r", "");
  const [prose, pasted, affected]: [string[], string[], string[]] = [[], [], []];
  let [isFenced, isAffected] = [false, false];
  for (const line of whole.split("\n")) {
    if (/^\s*(?:```|~~~)[^`]*$/.test(line)) isFenced = !isFenced;
    else if (!isFenced && (HEADING.test(line) || AFFECTED.test(line))) {
      isAffected = AFFECTED.test(line);
      if (isAffected) affected.push(line.replace(AFFECTED, ""));
    } else {
      (isFenced ? pasted : prose).push(line);
      if (isAffected) affected.push(line);
    }
  }
  return { whole, prose: prose.join("\n"), pasted, affected: affected.join("\n") };
}

/** The types that it reports on, from the most deliberate place that names any. A data source starts with `data.`. */
export function typesReported(title: string, { affected, prose, pasted }: IssueText, prefixes: string[]): string[] {
  const typesIn = (text: string): string[] =>
    [...text.matchAll(TYPE)].flatMap(([, lead, name = "", tail]) =>
      prefixes.some((prefix) => name.startsWith(prefix)) ? [lead || tail ? `data.${name}` : name] : [],
    );
  const inForm = typesIn(affected);
  const written = [...typesIn(title), ...(inForm.length ? inForm : typesIn(prose))];
  const failing = written.length ? written : typesIn(pasted.filter((line) => CULPRIT.test(line)).join("\n"));
  const everywhere = unique(typesIn([title, prose, ...pasted].join("\n")));
  const named = failing.length || everywhere.length > 1 ? failing : everywhere;
  // One form field takes both kinds, so a bare name may be that of a data source.
  const mayBeData = (type: string): boolean => /\bdata[- ]?source/i.test(title) || everywhere.includes(`data.${type}`);
  return unique(
    named.flatMap((type) => (!type.startsWith("data.") && mayBeData(type) ? [type, `data.${type}`] : type)),
  );
}

/** The names that it writes as code, and those that a pasted plan gives as the cause of a replacement. */
export function argumentsReported(title: string, { prose, pasted }: IssueText): Set<string> {
  const causes = pasted.flatMap((line) => (/forces (?:replacement|new)/.test(line) ? (/\w+/.exec(line) ?? []) : []));
  return new Set([...codeWords(`${title}\n${prose}`), ...causes]);
}
