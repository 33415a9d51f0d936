import { readFileSync } from "node:fs";
import path from "node:path";
import { test as base } from "vitest";
import { borrowedClone } from "./mock/checkout.js";
import { pullRequest, type Trigger } from "./mock/events.js";
import { bareCopy, runStep, runStepHere, type StepOptions, type StepResult } from "./mock/runner.js";
import { MockGitHub } from "./mock/server.js";
import { root } from "./samples.js";

type RunStep = (options?: StepOptions & { on?: Trigger }) => Promise<StepResult>;

interface Fixtures {
  /** Its `main` holds one sound root, live/app. */
  github: MockGitHub;
  /** Whether `run` gets a default checkout, which lacks the base, in place of a clone that is quicker to make. */
  shallow: boolean;
  /** Runs the Action, on the pull request as it stands unless another trigger is given. */
  run: RunStep;
  /** The same with a bare copy of the built Action, for what depends on the bundle or on the runner's toolkit. */
  runBuilt: RunStep;
}

/* eslint-disable no-empty-pattern -- Vitest reads a fixture's needs from the pattern. */
export const test = base.extend<Fixtures>({
  github: async ({}, use) => {
    const github = await MockGitHub.start();
    github.push("main", { ...root("live/app"), "README.md": "# Infrastructure\n" });
    await use(github);
    github.stop();
  },
  shallow: false,
  run: ({ github, shallow }, use) =>
    use(({ on = pullRequest(github), checkout = shallow ? {} : borrowedClone(github, on.sha), ...options } = {}) =>
      runStepHere(github, on, { ...options, checkout }),
    ),
  runBuilt: ({ github }, use) => {
    const action = bareCopy(path.join(github.scratch, "action"));
    return use((options = {}) => runStep(action, github, options.on ?? pullRequest(github), options));
  },
});

/** For tests of how commits are found and fetched. `test.override` would reach other files, which share this module. */
export const shallowTest = test.extend({ shallow: true });

/** The findings in the step's JSON report, as "status rule file". */
export function findingsOf({ outputs, log }: StepResult): string[] {
  if (!outputs["report-file"]) throw new Error(`The step wrote no report:\n${log}`);
  const { findings } = JSON.parse(readFileSync(outputs["report-file"], "utf8"));
  return findings.map(({ status, rule, file }: Record<string, string>) => `${status} ${rule} ${file}`);
}
