import { structuredPatch } from "diff";
import { count, inert } from "../common/wording.js";
import type { FileChange, FixPlan } from "../edits/plan.js";

export function renderFixes({ files, fixed, lockCommands, remaining }: FixPlan, dryRun: boolean): string {
  const amount = `${count(fixed.length, "finding")} in ${count(files.length, "file")}`;
  const lines = [
    ...(dryRun ? files.map(unifiedDiff) : fixed.map(({ file, title }) => `Fixed ${inert(`${file}: ${title}`)}`)),
    files.length
      ? dryRun
        ? `This would fix ${amount}. Nothing was written.`
        : `Fixed ${amount}.`
      : "Nothing can be fixed by an edit.",
    ...(lockCommands.length
      ? [
          "",
          "To write the lock files, run these from the top of the repository, then commit them:",
          ...lockCommands.map((command) => `  ${inert(command)}`),
        ]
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
function unifiedDiff({ path, before, after }: FileChange): string {
  const { hunks } = structuredPatch(path, path, before, after, undefined, undefined, { context: 3 });
  const range = (start: number, length: number): string => `${length ? start : start - 1},${length}`;
  const body = hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  // A tab ends a name that holds spaces.
  const name = path.includes(" ") ? `${path}\t` : path;
  return [`--- a/${name}`, `+++ b/${name}`, ...body].join("\n");
}
