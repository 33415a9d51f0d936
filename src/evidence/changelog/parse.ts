import { inert } from "../../common/wording.js";

// Changelogs are read line by line: a Markdown parser takes `BUG FIXES:` right after a list for part of its last item.

/** Bounds the work that the patterns below can be made to do. */
const MAX_LINE = 1500;
const VERSION_HEADING =
  /^(?:#{1,3}\s*)?(?:(?:version|release)\s+)?\[?v?(\d+\.\d+\.\d+(?:-[A-Za-z][0-9A-Za-z.-]*)?)(?![\w.])/i;
const BULLET = /^(\s*)(?:[*+-]\s+)+(.*)/;
const FENCE = /^\s*(?:```|~~~)[^`]*$/;
const RULE = /^\s*(?:={3,}|-{3,}|\*{3,})\s*$/;
const CAPITAL_LABEL = /^[A-Z][A-Z /&-]{2,50}:?$/;
const WORD_LABEL =
  /^(?:notes?|features?|improvements?|enhancements?|(?:bug ?)?fixes|breaking changes?|deprecations?):?$/i;

export interface Release {
  version: string;
  /** The heading says so, though some keep saying it after the release. */
  unreleased: boolean;
  /** Markdown. */
  body: string;
}

export interface ChangelogEntry {
  /** Empty above the first heading. */
  section: string;
  /** One line without links or emphasis. Backticks still mark code. */
  text: string;
}

export function parseChangelog(markdown: string): Release[] {
  const releases: (Omit<Release, "body"> & { lines: string[] })[] = [];
  const lines = proseLines(markdown);
  let current: string[] = [];
  lines.forEach((line, index) => {
    const isHeading = line.startsWith("#") || RULE.test(lines[index + 1] ?? "");
    const version = isHeading ? VERSION_HEADING.exec(line)?.[1] : undefined;
    if (version) releases.push({ version, unreleased: /unreleased/i.test(line), lines: (current = []) });
    else if (/^#+\s*\[?unreleased/i.test(line)) current = [];
    else current.push(line);
  });
  return releases.map(({ lines, ...release }) => ({ ...release, body: lines.join("\n") }));
}

/** List items and paragraphs. A nested list stays with its parent, which it rarely makes sense without. */
export function parseEntries(body: string): ChangelogEntry[] {
  const entries: ChangelogEntry[] = [];
  let section = "";
  let open: { entry: ChangelogEntry; indent: number } | undefined;
  let afterBlank = false;
  for (const line of proseLines(body)) {
    if (!line.trim() || RULE.test(line)) {
      afterBlank = true;
      continue;
    }
    const bullet = BULLET.exec(line);
    const indent = line.search(/\S/);
    const heading = bullet ? undefined : sectionOf(line);
    if (heading !== undefined) {
      section = heading;
      open = undefined;
    } else if (open && (indent >= open.indent + 2 || (!bullet && !afterBlank && !/^\s*`/.test(line)))) {
      const separator = bullet && !open.entry.text.endsWith(":") ? "; " : " ";
      if (open.entry.text.length < MAX_LINE) open.entry.text += separator + (bullet?.[2] ?? line).trim();
    } else {
      open = { entry: { section, text: (bullet?.[2] ?? line).trim() }, indent };
      entries.push(open.entry);
    }
    afterBlank = false;
  }
  return entries.map(({ section, text }) => ({ section, text: plainText(text) })).filter(({ text }) => text);
}

/** Drops links, issue numbers and emphasis: quoted in a pull request, a link to an issue would leave a trace there. */
export function plainText(markdown: string): string {
  return inert(markdown.slice(0, 2 * MAX_LINE))
    .replace(/\s+/g, " ")
    .replace(/\\([_#()[\]])/g, "$1")
    .replace(/<!--.*?-->/g, "")
    .replace(/!?\[([^[\]]*)\]\([^()\s]*\)/g, "$1")
    .replace(/(?: by @[\w-]+(?:\[bot\])?)?(?: in)? https:\/\/github\.com\/\S+\/(?:pull|issues)\/\d+/g, "")
    .replace(/ ?[([]{1,3}(?:(?:GH-|[A-Z]*#)\d+[\], ]*)+[)\]]*/g, "")
    .replace(/ (?:#|GH-)\d+ ?$/, "")
    .replace(/\*\*|^[~-]?> /g, "")
    .trim();
}

function sectionOf(line: string): string | undefined {
  const text = line.trim();
  const label = text.replace(/^#+\s|\*\*|__/g, "").trim();
  const isHeading = /^#+\s/.test(text) || CAPITAL_LABEL.test(label) || WORD_LABEL.test(label);
  if (!isHeading) return undefined;
  return plainText(label)
    .replace(/:\w+:|[^\p{L}\p{N} /&'-]/gu, "")
    .trim()
    .slice(0, 60);
}

function proseLines(markdown: string): string[] {
  let fenced = false;
  return markdown.split(/\r\n?|\n/).flatMap((whole) => {
    const line = whole.slice(0, MAX_LINE);
    const isFence = FENCE.test(line);
    // A fence that was never closed must not swallow every older release.
    if (isFence || (fenced && /^## \[?v?\d+\.\d+\.\d+/.test(line))) fenced = isFence && !fenced;
    return isFence || fenced ? [] : [line];
  });
}
