import { unique } from "../common/collections.js";
import { code, count, listOf, shorten } from "../common/wording.js";
import type { ReleaseReport } from "../evidence/releases/types.js";
import { resourcesOf } from "../evidence/releases/usage.js";
import type { ChangeRule } from "./rule.js";
import { atVersion, nameOfProvider } from "./support/providers.js";

const MAX_QUOTED = 3;
const MAX_TITLE_LENGTH = 120;

export const releaseHasReports: ChangeRule = function* ({ head, providers }, { evidence }) {
  for (const change of providers) {
    const { address, after } = change;
    const release = evidence.releases.get(change);
    if (!after || !release?.version || !release.reports.length) continue;
    const used = new Set(resourcesOf(head, address).map(({ type }) => type));
    const reports = release.reports.filter(({ types }) => types.some((type) => used.has(type)));
    if (!reports[0]) continue;
    const types = unique(reports.flatMap((report) => report.types)).filter((type) => used.has(type));
    const blame = `${count(reports.length, "issue blames", "issues blame")} ${nameOfProvider(address)} ${release.version}`;
    const title = `${blame} for a fault in ${listOf(types.map(code))}`;
    yield {
      ...atVersion(after),
      severity: reports[0].by === "words" ? "notice" : undefined,
      title,
      problem: `${title}. ${reports.slice(0, MAX_QUOTED).map(quote).join(" ")} Anyone can open an issue, so the fault is not confirmed.`,
      remedy: "Read whether it applies to you. If it does, stay on the version that you have until a release mends it.",
    };
  }
};

function quote({ title, by, mark, url }: ReleaseReport): string {
  const ground = { mark: `marked as a ${mark}`, title: "its title names the version", words: "only by its wording" }[
    by
  ];
  // A stray backtick would turn the link into code.
  return `"${shorten(title.replaceAll("`", ""), MAX_TITLE_LENGTH)}" (${ground}): ${url}.`;
}
