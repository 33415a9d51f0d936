import * as core from "@actions/core";
import { messageOf, UserError } from "./common/errors.js";
import { inert } from "./common/wording.js";
import { runAction } from "./forges/github/run.js";
import type { Runner } from "./forges/github/runner.js";

const runner: Runner = {
  env: process.env,
  input: core.getInput,
  mask: core.setSecret,
  setOutput: core.setOutput,
  log: core.info,
  annotate: ({ severity, message, title, file, line }) => core[severity](message, { title, file, startLine: line }),
  async summarise(markdown) {
    await core.summary.addRaw(markdown).write();
  },
};

// If Node runs out of work before the review ends, the check must not pass.
process.exitCode = 2;
try {
  process.exitCode = (await runAction(runner)) === "pass" ? 0 : 1;
} catch (error) {
  if (error instanceof Error && error.stack) core.debug(error.stack);
  const advice = error instanceof UserError ? "" : " Run the job again with debug logging to see where this happened.";
  core.setOutput("verdict", "fail");
  core.error(inert(messageOf(error)) + advice, { title: "tflockguard could not run" });
}
