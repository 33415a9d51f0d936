import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

/** An empty directory that lives as long as the test. */
export function scratchDirectory(): string {
  const directory = realpathSync(mkdtempSync(path.join(tmpdir(), "tflockguard-test-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
