// As in the text report, every line starts with words of ours, so that no path or commit subject can be a workflow command.
import picocolors from "picocolors";
import { count, inert, shorten } from "../common/wording.js";
import type { History, RootHistory } from "../history/history.js";
import type { Period } from "../history/timeline.js";
import { shortName } from "../terraform/provider-address.js";
import { type Colours, rootHeading } from "./text/style.js";

const MAX_SUBJECT = 60;

export function renderHistoryJson(history: History): string {
  return `${JSON.stringify({ version: 1, ...history }, null, 2).replaceAll("##[", "##\\u005b")}\n`;
}

export function renderHistoryText(history: History, { colour }: { colour: boolean }): string {
  const paint = picocolors.createColors(colour);
  const roots = history.roots.filter((root) => root.providers.length || root.incomplete);
  return [...roots.flatMap((root) => rootLines(root, paint)), ...summary(history), ""].join("\n");
}

function rootLines({ path, incomplete, providers }: RootHistory, paint: Colours): string[] {
  const lines = providers.flatMap(({ address, periods }) => {
    const width = Math.max(...periods.map((period) => describe(period).length));
    const rows = periods.map((period) => {
      const { from, status } = period;
      const when = from ? `${from.date.slice(0, 16).replace("T", " ")}  ${from.sha.slice(0, 8)}` : "earlier";
      const what = describe(period).padEnd(width);
      const note = [shorten(from?.subject ?? "", MAX_SUBJECT), period.path === path ? "" : `[in ${period.path}]`];
      const detail = inert(note.filter(Boolean).join(" "));
      return `    ${when.padEnd(26)}  ${status === "unpinned" ? paint.yellow(what) : what}  ${paint.dim(detail)}`.trimEnd();
    });
    return [`  Provider ${inert(shortName(address))}`, ...rows];
  });
  const caveat =
    "  It has no lock, and a part of it cannot be read, such as a remote module, which may need or bound providers.";
  return [paint.bold(inert(rootHeading(path))), ...lines, ...(incomplete ? [caveat] : []), ""];
}

function describe({ status, version, constraints, change }: Period): string {
  if (status === "absent") return "no longer used";
  if (status === "unreadable") return "could not be read";
  if (status === "unpinned") return `unpinned (${constraints || "any version"})`;
  return `${version} ${status}${change ? ` (${change})` : ""}`;
}

function summary({ head, since, truncated, roots }: History): string[] {
  const providers = roots.flatMap((root) => root.providers);
  const changes = providers.flatMap(({ periods }) => periods.filter(({ change }) => change)).length;
  const unpinned = providers.filter(({ periods }) => periods.some(({ status }) => status === "unpinned")).length;
  const span = `${since === null ? "up to" : `between ${inert(since)} and`} commit ${head.slice(0, 8)}`;
  return [
    `Git records ${changes ? count(changes, "version change") : "no version change"} in ${count(roots.length, "root")} ${span}. Times are UTC.`,
    unpinned > 0 &&
      `In ${count(unpinned, "case")} a provider was unpinned for some of that time, so its version could change without a commit. The "Installed" lines of each run's init log say which it was.`,
    truncated && 'This clone is shallow, so the oldest periods may have begun earlier. Run "git fetch --unshallow".',
  ].filter((line) => typeof line === "string");
}
