import { isPair, isScalar, parseDocument, visit } from "yaml";
import type { Position, Source } from "../hcl/source.js";

export interface Command {
  /** One simple command on one line. An action is "uses NAME", and a variable "NAME VALUE". */
  text: string;
  job: string;
  at: Position;
}

const SCRIPT_KEY = /^(run|(before_|after_)?script|\..*)$/;
const SETTING_KEY = /^(uses|TF_CLI_ARGS_init)$/;
const MAX_COMMAND_LENGTH = 2000;

/** The shell commands in a CI pipeline. */
export function commandsIn(source: Source): Command[] {
  const commands: Command[] = [];
  visit(parseDocument(source.text, { uniqueKeys: false }), {
    Scalar(role, { range, type, value }, path) {
      const keys = path.flatMap((node) => (isPair(node) && isScalar(node.key) ? [String(node.key.value)] : []));
      const key = keys.at(-1) ?? "";
      if (role === "key" || !range || typeof value !== "string") return;
      const job = (keys[0] === "jobs" ? keys[1] : keys[0]) ?? "";
      const [start, end] = range;
      if (SETTING_KEY.test(key)) commands.push({ text: `${key} ${value}`, job, at: { source, start } });
      if (!SCRIPT_KEY.test(key)) return;
      for (const { text, offset } of splitScript(source.text.slice(start, end), type === "BLOCK_LITERAL")) {
        commands.push({ text, job, at: { source, start: start + offset } });
      }
    },
  });
  return commands;
}

/** Works on the script as it is written, and keeps its length, so that offsets lead back to lines. */
function splitScript(written: string, keepsLines: boolean): { text: string; offset: number }[] {
  const blank = (text: string): string => " ".repeat(text.length);
  const script = written
    .replace(/^[|>].*|^["']|["']$|\\\r?\n|(?<=^|\s)#.*/g, blank)
    .replace(/\$\{\{[^}\n]{0,200}\}\}/g, (expression) => "$".padEnd(expression.length, "_"));
  return [...(keepsLines ? script : script.replace(/\r?\n/g, blank)).matchAll(/[^\s;&|][^\n;&|]*/g)]
    .map((match) => ({ text: match[0].replace(/\s+/g, " ").slice(0, MAX_COMMAND_LENGTH), offset: match.index }))
    .filter(({ text }) => !/^(echo|printf)\b/.test(text));
}
