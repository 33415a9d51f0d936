import { randomUUID } from "node:crypto";
import { chmodSync, lstatSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { messageOf, UserError } from "../common/errors.js";
import { encode } from "../tree/encoding.js";

export interface FileChange {
  path: string;
  /** Undefined for a file that is created. */
  before: string | undefined;
  after: string;
}

/** Writes every file beside its original before it replaces any, so a failure leaves none half written. */
export function writeChanges(top: string, changes: FileChange[]): void {
  const staged: [temporary: string, target: string][] = [];
  try {
    for (const change of changes) {
      const target = path.join(top, change.path);
      const stats = lstatSync(target, { throwIfNoEntry: false });
      const isAsRead =
        change.before === undefined ? !stats : stats?.isFile() && readFileSync(target).equals(encode(change.before));
      if (!isAsRead) throw new Error(`${change.path} is not as it was when it was read`);
      const temporary = path.join(path.dirname(target), `.tflockguard-${randomUUID()}`);
      staged.push([temporary, target]);
      writeFileSync(temporary, encode(change.after), { flag: "wx", mode: stats ? 0o600 : 0o644, flush: true });
      if (stats) chmodSync(temporary, stats.mode);
    }
  } catch (error) {
    for (const [temporary] of staged) rmSync(temporary, { force: true });
    throw new UserError(`No file was changed: ${messageOf(error)}. Mend that, and run the command again.`);
  }
  for (const [temporary, target] of staged) renameSync(temporary, target);
}
