// Runs the Action as GitHub's runner does, and keeps only what the runner would keep.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import path from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { runAction } from "../../../../src/forges/github/run.js";
import { checkOut, type CheckoutOptions } from "./checkout.js";
import type { Trigger } from "./events.js";
import { CLEAN_ENV } from "./origin.js";
import type { MockGitHub } from "./server.js";
import { TOKEN } from "./state.js";

const PROJECT = fileURLToPath(new URL("../../../..", import.meta.url));
const LEVELS = ["error", "warning", "notice"];

interface Metadata {
  inputs: Record<string, { default?: string }>;
  outputs: Record<string, object>;
  runs: { main: string };
}

const metadataIn = (action: string): Metadata => parse(readFileSync(path.join(action, "action.yml"), "utf8"));
const OUR_METADATA = metadataIn(PROJECT);

export interface Command {
  name: string;
  message: string;
  title?: string;
  file?: string;
  line?: number;
}

export interface StepOptions {
  with?: Record<string, string>;
  env?: Record<string, string>;
  /** How to check out, or a workspace that is ready. */
  checkout?: CheckoutOptions | false | string;
}

export interface StepResult {
  status: number;
  log: string;
  /** Every workflow command that the runner would have obeyed. */
  commands: Command[];
  /** Those that GitHub would show, and how many it would have dropped. */
  annotations: Command[];
  dropped: number;
  /** The warnings that are about the run, and not about a file. */
  warnings: string[];
  outputs: Record<string, string>;
  summary: string;
  workspace: string;
}

/** What GitHub downloads for `uses:`, less the sources. There is no node_modules. */
export function bareCopy(directory: string): string {
  for (const name of ["action.yml", "package.json", "dist", "data"]) {
    if (existsSync(path.join(PROJECT, name))) {
      cpSync(path.join(PROJECT, name), path.join(directory, name), { recursive: true });
    }
  }
  return directory;
}

/** Runs the Action with these variables. */
type Start = (env: NodeJS.ProcessEnv) => Promise<{ status: number; log: string }>;

/** Runs the package in a directory as a process of its own. */
export function runStep(
  action: string,
  github: MockGitHub,
  trigger: Trigger,
  options: StepOptions = {},
): Promise<StepResult> {
  const metadata = metadataIn(action);
  return step(metadata, github, trigger, options, async (env) => {
    const child = spawn(process.execPath, [path.join(action, metadata.runs.main)], { cwd: env.GITHUB_WORKSPACE, env });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, log: stdout + stderr };
  });
}

