import { expect, it } from "vitest";
import type { JobContext } from "../../../src/forges/github/context.js";
import { readInputs } from "../../../src/forges/github/inputs.js";
import type { Runner } from "../../../src/forges/github/runner.js";

function read(inputs: Record<string, string>, serverUrl = "https://github.com") {
  const runner = { input: (name: string) => inputs[name] ?? "" } as Runner;
  return readInputs(runner, { workspace: "/runner/infra", serverUrl } as JobContext);
}

it("splits lists at lines and commas, but not inside a glob's braces", () => {
  const { settings } = read({
    probe: "hashicorp/{aws,dns}, acme/*\n  other/x",
    "registry-hosts": "a.example,b.example",
  });
  expect(settings.probe).toEqual(["hashicorp/{aws,dns}", "acme/*", "other/x"]);
  expect(settings.registryHosts).toEqual(["a.example", "b.example"]);
});

it.each([
  ["", "."],
  ["./", "."],
  ["live/", "live"],
  ["/runner/infra/live", "live"],
])("reads the path %j as %j", (path, scope) => {
  expect(read({ path }).scope).toBe(scope);
});

it("leaves what the policy file may set undecided", () => {
  expect(read({}).settings).toMatchObject({ failOn: undefined, config: undefined });
});

it("keeps an Enterprise Server's token from github.com", () => {
  expect(read({ "github-token": "t" }).settings.githubToken).toBe("t");
  expect(read({ "github-token": "t" }, "https://git.example").settings.githubToken).toBeUndefined();
});
