import { spawnSync } from "node:child_process";

/** Skips a test that needs a program which is not on PATH, unless TFLOCKGUARD_REQUIRE_TOOLS=1 forbids that. */
export function requireTool(context, name) {
  if (!spawnSync(name, ["--version"], { env: { ...process.env, CHECKPOINT_DISABLE: "1" } }).error) return;
  if (process.env.TFLOCKGUARD_REQUIRE_TOOLS === "1") throw new Error(`${name} is not on PATH`);
  console.warn(`Skipped "${context.task.name}": ${name} is not on PATH.`);
  context.skip();
}
