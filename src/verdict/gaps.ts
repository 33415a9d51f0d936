import type { Survey } from "../changes/survey.js";
import { byText, groupBy, unique } from "../common/collections.js";
import type { Gap } from "../common/result.js";
import { code } from "../common/wording.js";
import { MAX_INSTANCES } from "../terraform/instance.js";
import { isRead, type RemoteCall } from "../terraform/remote-call.js";

/** All that was not checked, each thing once, with the roots that it concerns. */
export function collectGaps({ diffs, strays, gaps }: Survey, others: Gap[]): Gap[] {
  const unread = diffs.flatMap(({ base, head, modules, isPreview }) => {
    // Of the base, only the former version of a module that moves is missed.
    const former = base ? modules.filter(({ after }) => after.call.mount).map(({ before }) => before.call) : [];
    // That a version which nobody has chosen yet lacks the directory is a finding, and hides nothing.
    const supposed = isPreview ? modules.flatMap(({ after: { call } }) => (call.mount ? call : [])) : [];
    return [...head.remoteCalls, ...former]
      .filter((call) => !isRead(call) && !supposed.includes(call))
      .map((call) => ({ call, root: head.path }));
  });
  const byCause = groupBy(unread, ({ call }) => `${call.source.id} ${call.failure} ${call.mount?.version}`);
  const all = [
    ...gaps,
    ...others,
    ...diffs.flatMap(({ head }) => head.trail.gaps.map((gap) => ({ ...gap, roots: [head.path] }))),
    ...diffs.flatMap(({ head, providers, modules }) =>
      head.top.evaluation.isCapped && providers.length + modules.length ? cappedGap(head.path) : [],
    ),
    ...Array.from(byCause.values(), (calls): Gap => ({
      code: "remote-module",
      message: describeUnread(calls[0].call),
      roots: calls.map(({ root }) => root),
    })),
    ...strays.flatMap(({ trail }) => trail.gaps),
  ];
  return Array.from(groupBy(all, ({ message }) => message).values(), (same) => ({
    ...same[0],
    roots: unique(same.flatMap(({ roots = [] }) => roots)).sort(byText),
  }));
}

function describeUnread({ source, failure, mount }: RemoteCall): string {
  const cause = mount
    ? `${code(mount.version)} has no such directory, so ${code("init")} fails. Correct its ${code("source")}.`
    : (failure?.replace(`${code(source.id)} does`, "It does") ??
      "It is fetched when a change moves a version in the root.");
  return `The remote module ${code(source.id)} was not read, so its providers, constraints and resources were not checked. ${cause}`;
}

function cappedGap(root: string): Gap {
  const message = `${code(root)} has more than ${MAX_INSTANCES} instances, or values that are too large to work out, so what depends on the rest was not checked. Review a plan.`;
  return { code: "unresolved-expression", message, roots: [root] };
}
