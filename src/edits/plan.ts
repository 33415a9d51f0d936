// What `lock` and `upgrade` have worked out, root by root, and the steps that the two share.
import { existsSync } from "node:fs";
import { groupBy, unique } from "../common/collections.js";
import { parentOf } from "../common/paths.js";
import type { Proposal } from "../common/result.js";
import { code, listOf } from "../common/wording.js";
import { describePosition, type Position } from "../hcl/source.js";
import type { Run } from "../net/run.js";
import { isRead, outermost } from "../terraform/remote-call.js";
import type { Root } from "../terraform/repository.js";
import type { OpenedTrees } from "../tree/open.js";
import { gate } from "./gate.js";
import { filesOf } from "./judge.js";
import type { FileChange } from "./write.js";

/** Sentences about each root, by its path. */
export type ByRoot = Map<string, string[]>;

export interface EstatePlan {
  files: FileChange[];
  /** What changes. */
  changed: ByRoot;
  /** What stands in the way, and what to do. These roots stay as they are. */
  declined: ByRoot;
  /** Why there is nothing to do. */
  unchanged: ByRoot;
  /** What to look at before committing. */
  cautions: ByRoot;
}

export function emptyPlan(): EstatePlan {
  return { files: [], changed: new Map(), declined: new Map(), unchanged: new Map(), cautions: new Map() };
}

export function addTo(list: ByRoot, root: string, sentences: string[]): void {
  if (sentences.length) list.set(root, unique([...(list.get(root) ?? []), ...sentences]));
}

/**
 * The tree with these roots' files held as they were parsed. Downloads take minutes, and a file that someone saves
 * meanwhile must stop the write, and not be edited at offsets that no longer fit.
 */
export async function asRead(trees: OpenedTrees, roots: Root[]): Promise<OpenedTrees> {
  const sources = roots.flatMap(({ files, lock }) => [
    ...files.flatMap(({ source, fault }) => (fault || source.origin ? [] : source)),
    ...(lock && !lock.problems.length ? [lock.source] : []),
  ]);
  return { ...trees, head: await trees.head.withFiles(new Map(sources.map(({ path, text }) => [path, text]))) };
}

/** Ends the work on one root, and on no other. */
export class Declined extends Error {
  override name = "Declined";
}

export async function orDeclined<T>(work: Promise<T>): Promise<T | Declined> {
  return work.catch((error: unknown) => {
    if (error instanceof Declined) return error;
    throw error;
  });
}

export function sentenceAt(at: Position, text: string): string {
  return `${describePosition(at)}: ${text}`;
}

/** All that keeps a root's requirements or its lock from being known in full. */
export function unreadParts(root: Root): string[] {
  const { trail, remoteCalls, providers, lock } = root;
  const faults = [...trail.problems, ...(lock?.problems.slice(0, 1) ?? [])];
  const unread = remoteCalls.filter((call) => !isRead(call) && (call.mount ?? call.failure));
  const calls = [...groupBy(unread, ({ source, failure }) => `${source.id} ${failure}`).values()].map(
    ([first]) => first,
  );
  const lesser = lesserGaps(root);
  const invalid = [...providers.values()]
    .flatMap(({ constraints }) => constraints)
    .filter(({ written, terms }) => written.text !== undefined && !terms);
  return [
    ...faults.map(({ at, problem, remedy }) => sentenceAt(at, `${problem} ${remedy}`)),
    ...invalid.map(({ written }) => sentenceAt(written, `${code(written.text ?? "")} is no constraint. Correct it.`)),
    ...calls.map((call) => {
      const cause = call.failure ?? `It has no such directory, so correct its ${code("source")}.`;
      const problem = `The module ${code(call.source.id)} was not read, and may need other providers or versions.`;
      return sentenceAt(outermost(call).sourceAt, `${problem} ${cause}`);
    }),
    ...trail.gaps.map(({ message }) => message).filter((message) => !lesser.includes(message)),
  ];
}

/**
 * What Terragrunt generates from values that are not known here, where that cannot be `required_providers`. It is nearly
 * always a provider block, and declining for it would rule out every unit of a repository.
 */
export function lesserGaps({ unit, mayHideConstraints }: Root): string[] {
  const gaps = unit?.includesRead && !mayHideConstraints ? unit.trail.gaps : [];
  return gaps.filter((gap) => gap.code === "unresolved-expression").map(({ message }) => message);
}

/** The new texts of the proposals that may be made, and a sentence for each root of the others. */
export async function passGate(
  run: Run,
  trees: OpenedTrees,
  proposals: Proposal[],
): Promise<{ files: Map<string, string>; refusals: Map<string, string> }> {
  const refusals = new Map<string, string>();
  const present = proposals.filter(({ edits, roots }) => {
    const absent = edits.find(({ file }) => !isOnDisk(trees, file));
    if (!absent) return true;
    for (const root of roots)
      refusals.set(root, `${code(absent.file)} lies outside the sparse checkout. Check it out.`);
    return false;
  });
  const { files, declined } = await gate(run, trees, present, { readsRemote: true });
  for (const [proposal, reason] of declined) {
    const refusal = `${listOf(filesOf(proposal).map(code))} may not be edited: ${reason}. Mend that, or make the edit yourself.`;
    for (const root of proposal.roots) refusals.set(root, refusal);
  }
  return { files, refusals };
}

function isOnDisk({ top, head }: OpenedTrees, file: string): boolean {
  return existsSync(`${top}/${head.entryAt(file)?.kind === "file" ? file : parentOf(file)}`);
}
