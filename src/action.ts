import * as core from "@actions/core";
import { tuneForShortRuns } from "./commands/tuning.js";
import { runAction } from "./forges/github/run.js";
import type { Runner } from "./forges/github/runner.js";

const runner: Runner = {
  env: process.env,
  input: core.getInput,
  mask: core.setSecret,
  setOutput: core.setOutput,
  log: core.info,
  debug: core.debug,
  annotate: ({ severity, message, title, file, line }) => core[severity](message, { title, file, startLine: line }),
  async summarise(markdown) {
    await core.summary.addRaw(markdown).write();
  },
};

// If Node runs out of work before the review ends, the check must not pass.
process.exitCode = 2;
tuneForShortRuns();
process.exitCode = await runAction(runner);
