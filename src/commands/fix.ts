import { planFixes } from "../edits/fix.js";
import { writeChanges } from "../edits/write.js";
import { withRun } from "../net/run.js";
import { renderFixes } from "../report/fixes.js";
import { encode } from "../tree/encoding.js";
import type { Command } from "./command.js";
import { parseFlags } from "./flags.js";
import { requestOf, REVIEW_FLAGS } from "./request.js";

export const fix: Command = async (args, terminal) => {
  const { values, positionals } = parseFlags(args, { ...REVIEW_FLAGS, "dry-run": { type: "boolean" } }, 1);
  const [trees, settings] = await requestOf(values, positionals[0] ?? ".", terminal);
  const plan = await withRun(settings, (run) => planFixes(trees, run));
  const dryRun = values["dry-run"] ?? false;
  if (!dryRun) writeChanges(trees.top, plan.files);
  return { output: encode(renderFixes(plan, dryRun)), status: 0 };
};
