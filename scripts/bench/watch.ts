// Runs the CLI while it downloads and starts providers, and says what all of them took together. It reads Linux's /proc.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const SAMPLE_MS = 50;
const TICKS_PER_SECOND = 100;

export interface WatchedRun {
  stdout: string;
  seconds: number;
  /** The part of `seconds` in which packages were fetched, checked and unpacked. */
  downloadSeconds: number;
  /** Of the CLI and its providers, downloads included. */
  processorSeconds: number;
  /** The highest sum of the peaks of processes that ran at one time, with the code that they map. */
  megabytes: number;
}

export async function watch([program = "", ...args]: string[], cwd: string, env: object): Promise<WatchedRun> {
  const [start, processorStart] = [performance.now(), childrenSeconds()];
  const child = spawn(program, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  const lines: { line: string; at: number }[] = [];
  createInterface(child.stderr).on("line", (line) => lines.push({ line, at: performance.now() }));
  let kilobytes = 0;
  const sampler = setInterval(() => (kilobytes = Math.max(kilobytes, peakOfFamily(String(child.pid)))), SAMPLE_MS);
  const [stdout] = await Promise.all([text(child.stdout), once(child, "close")]).finally(() => clearInterval(sampler));
  const end = performance.now();
  if (child.exitCode !== 0) throw new Error(`${args.join(" ")} failed: ${lines.map(({ line }) => line).join("\n")}`);
  const downloads = lines.map(({ line, at }, index) =>
    line.includes("Downloading ") ? (lines[index + 1]?.at ?? end) - at : 0,
  );
  return {
    stdout,
    seconds: (end - start) / 1000,
    downloadSeconds: downloads.reduce((sum, ms) => sum + ms, 0) / 1000,
    processorSeconds: childrenSeconds() - processorStart,
    megabytes: kilobytes / 1024,
  };
}

/** Of the children that have ended, and theirs: `cutime` and `cstime` in proc(5). */
function childrenSeconds(): number {
  const [user, system] = about("self", "stat")
    .replace(/^.*\) /s, "")
    .split(" ")
    .slice(13);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}

function peakOfFamily(pid: string): number {
  const own = Number(/^VmHWM:\s+(\d+)/m.exec(about(pid, "status"))?.[1] ?? 0);
  const children = about(pid, `task/${pid}/children`).match(/\d+/g) ?? [];
  // Between fork and exec, a child shows its parent's memory as its own.
  const started = children.filter((child) => about(child, "cmdline") !== about(pid, "cmdline"));
  return started.reduce((sum, child) => sum + peakOfFamily(child), own);
}

function about(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    // It has just ended.
    return "";
  }
}
