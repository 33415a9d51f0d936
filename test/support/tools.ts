import { spawnSync } from "node:child_process";
import { expect, type TestContext } from "vitest";

/** Skips a test for lack of a program, unless TFLOCKGUARD_REQUIRE_TOOLS=1 forbids that. */
export function skipForLack({ skip }: Pick<TestContext, "skip">, reason: string): never {
  if (process.env.TFLOCKGUARD_REQUIRE_TOOLS === "1") throw new Error(`Cannot run: ${reason}`);
  // The default reporter shows neither the reason for a skip nor a skipped test's console.
  process.stderr.write(`Skipped "${expect.getState().currentTestName}": ${reason}\n`);
  return skip(reason);
}

export function requireTool(context: Pick<TestContext, "skip">, name: string): void {
  const { error } = spawnSync(name, ["--version"], { env: { ...process.env, CHECKPOINT_DISABLE: "1" } });
  if (error) skipForLack(context, `${name} is not on PATH.`);
}
