// The syntax judge: HashiCorp's own parser, through hcl2json.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { packageFile } from "../common/package.js";
import type { Source } from "./source.js";

export type Verdict = { kind: "valid" } | { kind: "invalid"; start: number; problem: string } | { kind: "unknown" };

/**
 * A deliberate error that does not disturb the parse of what follows. It stops hcl2json before it converts to JSON,
 * which we do not need, which fails on some valid files, and which takes minutes on a number like 1e9999999.
 */
const PREAMBLE = "tflockguard-stop = 0\ntflockguard-stop = 0\n";
const PREAMBLE_LINES = 2;
const DIAGNOSTIC = /input:(\d+),\d+-[\d,]+: (.*?)(?= input:\d+,\d+-[\d,]+: |\]$)/gs;

/** Generous, since it only has to end a hang: a start-up allowance, and a tenth of the usual speed. */
const START_MS = 60_000;
const CHARACTERS_PER_MS = 100;

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Loads the parser in the background, for callers that know they will need it. */
export function startJudge(): Worker {
  if (worker) return worker;
  const started = new Worker(packageFile("dist/hcl2json/lib/worker.cjs"), {
    execArgv: [],
    // Go writes to these when it panics, and standard output belongs to the report.
    stdout: true,
    stderr: true,
  });
  const forget = (): void => void (worker === started && (worker = undefined));
  started.on("error", forget).on("exit", forget).unref();
  return (worker = started);
}

/** `text` may stand in for the source's own, line for line. */
export function judgeSyntax(source: Source, text = source.text): Promise<Verdict> {
  const verdict = queue.then(() => ask(source, text));
  queue = verdict;
  return verdict;
}

async function ask(source: Source, text: string): Promise<Verdict> {
  const judge = startJudge();
  const abandon = new AbortController();
  const giveUp = (): void => abandon.abort();
  // This timer also keeps the process alive, so that a deadlock cannot end it with status 0.
  const timer = setTimeout(giveUp, START_MS + text.length / CHARACTERS_PER_MS);
  judge.on("exit", giveUp).postMessage(PREAMBLE + text.replace(/^\ufeff/, ""));
  try {
    const [reply] = (await once(judge, "message", { signal: abandon.signal })) as [string];
    return verdictOf(source, reply);
  } catch {
    worker = undefined;
    void judge.terminate();
    return { kind: "unknown" };
  } finally {
    clearTimeout(timer);
    judge.off("exit", giveUp).unref();
  }
}

function verdictOf(source: Source, reply: string): Verdict {
  if (!reply.startsWith("parse config:")) return { kind: "unknown" };
  for (const [, line, text = ""] of reply.matchAll(DIAGNOSTIC)) {
    if (Number(line) <= PREAMBLE_LINES) continue;
    const problem = text
      .replace("; ", ". ")
      .replace(/input:(\d+),[\d,-]*\d/g, (_, other: string) => `line ${Number(other) - PREAMBLE_LINES}`)
      .replace(/\s+/g, " ");
    return { kind: "invalid", start: source.offsetOf(Number(line) - PREAMBLE_LINES), problem };
  }
  return { kind: "valid" };
}
