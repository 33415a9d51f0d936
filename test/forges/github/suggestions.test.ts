import { describe, expect, it } from "vitest";
import { LineMap } from "../../../src/forges/github/lines.js";
import { suggestionsFor } from "../../../src/forges/github/suggestion.js";
import { Tree } from "../../../src/tree/tree.js";
import { finding, review } from "../../report/markdown-samples.js";
import { findingsOf, test } from "./harness.js";
import type { ReviewComment } from "./mock/state.js";
import { configuration, root } from "./samples.js";

const suggesting = { with: { suggestions: "true" } };

/** What the "Commit suggestion" button does. */
function commitSuggestion(text: string, { body, line, start_line: start = line }: ReviewComment): string {
  const replacement = /```suggestion\n([^]*)```$/.exec(body)![1]!.split("\n").slice(0, -1);
  return text
    .split("\n")
    .toSpliced(start - 1, line - start + 1, ...replacement)
    .join("\n");
}

test("a fix in the diff is offered once, on the head's line, and taking it clears the finding", async ({
  github,
  run,
}) => {
  const loose = configuration(">= 1.0");
  github.push("feature", { "live/app/main.tf": loose });
  github.push("main", { "live/app/main.tf": `# One\n# Two\n${configuration("~> 1.0")}` });
  await run();
  expect(github.reviewComments, "off by default").toEqual([]);

  expect((await run(suggesting)).warnings).toEqual([]);
  expect(github.reviewComments).toMatchObject([{ path: "live/app/main.tf", line: 8 }]);

  github.push("feature", { "live/app/main.tf": `${loose}# More\n` });
  await run(suggesting);
  expect(github.reviewComments).toHaveLength(1);

  github.push("feature", { "live/app/main.tf": commitSuggestion(loose, github.reviewComments[0]!) });
  expect(findingsOf(await run(suggesting))).toEqual([]);
});

test("a fix outside the diff is left out, so that GitHub takes the others", async ({ github, run }) => {
  const padded = `${configuration(">= 1.0")}${"\n".repeat(10)}`;
  github.push("main", { "live/old/main.tf": padded.replace('backend "s3" {}', "") });
  github.push("feature", {
    "live/app/main.tf": configuration(">= 1.0"),
    ...root("live/old"),
    "live/old/main.tf": `${padded.replace('backend "s3" {}', "")}terraform {\n  backend "s3" {}\n}\n`,
  });
  const step = await run(suggesting);
  expect(findingsOf(step)).toContain("new constraint-loose live/old/main.tf");
  expect(step.warnings).toEqual([]);
  expect(github.reviewComments).toMatchObject([{ path: "live/app/main.tf" }]);
});

test("a review whose answer was lost is not posted again", async ({ github, run }) => {
  github.push("feature", { "live/app/main.tf": configuration(">= 1.0") });
  github.faults = [{ on: /POST pulls/, status: 502, times: 1, tookEffect: true }];
  expect((await run({ with: { suggestions: "true", comment: "never" } })).warnings).toEqual([]);
  expect(github.reviewComments).toHaveLength(1);
});

describe("the lines of a suggestion", () => {
  const tree = (text: string) =>
    Tree.open({
      entries: [{ path: "f", kind: "file", id: text }],
      prefetch: async () => {},
      read: () => text,
    });
  const suggest = async (reviewed: string, shown: string, start: number, end: number, text: string) => {
    const fixable = finding({ file: "f", fix: [{ file: "f", start, end, text }] });
    const lines = await LineMap.between(await tree(reviewed), await tree(shown), review({ findings: [fixable] }));
    return suggestionsFor(fixable, lines);
  };
  const ABC = "a\nb\nc\n";

  it.each<[string, Parameters<typeof suggest>, string[]]>([
    ["a replacement", [ABC, ABC, 2, 3, "x"], ["2-2 ```suggestion\nx\n```"]],
    ["a deletion", [ABC, ABC, 2, 4, ""], ["2-2 ```suggestion\n```"]],
    ["an insertion", [ABC, ABC, 2, 2, "x\n"], ["1-1 ```suggestion\na\nx\n```", "2-2 ```suggestion\nx\nb\n```"]],
    ["a fence in the code", [ABC, ABC, 2, 3, "```"], ["2-2 ````suggestion\n```\n````"]],
    ["CRLF", ["a\r\nb\r\n", "a\r\nb\r\n", 3, 4, "x"], ["2-2 ```suggestion\nx\n```"]],
    ["lines that the base moved", [ABC, "b\nc\n", 2, 5, "x"], ["1-2 ```suggestion\nx\n```"]],
    ["lines that the base changed", [ABC, "a\nB\nc\n", 2, 3, "x"], []],
  ])("%s", async (_, args, expected) => {
    const found = await suggest(...args);
    expect(found.map(({ start, end, body }) => `${start}-${end} ${body.split("\n\n").at(-1)}`)).toEqual(expected);
  });

  it("has a marker that never changes", async () => {
    const [suggestion] = await suggest(ABC, ABC, 2, 3, "x");
    expect(suggestion!.body.split("\n")[0]).toBe("<!-- tflockguard:v1 suggestion 34e06aebde79ed44 -->");
  });
});
