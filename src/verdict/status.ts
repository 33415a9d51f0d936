// Tells what a change introduces from what was there before it.
import type { Survey } from "../changes/survey.js";
import { parentOf } from "../common/paths.js";
import type { Pipeline, Pipelines } from "../evidence/pipelines.js";
import type { Repository, Root } from "../terraform/repository.js";
import { identityOf, type Observation, type Observer, SEVERITIES } from "./observations.js";

export function observeWithStatus(
  { diffs, strays, base }: Survey,
  pipelines: Pipelines,
  observer: Observer,
): Observation[] {
  const existedElsewhere = base ? searchBase(base, observer) : () => false;
  const inRoots = diffs.flatMap((diff) => {
    const standing = compare(observer.state(diff.head, diff.base), diff.base ? debtOf(diff.base, observer) : []);
    for (const observation of standing) {
      if (observation.status === "new" && isShared(observation) && existedElsewhere(observation))
        observation.status = "worsened";
    }
    return base ? [...standing, ...observer.change(diff)] : standing;
  });
  const inStrays = strays.flatMap((stray) => {
    const old = base?.directories.has(stray.path) ? observer.validity(base.configurationAt(stray.path)) : [];
    return compare(observer.validity(stray), old);
  });
  const observePipelines = (side: Pipeline[]): Observation[] => side.flatMap((pipeline) => observer.pipeline(pipeline));
  return [...inRoots, ...inStrays, ...compare(observePipelines(pipelines.head), observePipelines(pipelines.base))];
}

/** A broken file silences some rules. The change that mends it is not to blame for what they then see. */
function debtOf(base: Root, observer: Observer): Observation[] {
  const asIfReadable = base.trail.problems.length
    ? observer.state({ ...base, trail: { ...base.trail, problems: [] } })
    : [];
  return [...observer.state(base), ...asIfReadable];
}

/** Within one root the directory does not count, so a renamed root or a moved module keeps its findings. */
function compare(head: Observation[], base: Observation[]): Observation[] {
  const keyOf = ({ rule, hit }: Observation): string => `${rule}\0${hit.subject}`;
  const worst = new Map<string, number>();
  for (const old of base) worst.set(keyOf(old), Math.max(worst.get(keyOf(old)) ?? 0, SEVERITIES.indexOf(old.severity)));
  for (const observation of head) {
    const before = worst.get(keyOf(observation));
    if (before !== undefined)
      observation.status = SEVERITIES.indexOf(observation.severity) > before ? "worsened" : "existing";
  }
  return head;
}

function isShared({ hit, root }: Observation): boolean {
  return (hit.directory ?? parentOf(hit.at.source.path)) !== root?.path;
}

/** Whether some root of the base has a finding. It reads no more roots than it takes to tell. */
function searchBase(base: Repository, observer: Observer): (observation: Observation) => boolean {
  const seen = new Set<string>();
  const directories = base.directories.values();
  return (observation) => {
    const identity = identityOf(observation);
    while (!seen.has(identity)) {
      const next = directories.next();
      if (next.done) return false;
      const root = base.rootAt(next.value);
      for (const old of root ? observer.state(root) : []) seen.add(identityOf(old));
    }
    return true;
  };
}

/** A preview is about the upgrade alone, so what the roots have today is left out unless it hides something. */
export function observePreview({ diffs }: Survey, observer: Observer): Observation[] {
  return diffs.flatMap((diff) => [...observer.validity(diff.head, diff.head), ...observer.change(diff)]);
}
