import { COMMENT_MODES } from "../forges/comment.js";
import { runGitlabJob } from "../forges/gitlab/job.js";
import { renderText } from "../report/text.js";
import type { Command } from "./command.js";
import { oneOf, parseFlags } from "./flags.js";
import { CHECK_FLAGS, COMMON_FLAGS, optionsOf } from "./request.js";

/** The pipeline says what to compare, so the flags that would are left out. */
const FLAGS = {
  ...COMMON_FLAGS,
  probe: CHECK_FLAGS.probe,
  "registry-host": CHECK_FLAGS["registry-host"],
  "fail-on": CHECK_FLAGS["fail-on"],
  plan: CHECK_FLAGS.plan,
  comment: { type: "string" },
} as const;

export const gitlab: Command = async (args, terminal) => {
  const { values, positionals } = parseFlags(args, FLAGS, 1);
  const mode = oneOf("comment", values.comment, COMMENT_MODES) ?? "auto";
  const result = await runGitlabJob(positionals[0] ?? ".", mode, optionsOf(values, terminal), process.env);
  return { output: renderText(result, terminal), status: result.verdict === "pass" ? 0 : 1 };
};
