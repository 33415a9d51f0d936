import { structuredPatch } from "diff";
import { octal } from "../common/shell.js";
import { count, inert } from "../common/wording.js";
import type { FixPlan } from "../edits/fix.js";
import type { FileChange } from "../edits/write.js";

export function renderFixes({ files, fixed, declined, lockCommand, remaining }: FixPlan, dryRun: boolean): string {
  const amount = `${count(fixed.length, "finding")} in ${count(files.length, "file")}`;
  const lines = [
    ...(dryRun ? files.map(unifiedDiff) : fixed.map(({ file, title }) => `Fixed ${inert(`${file}: ${title}`)}`)),
    files.length
      ? dryRun
        ? `This would fix ${amount}. Nothing was written.`
        : `Fixed ${amount}.`
      : "Nothing can be fixed by an edit.",
    ...(declined.length ? ["", "Not fixed:"] : []),
    ...declined.map(
      ({ finding: { file, line, title }, reason }) => `  - ${inert(`${file}:${line} ${title}: ${reason}.`)}`,
    ),
    ...(lockCommand
      ? ["", "To write the lock files, run this from the top of the repository, then commit them:", `  ${lockCommand}`]
      : []),
    ...(remaining
      ? [
          "",
          `Left for you: ${count(remaining, "error or warning", "errors and warnings")}. Run "tflockguard check" to see what each needs.`,
        ]
      : []),
  ];
  return `${lines.join("\n")}\n`;
}

/** In the form that `git apply` and `patch -p1` take. */
export function unifiedDiff({ path, before, after }: FileChange): string {
  const { hunks } = structuredPatch(path, path, before ?? "", after, undefined, undefined, { context: 3 });
  const range = (start: number, length: number): string => `${length ? start : start - 1},${length}`;
  const body = hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  const old = before === undefined ? "/dev/null" : nameInDiff(`a/${path}`);
  return [`--- ${old}`, `+++ ${nameInDiff(`b/${path}`)}`, ...body].join("\n");
}

/** Git reads a name in quotes as C does, and a tab ends one that holds spaces. */
function nameInDiff(name: string): string {
  const escaped = name.replace(/["\\\p{Cc}]|#(?=#\[)/gu, octal);
  return escaped !== name ? `"${escaped}"` : name.includes(" ") ? `${name}\t` : name;
}
