import { chmodSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packageFile } from "../src/common/package.js";
import { review } from "../src/index.js";
import { brief, commit, git, repository, scratch, writeFiles } from "./support/scratch.js";
import { lock, root, settings, under } from "./support/terraform.js";

const LOCK = ".terraform.lock.hcl";
const MISSING = ["lock-missing new b/versions.tf:1"];
const staged = (directory, options = {}) => review({ path: directory, offline: true, staged: true, ...options });

test.for([
  ["after a commit", () => repository(under("a", root()))],
  ["before the first commit", () => repository()],
])("%s, a lock counts only once it is staged", async ([, start]) => {
  const directory = start();
  writeFiles(directory, under("b", root({}, "b")));
  expect((await staged(directory)).roots).toEqual([]);
  git(directory, "add", "b/versions.tf");
  expect(brief(await staged(directory))).toEqual(MISSING);
  git(directory, "add", "--intent-to-add", `b/${LOCK}`);
  expect(brief(await staged(directory))).toEqual(MISSING);
  git(directory, "add", `b/${LOCK}`);
  expect(await staged(directory)).toMatchObject({ findings: [], roots: [{ path: "b" }] });
});

test("an edit that is not staged neither mends nor breaks", async () => {
  const directory = repository(root());
  writeFiles(directory, { "versions.tf": settings({ random: "~> 4.0" }) });
  expect((await staged(directory)).verdict).toBe("pass");
  git(directory, "add", ".");
  writeFiles(directory, root());
  expect(brief(await staged(directory))).toEqual(["lock-version-mismatch new versions.tf:6"]);
});

test("a submodule is read at the commit that is staged", async () => {
  const directory = repository(root({ "main.tf": 'module "keys" {\n  source = "./vendor"\n}\n' }));
  git(
    directory,
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "add",
    "--quiet",
    repository({ "a.tf": "" }),
    "vendor",
  );
  commit(directory);
  commit(path.join(directory, "vendor"), { "a.tf": 'resource "tls_private_key" "k" {}\n' });
  expect((await staged(directory)).findings).toEqual([]);
  git(directory, "add", "vendor");
  expect(brief(await staged(directory))).toContain("lock-entry-missing new vendor/a.tf:1");
});

test("the hook judges what each form of git commit would commit", () => {
  const directory = repository({ ...root(), "README.md": "One\n" });
  const [{ entry }] = parse(readFileSync(packageFile(".pre-commit-hooks.yaml"), "utf8"));
  writeFiles(directory, { ".git/hooks/pre-commit": `#!/bin/sh\nexec "${packageFile()}"/${entry}\n` });
  chmodSync(path.join(directory, ".git/hooks/pre-commit"), 0o755);
  writeFiles(directory, { [LOCK]: lock({ random: "4.0.0" }), "README.md": "Two\n" });
  expect(() => git(directory, "commit", "--all", "--message", "all")).toThrow("lock-version-mismatch");
  git(directory, "add", LOCK);
  git(directory, "commit", "--message", "one file", "README.md");
  expect(() => git(directory, "commit", "--message", "the rest")).toThrow("lock-version-mismatch");
});

test("it is refused where there is no one index to judge", async () => {
  await expect(staged(scratch(root()))).rejects.toThrow("--staged needs a git repository");
  const directory = repository(root(), { [LOCK]: lock({ random: "3.6.3" }) });
  await expect(staged(directory, { base: "HEAD" })).rejects.toThrow("neither --base nor --head");
  git(directory, "checkout", "--quiet", "-b", "topic", "HEAD~");
  commit(directory, { [LOCK]: lock({ random: "3.7.0" }) });
  expect(() => git(directory, "merge", "main")).toThrow();
  await expect(staged(directory)).rejects.toThrow(`${LOCK} has a merge conflict`);
});
