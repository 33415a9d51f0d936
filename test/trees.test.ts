import { readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { review } from "../src/index.js";
import { BlobStore } from "../src/tree/blobs.js";
import { commitSource, commitTrees } from "../src/tree/commit.js";
import { decode, encode } from "../src/tree/encoding.js";
import { Tree } from "../src/tree/tree.js";
import { audit, brief, cli, commit, git, pullRequest, repository, scratch, writeFiles } from "./support/scratch.js";
import { lock, root, settings, under } from "./support/terraform.js";

const check = (directory, options = {}) => review({ path: directory, offline: true, ...options });
const BUMP = { ".terraform.lock.hcl": lock({ random: "3.6.3" }) };
const kinds = ({ changes }) => changes.map(({ root, kind }) => `${root} ${kind}`);

test("the work tree counts as git add -A would commit it", async () => {
  const directory = repository({ ...under("a", root()), ...under("b", root()), ".gitignore": "override.tf\n" });
  writeFiles(directory, {
    ...under("a", BUMP),
    "a/override.tf": "broken {",
    "b/.terraform.lock.hcl": null,
    ...under("c", root()),
  });
  expect(kinds(await check(directory, { base: "HEAD" }))).toEqual(["a patch", "b unlocked", "c added"]);
});

test("an edit that puts the base's content back affects nothing", async () => {
  const directory = repository(root(), BUMP);
  writeFiles(directory, root());
  expect((await check(directory, { base: "HEAD~" })).roots).toEqual([]);
});

test("--head is compared with the merge base, without a checkout", async () => {
  const directory = repository({ ...under("a", root()), ...under("b", root()) });
  git(directory, "checkout", "--quiet", "-b", "topic");
  commit(directory, under("a", BUMP));
  git(directory, "checkout", "--quiet", "main");
  commit(directory, under("b", BUMP));
  expect(kinds(await check(directory, { base: "main", head: "topic" }))).toEqual(["a patch"]);
});

test("git's output leaves no file behind, and needs no temporary directory", () => {
  const directory = repository(root(), BUMP);
  const temporary = scratch();
  for (const TMPDIR of [temporary, path.join(temporary, "missing")]) {
    const { stdout } = cli(directory, ["--offline", "--format=json", "--base=HEAD~"], { TMPDIR });
    expect(kinds(JSON.parse(stdout))).toEqual([". patch"]);
  }
  expect(readdirSync(temporary)).toEqual([]);
});

test("PATH narrows the roots, and paths still start at the top of the repository", async () => {
  const call = 'module "m" {\n  source = "../../shared"\n}\n';
  const directory = repository({
    ...under("live/a", root({ "main.tf": call })),
    "shared/main.tf": 'resource "tls_private_key" "k" {}\n',
    "other/main.tf": settings(),
  });
  const report = await check(path.join(directory, "live"));
  expect(report.roots.map((each) => each.path)).toEqual(["live/a"]);
  expect(brief(report)).toContain("lock-entry-missing new shared/main.tf:1");
});

test("a directory that git ignores is audited on its own, not passed as empty", async () => {
  const directory = repository({ ".gitignore": "build/\n" });
  writeFiles(directory, { "build/main.tf": settings() });
  expect(brief(await check(path.join(directory, "build")))).toEqual(["lock-missing new main.tf:1"]);
});

test("files outside a sparse checkout are read from git", async () => {
  const directory = repository({ ...under("a", root()), "b/main.tf": settings() });
  git(directory, "sparse-checkout", "set", "a");
  expect(brief(await check(directory))).toEqual(["lock-missing new b/main.tf:1"]);
});

test("a submodule is read where it is checked out, and a gap where it is not", async () => {
  const library = repository({ "keys/main.tf": 'resource "tls_private_key" "k" {}\n', "demo/main.tf": settings() });
  const directory = repository(root());
  git(directory, "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", library, "vendor");
  commit(directory, { "main.tf": 'module "keys" {\n  source = "./vendor/keys"\n}\n' });
  for (const options of [{}, { base: "HEAD~", head: "HEAD" }]) {
    const report = await check(directory, options);
    expect(report.roots.map((each) => each.path)).toEqual(["."]);
    expect(brief(report)).toContain("lock-entry-missing new vendor/keys/main.tf:1");
  }
  git(directory, "submodule", "deinit", "--quiet", "--force", "vendor");
  for (const isInGit of [true, false]) {
    if (!isInGit) rmSync(path.join(directory, ".git"), { recursive: true });
    expect(await check(directory)).toMatchObject({ findings: [], gaps: [{ code: "remote-module" }] });
  }
});

test("a change to a symlink's target affects the roots that link to it", async () => {
  const linked = (name) => under(name, root({ ".terraform.lock.hcl": { symlink: "../locks/shared" } }, name));
  const report = await pullRequest(
    { ...linked("a"), ...linked("b"), "locks/shared": lock() },
    { "locks/shared": lock({ random: "3.6.3" }) },
  );
  expect(report.findings).toMatchObject([{ rule: "provider-upgrade", file: "locks/shared", roots: ["a", "b"] }]);
});

test.for(["/etc/passwd", "../../outside.tf"])("a symlink to %s is a gap", async (symlink) => {
  expect(await audit(root({ "x.tf": { symlink } }))).toMatchObject({
    findings: [],
    gaps: [{ code: "outside-repository" }],
  });
});

test.for(["x.tf", "absent.tf"])("a symlink from x.tf to %s is invalid", async (symlink) => {
  expect(brief(await audit(root({ "x.tf": { symlink } })))).toEqual(["config-invalid new x.tf:1"]);
});

test("a file over the limit is refused in a commit too, and those after it are still read", async () => {
  const change = { "a.tf": { parts: [["# padding\n", 1_100_000]] }, "b/main.tf": settings() };
  expect(brief(await pullRequest(root(), change, { head: "HEAD" }))).toEqual([
    "config-invalid new a.tf:1",
    "lock-missing new b/main.tf:1",
  ]);
});

test("bytes that are not UTF-8 survive decoding and encoding", () => {
  const bytes = Buffer.concat([Buffer.from("\ufeff# é 🚀 \ufffd 💀 "), Buffer.of(0xe9, 0xff), Buffer.from(" x")]);
  expect(encode(decode(bytes))).toEqual(bytes);
});

test.for([
  ["x.tf.json", "\ufeff{}", "byte order mark"],
  ["x.tf.json", '{"locals": {},}', "a comma comes before this }"],
  ["x.tf.json", "// note\n{}", "it has a comment"],
  ["x.tf.json", "{'locals': {}}", "invalid symbol at"],
  ["x.tf.json", Buffer.from("\ufeff{}", "utf16le"), "UTF-16"],
  ["x.tf", Buffer.from("locals {}", "utf16le"), "UTF-16"],
  ["x.tf", "locals {\r}\r", "carriage return"],
  ["x.tf", "locals {\n  a = [\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> b\n]\n}\n", "merge conflict"],
])("a badly saved %s gets a message that names the cause (%#)", async ([name, content, cause]) => {
  expect((await audit(root({ [name]: content }))).findings).toMatchObject([
    { rule: "config-invalid", message: expect.stringContaining(cause) },
  ]);
});

test("conflict markers in a heredoc are only text", async () => {
  expect(await audit(root({ "x.tf": "locals {\n  a = <<A\n<<<<<<< HEAD\nA\n}\n" }))).toMatchObject({
    findings: [],
    gaps: [],
  });
});

test("a tracked directory that became a symlink to the outside is not read through it", async () => {
  const directory = repository(under("a", root()));
  writeFiles(path.dirname(directory), { "outside/versions.tf": 'provider "private" {}\n' });
  writeFiles(directory, { a: { symlink: "../outside" } });
  expect((await check(directory)).roots).toEqual([]);
});

test("a base that is made from the difference is the same as one that is listed whole", async () => {
  const directory = repository(
    {
      "a/b/c.tf": "1",
      "a/d.tf": "1",
      "gone/deep/e.tf": "1",
      f: "file",
      "same/link": { symlink: "../a/d.tf" },
      "g.tf": { symlink: "f" },
    },
    { "a/d.tf": "2", gone: null, f: null, "f/now.tf": "1", "new/deep/h.tf": "1", "g.tf": "plain" },
  );
  const store = new BlobStore(directory);
  const describe = (tree) => [...tree.directories()].sort().map((name) => [name, new Map(tree.list(name))]);
  const [[, derived], listed] = [
    await commitTrees(store, "HEAD", "HEAD~"),
    await Tree.open(await commitSource(store, "HEAD~")),
  ];
  expect(describe(derived)).toEqual(describe(listed));
  expect(new Set(derived.entries())).toEqual(new Set(listed.entries()));
  expect(new Set(derived.symlinks)).toEqual(new Set(listed.symlinks));
  expect(["g.tf", "same/link"].map((name) => derived.resolve(name).path)).toEqual(["f", "a/d.tf"]);
});
