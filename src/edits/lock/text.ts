// A lock file's text, as `providers lock` writes it.
import { byText, unique } from "../../common/collections.js";
import type { Edit, Engine } from "../../common/result.js";
import { newlineOf } from "../../hcl/edits.js";
import type { Lock } from "../../terraform/lock.js";

export interface WrittenEntry {
  address: string;
  version: string;
  /** In normal form; "" for none. */
  constraints: string;
  hashes: string[];
}

/** The whole file. It keeps the line ends and the byte order mark of the one that it replaces. */
export function lockText(entries: WrittenEntry[], engine: Engine, former?: Lock): string {
  const lines = [
    `# This file is maintained automatically by "${engine === "opentofu" ? "tofu" : "terraform"} init".`,
    "# Manual edits may be lost in future updates.",
    ...entries.toSorted((a, b) => byAddress(a.address, b.address)).flatMap((entry) => ["", ...blockLines(entry)]),
    "",
  ];
  const mark = former?.source.text.startsWith("\ufeff") ? "\ufeff" : "";
  return mark + lines.join(former ? newlineOf(former.source) : "\n");
}

/** Replaces or adds one entry, and leaves every other byte. */
export function entryEdit({ path: file, source, entries }: Lock, entry: WrittenEntry): Edit {
  const newline = newlineOf(source);
  const text = blockLines(entry).join(newline);
  const old = entries.get(entry.address)?.at;
  if (old) return { file, start: old.start, end: old.end, text };
  const next = [...entries.values()].find(({ address }) => byAddress(address, entry.address) > 0);
  if (next) return { file, start: next.at.start, end: next.at.start, text: text + newline + newline };
  const end = source.text.length;
  return { file, start: end, end, text: newline.repeat(source.text.endsWith("\n") ? 1 : 2) + text + newline };
}

function blockLines({ address, version, constraints, hashes }: WrittenEntry): string[] {
  const listed = unique(hashes)
    .sort(byText)
    .map((hash) => `    ${quoted(hash)},`);
  return [
    `provider ${quoted(address)} {`,
    `  ${constraints ? "version    " : "version"} = ${quoted(version)}`,
    ...(constraints ? [`  constraints = ${quoted(constraints)}`] : []),
    ...(listed.length ? ["  hashes = [", ...listed, "  ]"] : []),
    "}",
  ];
}

function quoted(text: string): string {
  return JSON.stringify(text).replace(/([$%])\{/g, "$1$1{");
}

/** By host, namespace and type, so that `acme/…` comes before `acme-labs/…`. */
function byAddress(a: string, b: string): number {
  return byText(a.replaceAll("/", "\0"), b.replaceAll("/", "\0"));
}
