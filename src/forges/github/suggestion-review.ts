import { unique } from "../../common/collections.js";
import { type Finding, needsAttention } from "../../common/result.js";
import { count } from "../../common/wording.js";
import { type Api, NO_RETRY, writeOnce } from "./api.js";
import type { LineMap } from "./lines.js";
import type { PullRequest } from "./pull-request.js";
import { type LineRange, type Suggestion, suggestionsFor } from "./suggestion.js";

/** GitHub limits how fast a token creates content, and nobody clicks through more. */
const MAX_PER_REVIEW = 30;

/** Posts, as one review, the fixes that lie in the diff and have not been offered before. */
export async function postSuggestions(
  api: Api,
  number: number,
  pull: PullRequest,
  findings: Finding[],
  lines: LineMap,
): Promise<void> {
  const fixable = findings.filter((finding) => needsAttention(finding) && finding.fix.length);
  if (!fixable.length) return;
  const files = unique(fixable.flatMap((finding) => finding.fix.map((edit) => edit.file)));
  await lines.reviewed.load(files);
  await lines.shown.load(files);

  // One comment outside a hunk would make GitHub refuse the whole review.
  const hunks = await readHunks(api, number, files);
  const inDiff = ({ file, start, end }: Suggestion): boolean =>
    hunks.get(file)?.some((hunk) => hunk.start <= start && end <= hunk.end) ?? false;
  const possible = fixable.flatMap((finding) => suggestionsFor(finding, lines).find(inDiff) ?? []);
  if (!possible.length) return;

  const offered = await readMarkers(api, number, pull.viewer);
  const fresh = possible.filter(({ marker }) => !offered.has(marker));
  const batch = fresh.slice(0, MAX_PER_REVIEW);
  if (!batch.length) return;
  const rest =
    fresh.length > batch.length ? ` Run \`tflockguard fix\` for the other ${fresh.length - batch.length}.` : "";
  const { pulls } = (await api.client()).rest;
  await writeOnce(
    () =>
      pulls.createReview({
        ...api.repo,
        pull_number: number,
        commit_id: pull.headSha,
        event: "COMMENT",
        body: `tflockguard suggests ${count(batch.length, "fix", "fixes")}.${rest}`,
        comments: batch.map(({ file, start, end, body }) => ({
          path: file,
          body,
          line: end,
          side: "RIGHT",
          ...(start < end && { start_line: start, start_side: "RIGHT" }),
        })),
        ...NO_RETRY,
      }),
    async () => {
      const now = await readMarkers(api, number, pull.viewer);
      return batch.some(({ marker }) => now.has(marker));
    },
  );
}

/** The lines of the head that the pull request's diff shows, for these files. */
async function readHunks(api: Api, number: number, files: string[]): Promise<Map<string, LineRange[]>> {
  const octokit = await api.client();
  const query = { ...api.repo, pull_number: number, per_page: 100 };
  const hunks = new Map<string, LineRange[]>();
  for await (const { data } of octokit.paginate.iterator(octokit.rest.pulls.listFiles, query)) {
    for (const { filename, patch = "" } of data) {
      const ranges = Array.from(patch.matchAll(/(?:^|\n)@@ -\S+ \+(\d+)(?:,(\d+))? @@/g), ([, start, length = 1]) => ({
        start: Number(start),
        end: Number(start) + Number(length) - 1,
      }));
      hunks.set(filename, ranges);
    }
    if (files.every((file) => hunks.has(file))) break;
  }
  return hunks;
}

async function readMarkers(api: Api, number: number, viewer: string): Promise<Set<string | undefined>> {
  const octokit = await api.client();
  const query = { ...api.repo, pull_number: number, per_page: 100 };
  const comments = await octokit.paginate(octokit.rest.pulls.listReviewComments, query);
  return new Set(comments.filter(({ user }) => user?.login === viewer).map(({ body }) => body.split(/\r?\n/, 1)[0]));
}
