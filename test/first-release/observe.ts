// Runs a built package on fixtures/first-release, and notes all that a workflow or a program could rely on.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { packageFile } from "../../src/common/package.js";
import { pullRequest } from "../forges/github/mock/events.js";
import { CLEAN_ENV, type Files } from "../forges/github/mock/origin.js";
import { runStep } from "../forges/github/mock/runner.js";
import { MockGitHub } from "../forges/github/mock/server.js";

export interface RecordedRun {
  repository: string;
  command?: string;
  script?: object;
  step?: Record<string, string>;
}

export const RECORDING = packageFile("fixtures/first-release/recorded.json");

const read = (...parts: string[]): string => readFileSync(path.join(...parts), "utf8");
const fixture = (name: string) => parse(read(packageFile("fixtures/first-release"), name));

export const RUNS = Object.entries<object[]>(fixture("runs.yml")).flatMap(([repository, runs]) =>
  runs.map((run): RecordedRun => ({ repository, ...run })),
);

export function nameOf({ repository, command, script, step }: RecordedRun): string {
  return `${repository}: ${command ?? `${script ? "review" : "Action"} ${JSON.stringify(script ?? step)}`}`;
}

/** What the package declares, and the names of its rules. */
export async function observeDeclarations(directory: string): Promise<object> {
  const { name, type, bin, exports, types } = JSON.parse(read(directory, "package.json"));
  const action = parse(read(directory, "action.yml"));
  const { stdout } = await node([path.join(directory, bin.tflockguard), "explain"], directory);
  return {
    package: { name, type, bin, exports, types },
    exported: Object.keys(await import(pathToFileURL(path.join(directory, exports["."].default)).href)),
    types: typesIn(path.join(directory, types)),
    hooks: parse(read(directory, ".pre-commit-hooks.yaml")).map(({ id }: { id: string }) => id),
    inputs: Object.entries<{ default?: string; required?: boolean }>(action.inputs).map(([id, input]) => ({
      id,
      default: input.default ?? null,
      required: input.required ?? false,
    })),
    outputs: Object.keys(action.outputs),
    rules: stdout.match(/^[a-z-]+(?= +(error|warning|notice))/gm),
  };
}

export async function observeRun(directory: string, run: RecordedRun): Promise<object> {
  const github = await MockGitHub.start();
  try {
    const [base, head]: Files[] = fixture(`repositories/${run.repository}.yml`);
    github.push("main", base!);
    github.push("feature", head!);
    return await (run.step ? observeStep(directory, github, run.step) : observeProcess(directory, github, run));
  } finally {
    github.stop();
  }
}

async function observeProcess(directory: string, { scratch, origin }: MockGitHub, run: RecordedRun): Promise<object> {
  const cwd = path.join(scratch, "clone");
  mkdirSync(cwd);
  execFileSync("git", ["clone", "-q", "--branch=feature", origin.directory, "."], { cwd, env: CLEAN_ENV });
  const script = `import { review, UserError } from "${pathToFileURL(path.join(directory, "dist/index.js"))}";
    const options = { ...${JSON.stringify(run.script)}, now: new Date(), onProgress() {} };
    console.log(JSON.stringify(await review(options).catch((error) => ({ isUserError: error instanceof UserError }))));`;
  const args = run.command
    ? [path.join(directory, "dist/cli.js"), ...run.command.split(" ")]
    : ["--input-type=module", "--eval", script];
  const registry = await startRegistry();
  const url = `http://127.0.0.1:${(registry.address() as AddressInfo).port}`;
  const hosts = ["TERRAFORM_REGISTRY", "OPENTOFU_REGISTRY", "GITHUB_RAW", "GITHUB_API"];
  const env = Object.fromEntries(hosts.map((name) => [`TFLOCKGUARD_${name}_URL`, url]));
  const { status, stdout } = await node(args, cwd, { ...env, TFLOCKGUARD_CACHE_DIR: path.join(scratch, "cache") });
  registry.close().closeAllConnections();
  if (!stdout.startsWith("{")) return { status, prints: stdout !== "" };
  return { status, report: run.command?.endsWith("sarif") ? alertsIn(stdout) : JSON.parse(stdout) };
}

async function observeStep(directory: string, github: MockGitHub, inputs: Record<string, string>): Promise<object> {
  const { status, outputs, workspace } = await runStep(directory, github, pullRequest(github), { with: inputs });
  const { changes = "", "affected-roots": roots = "", "report-file": report = "", ...plain } = outputs;
  const markersIn = ({ body }: { body: string }) => ({ first: body.split("\n")[0], all: body.match(/<!--.*?-->/g) });
  const sarif = path.join(workspace, "out.sarif");
  return {
    status,
    outputs: { ...plain, changes: JSON.parse(changes), "affected-roots": JSON.parse(roots) },
    report: JSON.parse(read(report)),
    comments: github.comments.map(markersIn),
    suggestions: github.reviewComments.map(markersIn),
    checkRuns: github.checkRuns.map(({ name, conclusion }) => ({ name, conclusion })),
    alerts: existsSync(sarif) ? alertsIn(read(sarif)) : undefined,
  };
}

/** What code scanning keeps of a SARIF log. */
function alertsIn(sarif: string): object {
  const { version, runs } = JSON.parse(sarif);
  const results = runs[0].results.map(
    ({ ruleId, level, partialFingerprints, baselineState }: Record<string, unknown>) => ({
      ...{ ruleId, level, partialFingerprints, baselineState },
    }),
  );
  return { version, tool: runs[0].tool.driver.name, results };
}

function typesIn(file: string): string[] {
  const source = read(file);
  const passedOn = Array.from(source.matchAll(/^export type \* from "(.*)\.js"/gm), ([, other]) => `${other}.d.ts`);
  const own = source.match(/(?<=^export (?:interface|type) )\w+/gm) ?? [];
  return [...own, ...passedOn.flatMap((other) => typesIn(path.resolve(path.dirname(file), other)))];
}

/** acme/widget 1.2.1 came out yesterday, and 1.2.2 fixes a type that is in use. */
async function startRegistry(): Promise<Server> {
  const versions = ["1.2.0", "1.2.1", "1.2.2"];
  const details = { published_at: new Date(Date.now() - 86_400_000), source: "https://github.com/acme/widget" };
  const notes = (version: string) => `## ${version}\n\nBUG FIXES:\n\n* resource/widget_thing: Keep the size\n\n`;
  const routes: Record<string, object | string> = {
    "/.well-known/terraform.json": { "providers.v1": "/" },
    "/acme/widget/versions": { versions: versions.map((version) => ({ version })) },
    ...Object.fromEntries(versions.map((version) => [`/acme/widget/${version}`, details])),
    "/acme/widget/HEAD/CHANGELOG.md": versions.toReversed().map(notes).join(""),
  };
  const server = createServer(({ url = "" }, response) => {
    const route = routes[url];
    response.writeHead(route ? 200 : 404).end(typeof route === "object" ? JSON.stringify(route) : route);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

async function node(args: string[], cwd: string, env = {}): Promise<{ status: number; stdout: string }> {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...CLEAN_ENV, ...env },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
  return { status, stdout };
}
