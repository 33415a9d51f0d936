// Turns untrusted text into Markdown that shows it and does nothing else: no HTML, mention, image or backlink.
import { inert, shorten } from "../../common/wording.js";

const MAX_MESSAGE = 2000;
const MAX_NAME = 300;

/** GitHub acts on these even when they are backslash-escaped. Only a code span stops it. */
const ACTIVE_WORD = /@|#\d|\bgh-\d|:\/\/|www\.|:[\w+-]+:/i;
const TRUSTED_URL =
  /^https:\/\/(?:github\.com|registry\.terraform\.io|developer\.hashicorp\.com|(?:search\.)?opentofu\.org)\/[\w./#%=+-]*$/;

type Piece = { kind: "text" | "code" | "url"; text: string };

/** A name or a path, as a code span. */
export function codeSpan(text: string): string {
  const content = inert(shorten(text, MAX_NAME)).replaceAll("`", "'");
  return content.trim() ? `\`${content}\`` : "";
}

/** A message in which backticks mark code, on one line. */
export function prose(message: string): string {
  const pieces: Piece[] = [];
  for (const piece of piecesOf(inert(shorten(message, MAX_MESSAGE)).trim())) {
    const last = pieces.at(-1);
    // Two spans that touch would read as one double backtick and leave both open.
    if (last?.kind === piece.kind && piece.kind !== "url") last.text += piece.text;
    else if (piece.text) pieces.push(piece);
  }
  const line = pieces.map(({ kind, text }) => {
    if (kind === "text") return escape(text);
    return kind === "code" ? `\`${inert(text)}\`` : link(escape(text.replace("https://", "")), text);
  });
  // At the start of a line these would open a list or a heading, or run as a workflow command.
  return line
    .join("")
    .replace(/^[-+=:]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

/** A changelog entry, without the emphasis and the links to pull requests that its authors wrote. */
export function changelogEntry(text: string): string {
  const plain = shorten(text, MAX_MESSAGE)
    .replace(/!?\[([^[\]]*)\]\([^()\s]*\)/g, "$1")
    .replace(/ ?[([](?:(?:#|GH-)\d+[, ]*)+[)\]]/g, "")
    .replaceAll("**", "");
  return prose(plain);
}

/** `label` is Markdown already. An address that is not plain HTTP gives no link. */
export function link(label: string, url: string | undefined): string {
  if (!url || !/^https?:\/\//.test(url)) return label;
  const target = url
    // A direct link would add a "mentioned this" entry to somebody else's issue.
    .replace(/^https:\/\/github\.com(?=\/[^/]+\/[^/]+\/(?:issues|pull|discussions)\/)/, "https://redirect.github.com")
    .replace(/[^\w:/.#%?=&+~-]/gu, (character) => Buffer.from(character).toString("hex").replace(/../g, "%$&"));
  return `[${label}](${target})`;
}

export function tableRow(cells: string[]): string {
  // Parsers disagree on whether `\\|` ends a cell, so a backslash never stands right before the escape.
  const escaped = cells.map((cell) => cell.replaceAll("\\|", "\\ |").replaceAll("|", "\\|"));
  return `| ${escaped.join(" | ")} |`;
}

function piecesOf(text: string): Piece[] {
  return text.split(/`([^`]+)`/).flatMap((part, index): Piece[] => {
    if (index % 2) return [{ kind: "code", text: part }];
    return part.replaceAll("`", "'").split(/(\s+)/).flatMap(wordPieces);
  });
}

function wordPieces(word: string): Piece[] {
  if (!ACTIVE_WORD.test(word)) return [{ kind: "text", text: word }];
  const [, before = "", core = "", after = ""] = /^(\(?)(.*?)([).,;]{0,3})$/.exec(word) ?? [];
  return [
    { kind: "text", text: before },
    { kind: TRUSTED_URL.test(core) ? "url" : "code", text: core },
    { kind: "text", text: after },
  ];
}

function escape(text: string): string {
  return text
    .replace(/[\\*_[\]~$#!]/g, "\\$&")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}
