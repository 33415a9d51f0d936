import { takeInventory } from "../estate/outdated.js";
import { withRun } from "../net/run.js";
import { renderInventoryJson } from "../report/outdated/json.js";
import { renderInventoryMarkdown } from "../report/outdated/markdown.js";
import { renderInventoryText } from "../report/outdated/text.js";
import type { Command } from "./command.js";
import { oneOf, parseFlags } from "./flags.js";
import { CHECK_FLAGS, COMMON_FLAGS, requestOf } from "./request.js";

const FLAGS = {
  ...COMMON_FLAGS,
  probe: CHECK_FLAGS.probe,
  "registry-host": CHECK_FLAGS["registry-host"],
  format: CHECK_FLAGS.format,
} as const;

/** What the commands that it advises need, to see the same roots and reach the same hosts. */
const PASSED_ON = ["config", "root", "engine", "probe", "registry-host"] as const;

export const outdated: Command = async (args, terminal) => {
  const { values, positionals } = parseFlags(args, FLAGS, 1);
  const format = oneOf("format", values.format, ["text", "markdown", "json"]) ?? "text";
  const [path = "."] = positionals;
  const flags = PASSED_ON.flatMap((name) => [values[name] ?? []].flat().map((value) => `--${name}=${value}`));
  const [trees, settings] = await requestOf(values, path, terminal);
  const inventory = await withRun({ ...settings, failOn: "never" }, (run) =>
    takeInventory(trees, run, { path, flags }),
  );
  const render = { text: renderInventoryText, markdown: renderInventoryMarkdown, json: renderInventoryJson }[format];
  return { output: render(inventory, terminal), status: 0 };
};
