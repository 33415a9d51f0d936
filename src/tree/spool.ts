// Git writes to a pipe in pieces of 4 kB, and waking for each takes longer than git takes to find them. So its output
// goes to a file, which has no name from the start and so cannot be left behind.
import { randomUUID } from "node:crypto";
import { fstatSync, openSync, readSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const CHUNK_BYTES = 1024 * 1024;

/** A file descriptor, which the caller closes. Undefined where there is no temporary directory to write in. */
export function openSpool(): number | undefined {
  const file = path.join(tmpdir(), `tflockguard-${randomUUID()}`);
  try {
    const descriptor = openSync(file, "wx+", 0o600);
    unlinkSync(file);
    return descriptor;
  } catch {
    return undefined;
  }
}

export function readSpool(descriptor: number, consume: (chunk: Buffer) => void): void {
  const { size } = fstatSync(descriptor);
  for (let position = 0; position < size; position += CHUNK_BYTES) {
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - position));
    if (readSync(descriptor, chunk, 0, chunk.length, position) < chunk.length) throw new Error("git's output was cut");
    consume(chunk);
  }
}
