import { randomUUID } from "node:crypto";
import { chmodSync, lstatSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { cleanupOnExit } from "../common/cleanup.js";
import { unique } from "../common/collections.js";
import { messageOf, UserError } from "../common/errors.js";
import { encode } from "../tree/encoding.js";

export interface FileChange {
  path: string;
  /** Undefined for a file that is created. */
  before: string | undefined;
  after: string;
}

const DRAFT = /^\.tflockguard-[\da-f-]{36}$/;

/** Writes every file beside its original before it replaces any, so a failure leaves none half written. */
export function writeChanges(top: string, changes: FileChange[]): void {
  const staged = new Map<string, string>();
  // While this listens, a signal waits for the synchronous work below.
  const removeDrafts = cleanupOnExit(() => staged.forEach((draft) => rmSync(draft, { force: true })));
  try {
    try {
      for (const directory of unique(changes.map((change) => path.dirname(path.join(top, change.path)))))
        removeLeftovers(directory);
      for (const change of changes) stage(path.join(top, change.path), change, staged);
    } catch (error) {
      throw new UserError(`No file was changed: ${messageOf(error)}. Mend that, and run the command again.`);
    }
    for (const [target, draft] of staged) renameSync(draft, target);
  } finally {
    removeDrafts();
  }
}

function stage(target: string, { path: name, before, after }: FileChange, staged: Map<string, string>): void {
  const stats = lstatSync(target, { throwIfNoEntry: false });
  const isAsRead = before === undefined ? !stats : stats?.isFile() && readFileSync(target).equals(encode(before));
  if (!isAsRead) throw new Error(`${name} is not as it was when it was read`);
  const draft = path.join(path.dirname(target), `.tflockguard-${randomUUID()}`);
  staged.set(target, draft);
  writeFileSync(draft, encode(after), { flag: "wx", mode: stats ? 0o600 : 0o644, flush: true });
  if (stats) chmodSync(draft, stats.mode);
}

/** Nothing can catch SIGKILL or a power cut, so the next run clears up after those. */
function removeLeftovers(directory: string): void {
  for (const name of readdirSync(directory)) if (DRAFT.test(name)) rmSync(path.join(directory, name), { force: true });
}
