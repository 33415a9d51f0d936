import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { review, UserError } from "../src/index.js";
import { GitFailure } from "../src/tree/git-failure.js";
import { commit, git, repository, scratch, writeFiles } from "./support/scratch.js";
import { lock, root, under } from "./support/terraform.js";

const LOCK = ".terraform.lock.hcl";
const upgrade = () => repository(under("live", root()), { [`live/${LOCK}`]: lock({ random: "3.6.3" }) });
const check = (directory, options = {}) => review({ path: directory, offline: true, base: "HEAD~", ...options });

function clone(origin, ...flags) {
  const directory = scratch();
  git(directory, "clone", "--quiet", ...flags, `file://${origin}`, ".");
  return directory;
}

/** Overwrites an object, or without a content deletes it. */
const damage = (revision, content) => (directory) => {
  const file = path.join(directory, ".git/objects", git(directory, "rev-parse", revision).replace(/^../, "$&/"));
  rmSync(file);
  if (content !== undefined) writeFileSync(file, content);
};
const overwrite = (file, text) => (directory) => writeFiles(directory, { [file]: text });

test.for([
  ["a corrupt commit", damage("HEAD~", "junk"), /damaged.*git fsck/],
  ["a corrupt tree", damage("HEAD~:live", "junk"), /damaged.*git fsck/],
  ["a corrupt blob", damage(`HEAD~:live/${LOCK}`, "junk"), /damaged.*git fsck/],
  ["an empty object", damage(`HEAD~:live/${LOCK}`, ""), /damaged.*git fsck/],
  ["a missing commit", damage("HEAD~"), /git fsck/],
  ["a missing tree", damage("HEAD~:live"), /git fsck/],
  ["a missing blob", damage(`HEAD~:live/${LOCK}`), /live\/.terraform.lock.hcl.*git fsck/],
  ["a broken branch", overwrite(".git/refs/heads/main", "junk\n"), /git fsck/],
  ["a corrupt index", overwrite(".git/index", "junk".repeat(20)), /index is damaged.*git reset/],
  ["a broken setting", (directory) => appendFileSync(`${directory}/.git/config`, "[oops"), /configuration.*line \d+/],
  ["a work tree whose repository is gone", overwrite(".git", "gitdir: /absent\n"), /not a usable repository/],
  ["another owner", () => vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"), /--add safe\.directory \//],
  ["no git", () => vi.stubEnv("PATH", "/absent"), /Install git/],
])("%s is named, with its remedy", async ([, harm, message]) => {
  const directory = upgrade();
  harm(directory);
  // A PATH inside the repository makes another question the first that git is asked.
  for (const start of [directory, path.join(directory, "live")]) {
    const error = await check(start).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toMatch(message);
    expect(error.message).not.toMatch(/spelling|shallow/);
  }
});

test("a warning beside git's no is no fault", () => {
  const said = "unable to access '/root/.config/git/ignore': Permission denied\n";
  const isFault = (level) => new GitFailure(["check-ignore"], ".", 1, `${level}: ${said}`).isFault;
  expect(["warning", "fatal"].map(isFault)).toEqual([false, true]);
});

test("a base that cannot be used is told apart by cause", async () => {
  const origin = upgrade();
  git(origin, "branch", "release", "HEAD~");
  await expect(check(origin, { base: "mian" })).rejects.toThrow(/"mian"\. Check the spelling/);
  await expect(check(origin, { base: "HEAD:live" })).rejects.toThrow(/HEAD:live/);
  await expect(check(clone(origin), { base: "release" })).rejects.toThrow('Use "origin/release"');
  await expect(check(repository(), { base: "HEAD" })).rejects.toThrow("no commit yet");

  const shallow = clone(origin, "--depth=1");
  await expect(check(shallow, { base: "release" })).rejects.toThrow(/no commit "release".*--unshallow/);
  git(shallow, "fetch", "--quiet", "--depth=1", "origin", "release:release");
  await expect(check(shallow, { base: "release" })).rejects.toThrow(/no commit in common.*--unshallow/);

  git(origin, "checkout", "--quiet", "--orphan", "other");
  commit(origin);
  await expect(check(origin, { base: "main" })).rejects.toThrow("unrelated");
});

test("a clone that has files in place of symlinks gives the same report, also when a link is edited", async () => {
  const twin = (target) => ({ [`twin/${LOCK}`]: { symlink: target } });
  const linked = upgrade();
  commit(linked, { ...twin(`../live/${LOCK}`), "twin/versions.tf": { symlink: "../live/versions.tf" }, old: lock() });
  const plain = clone(linked, "--config=core.symlinks=false");
  for (const base of [undefined, "HEAD~"]) expect(await check(plain, { base })).toEqual(await check(linked, { base }));

  writeFiles(linked, twin("../old"));
  writeFiles(plain, { [`twin/${LOCK}`]: "../old" });
  const report = await check(plain, { base: "HEAD" });
  expect(report).toEqual(await check(linked, { base: "HEAD" }));
  expect(report.changes).toMatchObject([{ root: "twin", kind: "downgrade" }]);

  // Where links work, a file that takes a link's place is a file.
  writeFiles(linked, { [`twin/${LOCK}`]: lock() });
  expect((await check(linked, { base: "HEAD" })).changes).toMatchObject([{ root: "twin", kind: "downgrade" }]);
});
