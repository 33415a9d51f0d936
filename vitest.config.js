import { defineConfig } from "vitest/config";

export default defineConfig({
  // The time-out only ends a hang: tests start real git and Node processes, often on a busy machine.
  test: { include: ["test/**/*.test.ts"], testTimeout: 120_000, hookTimeout: 120_000 },
});
