import semver from "semver";
import { releaseOf } from "../../changes/providers.js";
import { groupBy, unique } from "../../common/collections.js";
import type { Run } from "../../net/run.js";
import type { Gap } from "../../common/result.js";
import { listOf } from "../../common/wording.js";
import { typeOf } from "../../terraform/provider-address.js";
import { GitHubNotes } from "../changelog/github.js";
import { isFix, relevantEntries } from "../changelog/rank.js";
import { attempt, RequestFailure } from "../../net/failure.js";
import { providerName, RegistryClient } from "../../registry/client.js";
import { PublicGitHub } from "../github-api.js";
import { Tracker } from "../tracker/issues.js";
import { lookUpRelease, type ReleaseFacts, type ReleaseTarget, SUBJECTS } from "./lookup.js";
import { cautionOf, notesOf } from "./notes.js";
import { signalsOf } from "./signals.js";
import type { ReleaseEvidence, ReleaseSelection, ReleaseSignals, SelectedRelease } from "./types.js";
import { usageOf } from "./usage.js";

type Miss = ReleaseFacts["failures"][number] & { selection: ReleaseSelection };

const UNKNOWN: SelectedRelease = {
  failed: true,
  laterPatches: [],
  fixes: [],
  faults: [],
  reports: [],
  mentions: () => undefined,
};

export async function lookUpAll(selections: ReleaseSelection[], run: Run): Promise<ReleaseEvidence> {
  const api = new PublicGitHub(run.http, run.env, run.options.githubToken);
  const registry = new RegistryClient(run);
  const services = { registry, github: new GitHubNotes(run.http, run.env, api), tracker: new Tracker(api) };
  const lookUp = async (selection: ReleaseSelection): Promise<{ target: ReleaseTarget; facts: ReleaseFacts }> => {
    const target = await targetOf(selection, registry);
    return { target, facts: await lookUpRelease(services, target) };
  };
  const results = await Promise.all(
    selections.map(async (selection) => ({ selection, result: await attempt(lookUp(selection)) })),
  );

  const evidence: ReleaseEvidence = { releases: new Map(), notes: [], gaps: [] };
  const misses: Miss[] = [];
  for (const { selection, result } of results) {
    if (result instanceof RequestFailure) {
      misses.push(...SUBJECTS.map((subject) => ({ subject, failure: result, selection })));
      for (const change of selection.changes) evidence.releases.set(change, UNKNOWN);
      continue;
    }
    const { target, facts } = result;
    const { provider } = target;
    misses.push(...facts.failures.map((failure) => ({ ...failure, selection })));
    const usage = usageOf(selection.roots, provider);
    const notes = notesOf(target, facts, usage);
    if (notes) evidence.notes.push(notes);
    const release = { ...standingOf(target, facts), ...signalsOf(target, facts, usage) };
    const candidates = facts.sinceEntries.filter((entry) => facts.laterPatches.includes(entry.version) && isFix(entry));
    selection.changes.forEach((change, index) => {
      const own = usageOf(candidates.length ? selection.roots.slice(index, index + 1) : [], provider);
      const fixes = relevantEntries(candidates, own, typeOf(provider));
      fixes.sort((a, b) => semver.compare(a.version, b.version));
      evidence.releases.set(change, { ...release, fixes });
    });
  }
  return { ...evidence, gaps: gapsOf(misses) };
}

function standingOf({ to }: ReleaseTarget, facts: ReleaseFacts): Omit<SelectedRelease, keyof ReleaseSignals | "fixes"> {
  const { publishedAt, laterPatches, failures } = facts;
  const stable = facts.released.filter((version) => !semver.prerelease(version));
  const neighbours = {
    earlier: stable.findLast((version) => semver.lt(version, to)),
    later: laterPatches.at(-1) ?? stable.find((version) => semver.gt(version, to)),
  };
  const unlisted = facts.unlisted ? neighbours : undefined;
  const notesUrl = laterPatches.map((version) => facts.urls.get(version)).find(Boolean);
  const failed = failures.length > 0;
  return { version: to, failed, publishedAt, unlisted, laterPatches, notesUrl, caution: cautionOf(facts) };
}

/** Without a lock or a pin, `init` takes the newest version that the range admits. */
async function targetOf({ changes: [change] }: ReleaseSelection, registry: RegistryClient): Promise<ReleaseTarget> {
  const { address, before, after, move } = change;
  registry.run.hosts.urlOf(providerName(address).host);
  const [from, to] = [before, after].map((side) => side && releaseOf(side)?.order.version);
  if (to) return { provider: address, from: move || !after?.version ? (from ?? null) : null, to };
  // If the list is what failed, this says so.
  await registry.versions(address);
  throw new RequestFailure(
    "not-found",
    "The registry has no version in that range, so `init` will fail.",
    "Correct the constraint.",
  );
}

/** One gap for each cause: a registry that is down is said once, however many providers it holds. */
function gapsOf(misses: Miss[]): Gap[] {
  const causeOf = ({ failure, selection }: Miss): string =>
    failure.message + (failure.kind === "not-found" ? selection.label : "");
  return Array.from(groupBy(misses, causeOf).values(), (group) => {
    const { message, remedy } = group[0].failure;
    const subjects = listOf(unique(group.map(({ subject }) => subject)).sort());
    const labels = listOf(unique(group.map(({ selection }) => selection.label)));
    return {
      code: "request-failed",
      message: `The ${subjects} of ${labels} could not be checked. ${message} ${remedy}`,
      roots: unique(group.flatMap(({ selection }) => selection.roots.map(({ path }) => path))),
    };
  });
}
