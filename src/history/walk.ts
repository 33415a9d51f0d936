// Winds the repository back from its newest commit, and reads a root again only when one of its inputs changed.
import { unique } from "../common/collections.js";
import { parentOf } from "../common/paths.js";
import type { Configuration } from "../terraform/configuration.js";
import { changesOf, type CommitEntry, renamesOf, type CommitStep } from "./commits.js";
import { emptiedBy, formerPath } from "./renames.js";
import { directoriesOf, type RootReader, type Snapshot } from "./snapshot.js";
import { type Moment, sameState, type State, stateOf } from "./timeline.js";

/** Commits read at a time: few git processes, and memory that does not grow with the history. */
const BATCH = 1000;

interface Trace extends RootReader {
  /** Files, and directories with a slash at the end. */
  inputs: Set<string>;
  state: State;
  /** Newest first. */
  moments: Moment[];
}

/** Each root's moments, oldest first. `snapshot` stands at the first of `steps`, and is used up. */
export async function walk(
  top: string,
  steps: CommitStep[],
  snapshot: Snapshot,
  roots: Configuration[],
): Promise<Moment[][]> {
  const traces = roots.map((root): Trace => ({ ...observe(root), moments: [] }));
  const alive = new Set(traces);
  for (let start = 0; start < steps.length && alive.size; start += BATCH) {
    const batch = steps.slice(start, start + BATCH);
    const changes = await changesOf(top, batch);
    await snapshot.prepare([...alive], [...changes.values()].flat());
    for (const step of batch) {
      if (step.parent) await undo(top, step, changes.get(step.sha) ?? [], snapshot, alive);
      else for (const trace of alive) end(trace, step, alive);
    }
  }
  for (const { moments, state } of alive) moments.push({ from: null, state });
  return traces.map(({ moments }) => moments.reverse());
}

async function undo(
  top: string,
  step: CommitStep,
  changes: CommitEntry[],
  snapshot: Snapshot,
  alive: Set<Trace>,
): Promise<void> {
  const paths = unique(changes.flatMap(({ path }) => [path, `${parentOf(path)}/`]));
  const touched = [...alive].filter(({ inputs }) => paths.some((path) => inputs.has(path)));
  const files = touched.map(({ path }) => snapshot.filesIn(path));
  const emptied = emptiedBy(changes, snapshot);
  snapshot.undo(changes);

  const candidates = emptied.filter((directory) => snapshot.hasConfiguration(directory));
  let renames: Map<string, string> | undefined;
  for (const [index, trace] of touched.entries()) {
    if (snapshot.hasConfiguration(trace.path)) continue;
    if (candidates.length) renames ??= await renamesOf(top, step);
    const former = renames && formerPath(trace.path, files[index] ?? [], candidates, snapshot, renames);
    if (former === undefined) end(trace, step, alive);
    else trace.path = former;
  }

  const remaining = touched.filter((trace) => alive.has(trace));
  if (!remaining.length) return;
  for (const [index, configuration] of (await snapshot.read(remaining)).entries()) {
    const trace = remaining[index] as Trace;
    const earlier = observe(configuration);
    if (!sameState(trace.state, earlier.state)) record(trace, step);
    Object.assign(trace, earlier);
  }
}

function observe(configuration: Configuration): Omit<Trace, "moments"> {
  const { path, trail } = configuration;
  return {
    path,
    directories: directoriesOf(configuration),
    inputs: new Set(trail.inputs),
    state: stateOf(configuration),
  };
}

function record({ moments, state }: Trace, { sha, date, subject }: CommitStep): void {
  moments.push({ from: { sha, date, subject }, state });
}

/** The root did not exist before this commit. */
function end(trace: Trace, step: CommitStep, alive: Set<Trace>): void {
  record(trace, step);
  alive.delete(trace);
}
