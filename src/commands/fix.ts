import { planFixes } from "../fix/plan.js";
import { writeChanges } from "../fix/write.js";
import { renderFixes } from "../report/fixes.js";
import { encode } from "../tree/encoding.js";
import type { Command } from "./command.js";
import { parseFlags } from "./flags.js";
import { requestOf, REVIEW_FLAGS } from "./request.js";

export const fix: Command = async (args, terminal) => {
  const { values, positionals } = parseFlags(args, { ...REVIEW_FLAGS, "dry-run": { type: "boolean" } }, 1);
  const [trees, settings] = await requestOf(values, positionals[0] ?? ".", terminal);
  // Of all that the network gives, only a live probe can lead to an edit.
  const plan = await planFixes(trees, { ...settings, offline: settings.offline ?? !settings.probe });
  const dryRun = values["dry-run"] ?? false;
  if (!dryRun) writeChanges(trees.top, plan.files);
  return { output: encode(renderFixes(plan, dryRun)), status: 0 };
};
