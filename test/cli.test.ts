import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { packageFile, packageVersion } from "../src/common/package.js";
import { cli, repository, scratch } from "./support/scratch.js";
import { root, settings, under } from "./support/terraform.js";

const UNLOCKED = { "main.tf": settings({ random: ">= 3.0" }) };

test("the exit status is the verdict", () => {
  expect(cli(scratch(root()), []).status).toBe(0);
  expect(cli(scratch(UNLOCKED), ["check"]).status).toBe(1);
  expect(cli(scratch(UNLOCKED), ["--fail-on", "never"]).status).toBe(0);
});

test("the text report shows the place, the source line and the remedy", () => {
  const { stdout } = cli(scratch(under("live", UNLOCKED)), []);
  expect(stdout).toContain("Root live\n");
  expect(stdout).toContain('at live/main.tf:6\n    6 | version = ">= 3.0"');
  expect(stdout).toContain(
    "fix: Run `tflockguard lock live` and commit the lock. Or run `terraform -chdir=live providers lock`",
  );
  expect(stdout).toMatch(/Failed: high risk, 2 problems fail the check \(2 errors\)\.\n$/);
});

test("colour is for terminals, and NO_COLOR wins", () => {
  const directory = scratch(UNLOCKED);
  const isColoured = (env) => cli(directory, [], env).stdout.includes("\x1b[");
  expect([{}, { FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map(isColoured)).toEqual([false, true, false]);
});

test.for(["text", "json"])("text from the repository stays text in the %s report", (format) => {
  const directory = scratch(
    under("::error::a\n::warning::b", { "main.tf": settings({ random: "##[error]x\\u001b[31m\\n::error::y" }) }),
  );
  const { stdout, status } = cli(directory, ["--format", format]);
  expect(status).toBe(1);
  expect(stdout).not.toMatch(/^\s*::|##\[/m);
  expect(stdout).not.toContain("\x1b");
});

test.for([
  [["--formt", "json"], "The nearest is --format"],
  [["--format", "xml"], "text, json, markdown, sarif"],
  [["--base"], "--base"],
  [["--base", "main"], "needs a git repository"],
  [["--head", "main"], "needs --base"],
  [["--root", "nowhere/*"], "matches no directory"],
  [["--config", "absent.yml"], "absent.yml"],
  [["--plan", "plan.json"], "ROOT=FILE"],
  [["absent"], "not a directory"],
  [["chek"], 'Did you mean "check"'],
  [[".", "extra"], "Unexpected argument"],
  [["explain", "lock-mising"], "lock-missing"],
  [["preview", "aws"], "a provider and a version"],
  [["preview", "aws", "6.0.0"], "They use hashicorp/random"],
  [["preview", "random", "newest"], "not a version"],
  [["preview", "random", "latest", "--offline"], "name a version"],
])("%j is one message and status 2", ([args, message]) => {
  const { status, stdout, stderr } = cli(scratch(root()), args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(/^tflockguard: [^\n]+\n$/);
  expect(stderr).toContain(message);
});

test("a directory named like a later command is checked, unless a PATH follows", () => {
  const directory = scratch(under("gitlab", UNLOCKED));
  expect(cli(directory, ["gitlab"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("the directory gitlab"),
  });
  expect(cli(directory, ["gitlab", "."])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("CI_COMMIT_SHA"),
  });
});

test("--help, --version and explain answer", () => {
  expect(cli(".", ["--help"]).stdout).toContain("tflockguard preview PROVIDER VERSION");
  expect(cli(".", ["--version"]).stdout).toBe(`${packageVersion()}\n`);
  expect(cli(".", ["explain", "lock-missing"]).stdout).toContain("providers lock");
  expect(cli(".", ["explain"]).stdout).toMatch(/^upgrade-replaces +error/m);
});

test("a syntax check that cannot start is a gap, not a silent pass", () => {
  const copy = scratch();
  cpSync(packageFile("package.json"), path.join(copy, "package.json"));
  cpSync(packageFile("dist"), path.join(copy, "dist"), {
    recursive: true,
    filter: (file) => !file.endsWith(".wasm.gz"),
  });
  cpSync(packageFile("data/known-bad-releases.json"), path.join(copy, "data/known-bad-releases.json"));
  const cwd = repository(root(), { "main.tf": "locals {\n  a = [1 2]\n}\n" });
  const { stdout } = spawnSync(process.execPath, [path.join(copy, "dist/cli.js"), "--base", "HEAD~"], {
    cwd,
    encoding: "utf8",
  });
  expect(stdout).toContain("The syntax check of `main.tf` did not finish");
});

test("the bundled example shows the replacement", () => {
  const { status, stdout } = spawnSync(process.execPath, [packageFile("scripts/example.mjs")], { encoding: "utf8" });
  expect(status).toBe(0);
  expect(stdout).toContain("`azurerm_kubernetes_cluster.main` will be replaced");
  expect(stdout).toContain("which will be replaced because of `network_profile.load_balancer_sku`");
  expect(stdout).toContain("same schema and defaults in the type you use");
});
