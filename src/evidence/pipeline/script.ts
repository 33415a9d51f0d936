import { joinPaths } from "../../common/paths.js";

const MAX_COMMAND_LENGTH = 2000;
const WORKSPACE = /^(?:\$\{?(?:GITHUB_WORKSPACE|CI_PROJECT_DIR)\}?)(?=\/|$)/;

interface ScriptCommand {
  text: string;
  offset: number;
  directory: string;
}

export const blank = (text: string): string => " ".repeat(text.length);

/** The simple commands of a script that starts in `start`, and where its `cd`s leave the shell. */
export function splitScript(script: string, start: string): { commands: ScriptCommand[]; directory: string } {
  const commands: ScriptCommand[] = [];
  let directory = start;
  // Blanked, not removed, so that offsets lead back to lines.
  for (const match of script.replace(/\\\r?\n|(?<=^|\s)#.*/g, blank).matchAll(/[^\s;&|(][^\n;&|]*/g)) {
    const text = match[0].replace(/\s+/g, " ").slice(0, MAX_COMMAND_LENGTH);
    const target = /^(?:then |do )?(?:cd|pushd) (\S+)/.exec(text)?.[1];
    if (target) directory = resolveDirectory(directory, target);
    else if (!/^(echo|printf)\b/.test(text)) commands.push({ text, offset: match.index, directory });
    // The end of a subshell, and the usual ways back.
    if (/^popd\b|^[^(]*\) ?$/.test(text) || target === "-") directory = start;
  }
  return { commands, directory };
}

export function resolveDirectory(from: string, written: string): string {
  const path = written.replace(/["']/g, "").replace(/\$\{\{\s*github\.workspace\s*\}\}/, "$GITHUB_WORKSPACE");
  if (WORKSPACE.test(path)) return joinPaths(path.replace(WORKSPACE, "."));
  return /^[/~]|\$/.test(path) || from.includes("$") ? "$" : joinPaths(from, path);
}
