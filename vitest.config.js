import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // The default leaves one core idle, which on two is half of them.
    maxWorkers: "100%",
    // Files share a worker's modules and HashiCorp's parser, so a test must put back whatever global state it changes.
    isolate: false,
    unstubEnvs: true,
    env: { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", no_proxy: "127.0.0.1" },
    // The time-out only ends a hang: tests start real git and Node processes, often on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
