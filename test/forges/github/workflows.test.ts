import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { marked } from "marked";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { scratchDirectory } from "../../support/directory.js";
import { writeFiles } from "../../support/files.js";
import { requireTool } from "../../support/tools.js";
import { CLEAN_ENV, Origin } from "./mock/origin.js";

interface Step {
  uses?: string;
  run?: string;
  with?: object;
}

const read = (file: string): string => readFileSync(file, "utf8");
const filesIn = (directory: string, suffix: string): string[] =>
  readdirSync(directory, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(suffix))
    .map((name) => path.join(directory, name));

/** Every YAML example in a page that is a workflow, or the jobs or steps of one, completed to a whole workflow. */
function workflowsIn(page: string): { name: string; text: string }[] {
  const examples: string[] = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => {
    if (token.type === "code" && /^ya?ml/.test(token.lang ?? "")) examples.push(token.text);
  });
  const events = "on: { pull_request: { types: [opened, labeled] }, merge_group: null }\n";
  const job = events + "jobs:\n  example:\n    runs-on: ubuntu-latest\n    steps:\n";
  return examples
    .filter((text) => /^jobs:|^\s*(- )?uses:/m.test(text))
    .map((text) => {
      if (!/^jobs:/m.test(text)) return job + text.replace(/^/gm, "      ");
      return /^on:/m.test(text) ? text : events + text;
    })
    .map((text, index) => ({ name: `${page}, workflow ${index + 1}`, text }));
}

const workflows = [
  ...["README.md", ...filesIn("docs", ".md")].filter(existsSync).flatMap(workflowsIn),
  ...filesIn(".github/workflows", ".yml").map((name) => ({ name, text: read(name) })),
];
const action = parse(read("action.yml"));

describe.for(workflows)("$name", ({ text }) => {
  it("passes actionlint", (context) => {
    requireTool(context, "actionlint");
    const { error, stdout, stderr, status } = spawnSync("actionlint", ["-no-color", "-"], { input: text });
    expect(error?.message ?? `${stdout}${stderr}`).toBe("");
    expect(status).toBe(0);
  });

  it("names only inputs and outputs that the Action has", () => {
    const steps = Object.values<{ steps?: Step[] }>(parse(text).jobs).flatMap((job) => job.steps ?? []);
    const inputs = steps.flatMap((step) => (step.uses?.includes("/tflockguard@") ? Object.keys(step.with ?? {}) : []));
    const outputs = text.match(/(?<=steps\.guard\.outputs\.)[\w-]+/g) ?? [];
    expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(inputs));
    expect(Object.keys(action.outputs)).toEqual(expect.arrayContaining(outputs));
  });
});

it("every documented workflow for pull requests runs for the accept label and in a merge queue", () => {
  const documented = workflows.filter(({ name, text }) => name.includes(".md") && text.includes("/tflockguard@"));
  const events = documented.map(({ text }) => parse(text).on).filter((on) => on === "pull_request" || on.pull_request);
  expect(events.length).toBeGreaterThan(1);
  for (const on of events)
    expect([on.pull_request?.types?.includes("labeled"), "merge_group" in Object(on)]).toEqual([true, true]);
});

it("the manual has a row for every input and output", () => {
  const rows = read("docs/action.md").match(/(?<=^\| `)[\w-]+(?=`)/gm);
  expect(rows).toEqual(expect.arrayContaining([...Object.keys(action.inputs), ...Object.keys(action.outputs)]));
});

it("a release moves the major tag forward, and never back or to another major", () => {
  const scratch = scratchDirectory();
  const origin = new Origin(scratch);
  const script: string = parse(read(".github/workflows/release.yml")).jobs["move-tag"].steps.at(-1).run;
  const release = (tag: string): string => {
    const sha = origin.commit("main", origin.tip("main"), { version: tag });
    origin.git("tag", tag, sha);
    const cwd = path.join(scratch, tag);
    origin.git("clone", "-q", "--branch", tag, ".", cwd);
    const env = { ...CLEAN_ENV, GITHUB_REF_NAME: tag };
    execFileSync("bash", ["-e", "-c", script], { cwd, env, stdio: "pipe", encoding: "utf8" });
    return sha;
  };

  expect(release("v1.9.0")).toBe(origin.git("rev-parse", "v1"));
  const latest = release("v1.10.0");
  release("v1.9.1");
  expect(release("v2.0.0")).toBe(origin.git("rev-parse", "v2"));
  expect(origin.git("rev-parse", "v1")).toBe(latest);

  writeFiles(origin.directory, { "hooks/pre-receive": "#!/bin/sh\nexit 1\n" });
  chmodSync(path.join(origin.directory, "hooks/pre-receive"), 0o755);
  const advice = expect.objectContaining({ stdout: expect.stringContaining("RELEASE_TOKEN") });
  expect(() => release("v2.1.0")).toThrow(advice);
});
