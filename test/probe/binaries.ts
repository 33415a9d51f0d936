// Provider binaries for tests: real builds, the scripted provider, and shell scripts.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, type TestContext } from "vitest";
import { packageFile } from "../../src/common/package.js";
import { scratchDirectory } from "../support/directory.js";
import { skipForLack } from "../support/tools.js";

export const TSX = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;

/** A build that scripts/facts/install-test-providers.sh has installed. Without it, the test is skipped. */
export function realBuild(context: Pick<TestContext, "skip">, type: string, version: string): string {
  const directory = process.env.TFLOCKGUARD_TEST_PROVIDERS;
  const binary = path.resolve(directory ?? "", `terraform-provider-${type}_v${version}`);
  if (directory && existsSync(binary)) return binary;
  const reason = `it needs ${type} ${version}. Run scripts/facts/install-test-providers.sh DIR and set TFLOCKGUARD_TEST_PROVIDERS=DIR.`;
  return skipForLack(context, reason);
}

export interface Script {
  binary: string;
  /** The ids of the processes that it has started so far, itself included. */
  started(): number[];
}

/** A shell script that also starts a helper process, as some providers do. */
export function script(commands: string): Script {
  const directory = scratchDirectory();
  const [binary, log] = [path.join(directory, "provider"), path.join(directory, "started")];
  const text = `#!/bin/sh\n/bin/sleep 600 >/dev/null &\necho $$ $! >>'${log}'\n${commands}\n`;
  writeFileSync(binary, text, { mode: 0o755 });
  return {
    binary,
    started: () => (existsSync(log) ? (readFileSync(log, "utf8").match(/\d+/g) ?? []).map(Number) : []),
  };
}

export function scriptedProvider(protocol: 5 | 6 = 5, sku = "Standard"): Script {
  const source = packageFile("test", "probe", "scripted-provider.ts");
  return script(`exec '${process.execPath}' --import '${TSX}' '${source}' ${protocol} ${sku}`);
}

export const hangingBinary = (): Script => script("exec /bin/sleep 600");

export async function expectAllEnded({ started }: Script): Promise<void> {
  expect(started()).not.toEqual([]);
  // A zombie has ended. Reaping an orphan is up to process 1, which in a container may never do it.
  const isAlive = (pid: number): boolean =>
    /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);
  await expect.poll(() => started().filter(isAlive), { timeout: 30_000 }).toEqual([]);
}
