import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base } from "vitest";
import { pullRequest, type Trigger } from "./mock/events.js";
import { bareCopy, runStep, type StepOptions, type StepResult } from "./mock/runner.js";
import { MockGitHub } from "./mock/server.js";
import { root } from "./samples.js";

interface Fixtures {
  /** A copy of the built Action. */
  action: string;
  /** Its `main` holds one sound root, live/app. */
  github: MockGitHub;
  /** Runs the Action, on the pull request as it stands unless another trigger is given. */
  run: (options?: StepOptions & { on?: Trigger }) => Promise<StepResult>;
}

/* eslint-disable no-empty-pattern -- Vitest reads a fixture's needs from the pattern. */
export const test = base.extend<Fixtures>({
  action: [
    async ({}, use) => {
      const directory = bareCopy(mkdtempSync(path.join(tmpdir(), "tflockguard-action-")));
      await use(directory);
      rmSync(directory, { recursive: true });
    },
    { scope: "file" },
  ],
  github: async ({}, use) => {
    const github = await MockGitHub.start();
    github.push("main", { ...root("live/app"), "README.md": "# Infrastructure\n" });
    await use(github);
    github.stop();
  },
  run: ({ action, github }, use) =>
    use((options = {}) => runStep(action, github, options.on ?? pullRequest(github), options)),
});

/** The findings in the step's JSON report, as "status rule file". */
export function findingsOf({ outputs, log }: StepResult): string[] {
  if (!outputs["report-file"]) throw new Error(`The step wrote no report:\n${log}`);
  const { findings } = JSON.parse(readFileSync(outputs["report-file"], "utf8"));
  return findings.map(({ status, rule, file }: Record<string, string>) => `${status} ${rule} ${file}`);
}
