// Providers ignore SIGINT and outlive their parent, and their packages are large, so every way out of this process
// has to end the one and remove the other.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const pending = new Set<() => void>();

function runAll(): void {
  // Newest first: a process ends before the directory that holds its binary goes.
  for (const run of [...pending].reverse()) run();
}

function onSignal(signal: NodeJS.Signals): void {
  runAll();
  // Listening switched the default action off. Raise the signal again, unless someone else handles it.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

function listen(method: "on" | "off"): void {
  process[method]("exit", runAll);
  for (const signal of SIGNALS) process[method](signal, onSignal);
}

/** Runs a synchronous action once: when the returned function is called, or else when this process ends. */
export function cleanupOnExit(action: () => void): () => void {
  const run = (): void => {
    if (!pending.delete(run)) return;
    try {
      action();
    } finally {
      if (pending.size === 0) listen("off");
    }
  };
  if (pending.size === 0) listen("on");
  pending.add(run);
  return run;
}

export async function withTemporaryDirectory<T>(prefix: string, work: (directory: string) => Promise<T>): Promise<T> {
  const directory = mkdtempSync(path.join(tmpdir(), prefix));
  const remove = cleanupOnExit(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  try {
    return await work(directory);
  } finally {
    remove();
  }
}
