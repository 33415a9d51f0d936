import { readHistory } from "../history/history.js";
import { renderHistoryJson, renderHistoryText } from "../report/history.js";
import type { Command } from "./command.js";
import { oneOf, parseFlags } from "./flags.js";
import { COMMON_FLAGS, engineOf } from "./request.js";

const FLAGS = {
  provider: { type: "string", multiple: true },
  since: { type: "string" },
  head: { type: "string" },
  format: { type: "string" },
  ...COMMON_FLAGS,
} as const;

export const history: Command = async (args, terminal) => {
  const { values, positionals } = parseFlags(args, FLAGS, 1);
  const format = oneOf("format", values.format, ["text", "json"]);
  const result = await readHistory({
    directory: positionals[0] ?? ".",
    head: values.head,
    since: values.since,
    providers: values.provider,
    config: values.config,
    roots: values.root,
    engine: engineOf(values),
  });
  return { output: format === "json" ? renderHistoryJson(result) : renderHistoryText(result, terminal), status: 0 };
};
