import type { Choice } from "../../changes/moves.js";
import { groupBy, unique } from "../../common/collections.js";
import type { Run } from "../../net/run.js";
import type { Gap } from "../../common/result.js";
import { listOf } from "../../common/wording.js";
import { typeOf } from "../../terraform/provider-address.js";
import { admits } from "../../terraform/range.js";
import { compareVersions, parseVersion } from "../../terraform/version.js";
import { GitHubNotes } from "../changelog/github.js";
import { isFix, relevantEntries } from "../changelog/rank.js";
import { attempt, RequestFailure } from "../../net/failure.js";
import { providerName, RegistryClient } from "../../registry/client.js";
import type { ReleaseEvidence, Selection } from "./gather.js";
import { lookUpRelease, type ReleaseFacts, type Target } from "./lookup.js";
import { cautionOf, notesOf } from "./notes.js";
import { usageOf } from "./usage.js";

type Miss = ReleaseFacts["failures"][number] & { selection: Selection };

export async function lookUpAll(selections: Selection[], run: Run): Promise<ReleaseEvidence> {
  const registry = new RegistryClient(run);
  const github = new GitHubNotes(run.http, run.env, run.options.githubToken);
  const lookUp = async (selection: Selection): Promise<{ target: Target; facts: ReleaseFacts }> => {
    const target = await targetOf(selection, registry);
    return { target, facts: await lookUpRelease(registry, github, target) };
  };
  const results = await Promise.all(
    selections.map(async (selection) => ({ selection, result: await attempt(lookUp(selection)) })),
  );

  const evidence: ReleaseEvidence = { releases: new Map(), notes: [], gaps: [] };
  const misses: Miss[] = [];
  for (const { selection, result } of results) {
    if (result instanceof RequestFailure) {
      for (const subject of ["later patches", "age", "release notes"] as const)
        misses.push({ subject, failure: result, selection });
      continue;
    }
    const { target, facts } = result;
    const { provider } = target;
    misses.push(...facts.failures.map((failure) => ({ ...failure, selection })));
    const notes = notesOf(target, facts, usageOf(selection.roots, provider));
    if (notes) evidence.notes.push(notes);
    selection.changes.forEach((change, index) => {
      const candidates = facts.laterEntries.filter(isFix);
      const usage = usageOf(candidates.length ? selection.roots.slice(index, index + 1) : [], provider);
      const fixes = relevantEntries(candidates, usage, typeOf(provider));
      fixes.sort((a, b) => facts.laterPatches.indexOf(a.version) - facts.laterPatches.indexOf(b.version));
      evidence.releases.set(change, {
        publishedAt: facts.publishedAt,
        laterPatches: facts.laterPatches,
        fixes,
        caution: cautionOf(facts),
      });
    });
  }
  return { ...evidence, gaps: gapsOf(misses) };
}

/** Without a lock or a pin, `init` takes the newest version that the range admits. */
async function targetOf({ changes: [change] }: Selection, registry: RegistryClient): Promise<Target> {
  const { address, before, after, move } = change;
  registry.run.hosts.urlOf(providerName(address).host);
  const resolve = async (choice: Choice | undefined): Promise<string | undefined> => {
    if (!choice || choice.version) return choice?.version?.order.version;
    const published = (await registry.versions(address)).versions.flatMap((text) => parseVersion(text) ?? []);
    return published
      .filter((version) => admits(choice.terms, version))
      .sort(compareVersions)
      .at(-1)?.order.version;
  };
  const [from = null, to] = await Promise.all([move && resolve(before), resolve(after)]);
  if (to) return { provider: address, from, to };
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
