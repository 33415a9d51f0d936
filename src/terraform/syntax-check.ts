// Decides which files are syntax errors. Our reader is lenient and can be wrong, so hcl2json has the last word.
import { cached } from "../common/collections.js";
import { nameOf } from "../common/paths.js";
import { code } from "../common/wording.js";
import { abridged, swapsPlainValues } from "../hcl/abridge.js";
import { judgeSyntax, type Verdict } from "../hcl/hcl2json.js";
import type { Fault } from "../hcl/syntax.js";
import type { Tree } from "../tree/tree.js";
import type { Configuration } from "./configuration.js";
import type { ConfigFile } from "./config-file.js";
import type { Files } from "./files.js";
import { emptyTrail } from "./problem.js";
import { UNRESOLVED } from "./requirement.js";

/** Adds each configuration's syntax errors to its trail. `isSuspect` names the files to judge even if they read well. */
export async function checkSyntax(
  configurations: Configuration[],
  isSuspect: (path: string) => boolean,
): Promise<void> {
  const verdicts = new Map<ConfigFile, Promise<Verdict>>();
  for (const { files, trail, oldCore } of configurations) {
    const withProblems = new Set(trail.problems.map(({ at }) => at.source));
    for (const file of files) {
      const { source, fault, legacyAt, name } = file;
      if (!fault && legacyAt === undefined && !withProblems.has(source) && !isSuspect(source.path)) continue;
      // hcl2json reads no JSON, no Terraform 0.11 and no text with placeholders, and must never see a file past the limits.
      const isPartial = source.origin !== undefined && source.text.includes(UNRESOLVED);
      const isOurs = fault?.certain || name.endsWith(".json") || oldCore?.minor === 11 || isPartial;
      const verdict = isOurs ? undefined : await cached(verdicts, file, () => judgeSyntax(source, textToJudge(file)));
      const error = errorIn(file, verdict);
      if (error) {
        // What else seemed wrong with the file may only follow from this.
        trail.problems = trail.problems.filter(({ at }) => at.source !== source);
        const problem = `${code(source.path)} cannot be read. ${error.problem}`;
        trail.problems.push({ at: error, subject: nameOf(source.path), problem, remedy: error.remedy });
      } else if (verdict?.kind === "unknown") {
        const message = `The syntax check of ${code(source.path)} did not finish. Run ${code("terraform validate")} on it.`;
        trail.gaps.push({ code: "unresolved-expression", message });
      } else if (fault && !fault.isConflict) {
        const message = `${code(source.path)} is valid, but tflockguard could not read past line ${source.lineAt(fault.start)}. Please report this as a bug.`;
        trail.gaps.push({ code: "unresolved-expression", message });
      }
    }
  }
}

/** Whether a changed file is valid if its former text was, and nothing in it gives cause for doubt. */
export function hasSameSyntax(path: string, base: Tree, head: Files): boolean {
  const before = /\.(tf|tofu)$/.test(path) ? base.text(path) : undefined;
  const file = before === undefined ? undefined : head.open(path, emptyTrail());
  return file !== undefined && swapsPlainValues(before ?? "", file.source, () => file.body);
}

/** Our parser takes the values of Terraform 0.11 too, so a file with a sign of that is judged whole. */
function textToJudge(file: ConfigFile): string {
  return file.legacyAt === undefined ? abridged(file.source, () => file.body) : file.source.text;
}

function errorIn({ source, fault }: ConfigFile, verdict: Verdict | undefined): Fault | undefined {
  if (verdict?.kind === "valid") return undefined;
  if (verdict?.kind !== "invalid" || fault?.isConflict) return fault;
  return {
    source,
    start: verdict.start,
    problem: verdict.problem,
    remedy: "Mend the syntax on this line.",
    certain: true,
  };
}
