// Providers ignore SIGINT and outlive their parent, so every way out of this process has to end them.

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
