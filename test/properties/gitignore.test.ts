import fc from "fast-check";
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { directorySource } from "../../src/tree/directory.js";
import { Gitignore } from "../../src/tree/gitignore.js";
import { Tree } from "../../src/tree/tree.js";
import { repository, writeFiles } from "../support/scratch.js";
import { RUNS } from "./generators.js";

const PATHS = ["", "live/", "live/app/", "old.terraform/app/", "live/.terraform/"].map(
  (directory) => `${directory}.terraform.lock.hcl`,
);
const pattern = fc.constantFrom(
  ...[
    ".terraform*",
    "*.lock.hcl",
    "**.terraform.lock.hcl",
    "**/.terraform.lock.hcl",
    "/.terraform.lock.hcl",
    ".terraform/",
  ],
  ...[
    "!.terraform.lock.hcl",
    "!live/app/.terraform.lock.hcl",
    "live/**/*.hcl",
    "live/*/.terraform.lock.hcl",
    "app/",
    "*.terraform",
  ],
  ...["**/.terraform/*", "*.hc[kl]", ".*", "# .terraform*", "", "*.log", ".terraform.lock.hcl  "],
);

test("a lock counts as ignored exactly when git ignores it", async () => {
  const cwd = repository();
  await fc.assert(
    fc.asyncProperty(fc.array(pattern, { maxLength: 4 }), async (patterns) => {
      writeFiles(cwd, { ".gitignore": patterns.join("\n") });
      const args = ["-c", "core.excludesFile=", "check-ignore", "--verbose", "--non-matching", ...PATHS];
      const verdicts = spawnSync("git", args, { cwd, encoding: "utf8" }).stdout.trimEnd().split("\n");
      const gitignore = new Gitignore(await Tree.open(directorySource(cwd)));
      for (const [index, path] of PATHS.entries()) {
        const ours = gitignore.patternFor(path);
        expect(Boolean(ours), path).toBe(/^\.gitignore:\d+:[^!]/.test(verdicts[index]));
        if (ours) expect(patterns[ours.line - 1].trim()).toBe(ours.pattern);
      }
    }),
    RUNS,
  );
});
