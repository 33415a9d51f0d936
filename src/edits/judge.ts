// Compares every reader of an edited file before the edit and after it.
import { unique } from "../common/collections.js";
import { parentOf } from "../common/paths.js";
import type { Proposal } from "../common/result.js";
import { code } from "../common/wording.js";
import { standingEvidence } from "../evidence/gather.js";
import { Mounter } from "../modules/mounter.js";
import type { Run } from "../net/run.js";
import { layoutOf } from "../policy/layout.js";
import { loadPolicy } from "../policy/load.js";
import type { ReviewInput, ReviewTools } from "../review.js";
import { catalog } from "../rules/catalog.js";
import type { Configuration } from "../terraform/configuration.js";
import { NO_MOUNTS } from "../terraform/remote-call.js";
import { Repository, type Root } from "../terraform/repository.js";
import { checkSyntax } from "../terraform/syntax-check.js";
import { applyIgnores } from "../verdict/ignores.js";
import { type Observation, Observer } from "../verdict/observations.js";
import { whyOffLimits } from "./off-limits.js";
import { ignoredConfiguration, readerIndex } from "./readers.js";
import { sideEffectIn } from "./side-effects.js";

interface Reading {
  configuration: Configuration;
  root?: Root;
  observations: Observation[];
}

export function filesOf({ edits }: Proposal): string[] {
  return unique(edits.map(({ file }) => file));
}

export class EditJudge {
  private readonly readers: (file: string) => string[];
  private readonly observer: Observer;

  private constructor(
    private readonly original: Repository,
    /** Without what git ignores, where that differs: the tree as everybody else gets it. */
    private readonly committed: Repository | undefined,
    private readonly tools: ReviewTools,
    private readonly readsRemote: boolean,
  ) {
    const { policy, run } = tools;
    this.readers = readerIndex(original);
    this.observer = new Observer(policy, { standards: policy, evidence: standingEvidence(policy), now: run.now });
  }

  static async open(run: Run, input: ReviewInput, proposals: Proposal[], readsRemote: boolean): Promise<EditJudge> {
    const { head, top } = input;
    const { policy } = await loadPolicy(input, run.options.config);
    await head.load(proposals.flatMap(filesOf));
    const places = proposals.flatMap((proposal) => [...proposal.roots, ...filesOf(proposal).map(parentOf)]);
    const ignored = top === undefined ? undefined : ignoredConfiguration(top, head, places);
    const bare = await Repository.open(head, layoutOf(policy, run.options));
    const tools = { run, policy, mounter: Mounter.of(run, top) };
    return ignored?.size
      ? new EditJudge(await bare.withFiles(ignored), bare, tools, readsRemote)
      : new EditJudge(bare, undefined, tools, readsRemote);
  }

  readersOf(proposal: Proposal): string[] {
    return unique([...proposal.roots, ...filesOf(proposal).flatMap(this.readers)]);
  }

  whyOffLimits(proposal: Proposal): string | undefined {
    const roots = proposal.roots.map((path) => this.original.configurationAt(path));
    return filesOf(proposal)
      .map((file) => whyOffLimits(file, roots, this.original.tree))
      .find(Boolean);
  }

  /** Each view of the repository, with these texts. */
  viewsWith(files: Map<string, string>): Promise<Repository[]> {
    const views = [this.original, ...(this.committed ? [this.committed] : [])];
    return Promise.all(views.map(async (view) => (files.size ? view.withFiles(files) : view)));
  }

  /** Why the proposal may not be made, as a clause. The views in `after` hold its edits, and those in `before` do not. */
  async harmOf(proposal: Proposal, before: Repository[], after: Repository[]): Promise<string | undefined> {
    for (const [index, view] of before.entries()) {
      const harm = await this.harmIn(view, after[index] as Repository, proposal);
      if (harm) return harm;
    }
    return undefined;
  }

  private async harmIn(before: Repository, after: Repository, proposal: Proposal): Promise<string | undefined> {
    const edited = new Set(filesOf(proposal));
    for (const path of this.readersOf(proposal).filter((reader) => before.directories.has(reader))) {
      const old = await this.read(before, path, proposal);
      const next = await this.read(after, path, proposal, edited);
      const broken = old.configuration.trail.problems.find(({ at }) => edited.has(at.source.path) && !at.source.origin);
      if (broken && old.root) return `${code(broken.at.source.path)} cannot be read as it is`;
      const effect = old.root && next.root && sideEffectIn(old.root, next.root, proposal.intends, edited);
      // In another root, the errors only follow from the side effect.
      const harm = proposal.roots.includes(path) ? (worsening(old, next) ?? effect) : (effect ?? worsening(old, next));
      if (harm) return harm;
    }
    return undefined;
  }

  private async read(
    repository: Repository,
    path: string,
    { roots }: Proposal,
    suspects?: Set<string>,
  ): Promise<Reading> {
    const { mounter, policy, run } = this.tools;
    const isOwn = roots.includes(path);
    // What may not be a root gets no allowance here.
    const start =
      isOwn || this.original.rootAt(path)
        ? { ...repository.configurationAt(path), confidence: "certain" as const }
        : undefined;
    const root =
      start &&
      (isOwn && this.readsRemote ? await mounter.fetched(repository, start) : repository.remount(start, NO_MOUNTS));
    const configuration = root ?? repository.configurationAt(path);
    await checkSyntax([configuration], (file) => suspects?.has(file) ?? false);
    const observations = root ? this.observer.state(root) : this.observer.validity(configuration);
    applyIgnores(observations, policy.ignore, run.now);
    return { configuration, root, observations };
  }
}

function worsening(old: Reading, next: Reading): string | undefined {
  const { path, trail } = next.configuration;
  const problem = trail.problems.find(
    ({ subject }) => !old.configuration.trail.problems.some((other) => other.subject === subject),
  );
  if (problem) return `${code(path)} could no longer be read: ${problem.problem.replace(/\.$/, "")}`;
  if (trail.gaps.length > old.configuration.trail.gaps.length) return `less of ${code(path)} could be read`;
  const isError = ({ severity, status }: Observation): boolean => severity === "error" && status !== "ignored";
  const isOld = ({ rule, hit }: Observation): boolean =>
    old.observations.some(
      (other) =>
        other.rule === catalog[rule].follows ||
        (other.rule === rule && other.hit.subject === hit.subject && isError(other)),
    );
  const error = next.observations.find((observation) => isError(observation) && !isOld(observation));
  if (!error) return undefined;
  const { title, remedy, relock } = error.hit;
  // A lock finding's remedy is a command that passes this very gate.
  return `it would bring ${code(error.rule)} to ${code(path)}: ${title}${relock ? "" : `. ${remedy.replace(/\.$/, "")}`}`;
}
