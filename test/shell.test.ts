import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pathWord, shellLine } from "../src/common/shell.js";
import { code, inert } from "../src/common/wording.js";

const unit = fc.constantFrom(..."a -'\"`$();\\%#[*~!{}|&<>\n\té\u202e", "##[", "$(echo x)");

test("a shell reads back the words of a command, after it has passed through a message", () => {
  const words = fc.sample(fc.string({ unit, minLength: 1, maxLength: 8 }), { seed: 1, numRuns: 300 }).map(pathWord);
  const pasted = inert(code(shellLine(["printf", "%s\\0", ...words]))).slice(1, -1);
  expect(execFileSync("sh", ["-c", pasted], { encoding: "utf8" }).split("\0").slice(0, -1)).toEqual(words);
});

test("plain words stay plain, and a path is never a flag", () => {
  expect(shellLine(["tofu", "-chdir=live/app", "get"], ["ls", pathWord("-x"), "a b"])).toBe(
    "tofu -chdir=live/app get && ls ./-x 'a b'",
  );
});
