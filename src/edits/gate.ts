// The one gate that every edit passes: those of `fix`, `lock` and `upgrade`, and review suggestions.
import { isDeepStrictEqual } from "node:util";
import { cached, groupBy, unique } from "../common/collections.js";
import type { Edit, Proposal } from "../common/result.js";
import { applyEdits } from "../hcl/edits.js";
import type { Run } from "../net/run.js";
import type { ReviewInput } from "../review.js";
import { EditJudge, filesOf } from "./judge.js";

export interface Passage {
  /** The new text of each file that an accepted proposal edits or creates. */
  files: Map<string, string>;
  accepted: Proposal[];
  /** Each with the reason, as a clause. */
  declined: [Proposal, string][];
}

export interface GateOptions {
  /** Judge each without the others, since whoever takes one need not take the rest. */
  isEachAlone?: boolean;
  /** Read the remote modules of the roots concerned, as the proposals did. */
  readsRemote?: boolean;
}

/** Proposals that make the same edits, as one. */
interface Joint extends Proposal {
  parts: Proposal[];
}

/** Takes or declines each proposal whole. An edit's offsets are into the head's text, which is "" for a new file. */
export async function gate(
  run: Run,
  input: ReviewInput,
  proposals: Proposal[],
  options: GateOptions = {},
): Promise<Passage> {
  const passage: Passage = { files: new Map(), accepted: [], declined: [] };
  if (!proposals.length) return passage;
  const judge = await EditJudge.open(run, input, proposals, options.readsRemote ?? false);
  const settle = ({ parts }: Joint, reason: string | undefined): boolean => {
    for (const part of parts) void (reason ? passage.declined.push([part, reason]) : passage.accepted.push(part));
    return !reason;
  };
  const textsAfter = (edits: Edit[]): Map<string, string> =>
    new Map(
      Array.from(
        groupBy(edits, ({ file }) => file),
        ([file, own]) => [file, applyEdits(input.head.text(file) ?? "", own)],
      ),
    );

  const taken = new Map<string, Edit[]>();
  const fresh = ({ edits }: Proposal): Edit[] =>
    edits.filter((edit) => !taken.get(edit.file)?.some((other) => isDeepStrictEqual(edit, other)));
  const clashes = (edit: Edit): boolean => taken.get(edit.file)?.some((other) => overlap(edit, other)) ?? false;
  for (const round of inRounds(joined(proposals), (joint) => [...judge.readersOf(joint), ...filesOf(joint)])) {
    const open = round.filter((joint) => {
      const isTangled = fresh(joint).some(clashes) || overlapsItself(joint);
      const reason = judge.whyOffLimits(joint) ?? (isTangled ? "it overlaps another edit" : undefined);
      return !reason || settle(joint, reason);
    });
    const before = await judge.viewsWith(passage.files);
    const after = await judge.viewsWith(textsAfter([...[...taken.values()].flat(), ...open.flatMap(fresh)]));
    for (const joint of open) {
      const isTaken = settle(joint, await judge.harmOf(joint, before, after)) && !options.isEachAlone;
      for (const edit of isTaken ? fresh(joint) : []) cached(taken, edit.file, () => []).push(edit);
    }
    passage.files = textsAfter([...taken.values()].flat());
  }
  return passage;
}

function joined(proposals: Proposal[]): Joint[] {
  return Array.from(groupBy(proposals, ({ edits }) => JSON.stringify(edits)).values(), (parts) => ({
    parts,
    edits: parts[0].edits,
    roots: unique(parts.flatMap(({ roots }) => roots)),
    intends: parts.flatMap(({ intends }) => intends),
  }));
}

/** Those that claim nothing in common cannot affect each other, so one edited tree serves to judge each alone. */
function inRounds(joints: Joint[], claimsOf: (joint: Joint) => string[]): Joint[][] {
  const rounds: Joint[][] = [];
  const nextFree = new Map<string, number>();
  for (const joint of joints) {
    const claims = claimsOf(joint);
    const index = claims.reduce((latest, claim) => Math.max(latest, nextFree.get(claim) ?? 0), 0);
    (rounds[index] ??= []).push(joint);
    for (const claim of claims) nextFree.set(claim, index + 1);
  }
  return rounds;
}

function overlapsItself({ edits }: Proposal): boolean {
  return [...groupBy(edits, ({ file }) => file).values()].some((own) =>
    own.toSorted((a, b) => a.start - b.start).some(({ start }, index, all) => start < (all[index - 1]?.end ?? 0)),
  );
}

function overlap(a: Edit, b: Edit): boolean {
  return a.start <= b.end && b.start <= a.end;
}
