import { randomUUID } from "node:crypto";
import { chmodSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { messageOf, UserError } from "../common/errors.js";
import { encode } from "../tree/encoding.js";
import type { FileChange } from "./plan.js";

/** Writes every file beside its original before it replaces any, so a failure leaves none half written. */
export function writeChanges(top: string, changes: FileChange[]): void {
  const staged: [temporary: string, target: string][] = [];
  try {
    for (const change of changes) {
      const target = path.join(top, change.path);
      if (!readFileSync(target).equals(encode(change.before)))
        throw new Error(`${change.path} changed while fix was running`);
      const temporary = path.join(path.dirname(target), `.tflockguard-${randomUUID()}`);
      staged.push([temporary, target]);
      writeFileSync(temporary, encode(change.after), { flag: "wx", mode: 0o600, flush: true });
      chmodSync(temporary, statSync(target).mode);
    }
  } catch (error) {
    for (const [temporary] of staged) rmSync(temporary, { force: true });
    throw new UserError(`No file was changed: ${messageOf(error)}. Mend that, and run fix again.`);
  }
  for (const [temporary, target] of staged) renameSync(temporary, target);
}