/** Runs the source in this process. Starting Node and HashiCorp's parser takes ten times as long as most steps do. */
export function runStepHere(github: MockGitHub, trigger: Trigger, options: StepOptions = {}): Promise<StepResult> {
  return step(OUR_METADATA, github, trigger, options, async (env) => {
    const lines: string[] = [];
    const command = (name: string, message: string, properties = {}) => {
      const pairs = Object.entries(properties).filter(([, value]) => value !== undefined);
      const written = pairs.map(([key, value]) => `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`);
      lines.push(`::${name} ${written.join()}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);
    };
    const status = await runAction({
      env,
      input: (name) => env[`INPUT_${name.toUpperCase()}`]?.trim() ?? "",
      mask: (secret) => lines.push(`::add-mask::${secret}`),
      setOutput: (name, value) => appendFileSync(env.GITHUB_OUTPUT!, `${name}<<END\n${value}\nEND\n`),
      log: (line) => lines.push(line),
      debug: (line) => command("debug", line),
      annotate: ({ severity, message, ...properties }) => command(severity, message, properties),
      summarise: (markdown) => appendFile(env.GITHUB_STEP_SUMMARY!, markdown),
    });
    return { status, log: lines.join("\n") };
  });
}

async function step(
  metadata: Metadata,
  github: MockGitHub,
  trigger: Trigger,
  options: StepOptions,
  start: Start,
): Promise<StepResult> {
  const { checkout = {} } = options;
  const temporary = mkdtempSync(path.join(github.scratch, "runner-"));
  const workspace =
    typeof checkout === "object"
      ? await checkOut(github, trigger.sha, checkout)
      : checkout || mkdtempSync(path.join(github.scratch, "empty-"));
  const file = (name: string, content = "") => {
    writeFileSync(path.join(temporary, name), content);
    return path.join(temporary, name);
  };
  const env = {
    ...CLEAN_ENV,
    ...inputVariables(metadata.inputs, { offline: "true", ...options.with }),
    HOME: temporary,
    RUNNER_TEMP: temporary,
    GITHUB_ACTIONS: "true",
    GITHUB_REPOSITORY: "acme/infra",
    GITHUB_RUN_ID: "1234",
    GITHUB_RUN_ATTEMPT: "1",
    GITHUB_SERVER_URL: github.url,
    GITHUB_API_URL: github.apiUrl,
    GITHUB_GRAPHQL_URL: github.graphqlUrl,
    GITHUB_WORKSPACE: workspace,
    GITHUB_SHA: trigger.sha,
    GITHUB_REF: trigger.ref,
    GITHUB_EVENT_NAME: trigger.name,
    GITHUB_EVENT_PATH: file("event.json", JSON.stringify(trigger.payload)),
    GITHUB_OUTPUT: file("output"),
    GITHUB_STEP_SUMMARY: file("summary"),
    ...options.env,
  };
  github.requests = [];
  github.gitRequests = 0;
  const { status, log } = await start(env);

  const commands = log.split(/\r\n|\r|\n/).flatMap(commandIn);
  const annotations = LEVELS.flatMap((level) => commands.filter(({ name }) => name === level).slice(0, 10));
  const summary = readFileSync(path.join(temporary, "summary"));
  const pairs = readFileSync(env.GITHUB_OUTPUT, "utf8").matchAll(/^(.+)<<(.+)\n([^]*?)\n\2$/gm);
  const outputs = Object.fromEntries(Array.from(pairs, ([, name, , value]) => [name, value]));
  for (const name of Object.keys(outputs)) if (!metadata.outputs[name]) throw new Error(`action.yml lacks ${name}`);
  return {
    status,
    log,
    commands,
    annotations,
    dropped: commands.filter(({ name }) => LEVELS.includes(name)).length - annotations.length,
    warnings: annotations.filter(({ name, file }) => name === "warning" && !file).map(({ message }) => message),
    outputs,
    summary: summary.length > 1024 * 1024 ? "" : summary.toString(),
    workspace,
  };
}

function inputVariables(declared: Metadata["inputs"], given: Record<string, string>): object {
  for (const name of Object.keys(given)) if (!declared[name]) throw new Error(`action.yml has no input ${name}`);
  return Object.fromEntries(
    Object.entries(declared).map(([name, input]) => [
      `INPUT_${name.toUpperCase()}`,
      given[name] ?? input.default?.replace("${{ github.token }}", TOKEN) ?? "",
    ]),
  );
}

/** `::name::` counts after any white space at the start of a line, and `##[name]` anywhere in one. */
function commandIn(line: string): Command[] {
  const [, name, properties = "", message = ""] =
    /^\s*::([\w-]+)(?: (.*?))?::(.*)$/.exec(line) ?? /##\[([\w-]+)(?: (.*?))?\](.*)$/.exec(line) ?? [];
  if (!name) return [];
  const unescape = (value = "") => value.replace(/%(0A|0D|25|2C|3A)/g, decodeURIComponent);
  const { title, file, line: number } = Object.fromEntries(properties.split(",").map((pair) => pair.split(/=(.*)/)));
  const place = file ? { file: unescape(file), line: Number(number) } : {};
  return [{ name, message: unescape(message).slice(0, 4096), title: unescape(title), ...place }];
}
