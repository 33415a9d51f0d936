// Works out an upgrade of one provider in memory, for every root that can take it whole. Nothing is written here.
import { isDeepStrictEqual } from "node:util";
import { cached, unique } from "../../common/collections.js";
import type { Edit, Finding, Proposal } from "../../common/result.js";
import { code } from "../../common/wording.js";
import type { Preview } from "../../estate/preview.js";
import type { Run } from "../../net/run.js";
import { loadPolicy } from "../../policy/load.js";
import { infoOf } from "../../rules/catalog.js";
import { shortName } from "../../terraform/provider-address.js";
import type { OpenedTrees } from "../../tree/open.js";
import { HashSource } from "../lock/hashes.js";
import {
  addTo,
  type ByRoot,
  Declined,
  emptyPlan,
  type EstatePlan,
  orDeclined,
  passGate,
  unreadParts,
} from "../plan.js";
import { keepDefaults, type KeptDefaults } from "./defaults.js";
import { editsFor, type MoveEdits, type RootMove } from "./move.js";
import { outlookOf } from "./outlook.js";

export interface UpgradePlan extends EstatePlan {
  /** "hashicorp/aws 6.0.0". */
  target: string;
}

export async function planUpgrade(
  trees: OpenedTrees,
  wish: Preview,
  run: Run,
  platforms?: string[],
): Promise<UpgradePlan> {
  const { policy } = await loadPolicy(trees, run.options.config);
  const hashes = new HashSource(run, platforms ?? policy.platforms);
  const start = await outlookOf(trees, wish, run);
  const targets = unique(start.moves.map(({ state, version }) => `${shortName(state.address)} ${version.text}`));
  const target = targets.join(" or ") || `${wish.provider} ${wish.version}`;
  const declined: ByRoot = new Map();
  const plan = { ...emptyPlan(), target, declined, unchanged: start.unchanged };

  for (const { root } of start.moves) {
    const unread = unreadParts(root);
    const lasting = start.result.findings.filter(
      (finding) => blocks(finding, root.path) && !finding.proposals().length,
    );
    if (unread.length + lasting.length) addTo(declined, root.path, unread.length ? unread : lasting.map(inFull));
  }
  // Roots share files, so each root that drops out changes what may be done for the others.
  for (;;) {
    const roots = new Set(start.moves.map(({ root }) => root.path).filter((path) => !declined.has(path)));
    const dropouts = declined.size;
    const kept = await keepDefaults(start, roots, wish, run);
    const { findings, gaps } = kept.outlook.result;
    const describe = (finding: Finding): string => withReason(finding, kept);
    for (const root of roots) addTo(declined, root, findings.filter((finding) => blocks(finding, root)).map(describe));
    if (declined.size > dropouts) continue;

    const made = new Map<RootMove, MoveEdits>();
    const moves = kept.outlook.moves.filter(({ root }) => roots.has(root.path));
    const results = await Promise.all(moves.map((move) => orDeclined(editsFor(move, hashes))));
    for (const [index, move] of moves.entries()) {
      const result = results[index] as MoveEdits | Declined;
      if (result instanceof Declined) addTo(declined, move.root.path, [result.message]);
      else made.set(move, result);
    }
    if (declined.size > dropouts) continue;

    const { files, refusals } = await passGate(run, kept.outlook.trees, joinedByFile(made));
    for (const [root, refusal] of refusals) addTo(declined, root, [refusal]);
    if (refusals.size && kept.files.size) continue;

    for (const [{ root }, { changes, cautions }] of made) {
      if (declined.has(root.path)) continue;
      const own = ({ roots = [] }: { roots?: string[] }): boolean => roots.includes(root.path);
      addTo(plan.changed, root.path, [...changes, ...kept.spared.filter(own).map(asSpared)]);
      addTo(plan.cautions, root.path, [
        ...findings.filter((finding) => own(finding) && deservesALook(finding)).map(describe),
        ...gaps.filter(own).map(({ message }) => message),
        ...cautions,
      ]);
    }
    // Roots that may use the provider, in a module that could not be read.
    const known = new Set([...start.moves.map(({ root }) => root.path), ...start.unchanged.keys()]);
    for (const { roots = [], message } of start.result.gaps) {
      for (const root of roots) if (!known.has(root)) addTo(plan.cautions, root, [message]);
    }
    const texts = new Map([...kept.files, ...files]);
    return {
      ...plan,
      files: Array.from(texts, ([path, after]) => ({ path, before: start.trees.head.text(path), after })),
    };
  }
}

/** A module that holds the version back makes `init` fail, whatever severity that has. */
function blocks({ roots, status, severity, rule }: Finding, root: string): boolean {
  return roots.includes(root) && (rule === "constraint-conflict" || (severity === "error" && status !== "ignored"));
}

function deservesALook(finding: Finding): boolean {
  return finding.severity === "warning" && finding.status !== "ignored" && !infoOf(finding)?.restatesChange;
}

function inFull({ file, line, problem, remedy, rule }: Finding): string {
  return `${file}:${line}: ${problem} ${remedy} [${rule}]`;
}

function withReason(finding: Finding, { reasons }: KeptDefaults): string {
  const reason = reasons.get(finding.fingerprint);
  return inFull(reason ? { ...finding, remedy: `${finding.remedy} That was not done for you: ${reason}.` } : finding);
}

function asSpared({ file, argument = "", address = "" }: Finding): string {
  return `${file}: ${code(argument)} of ${code(address)} is set to its former default.`;
}

/** Roots that need an edit in the same file move together. */
function joinedByFile(made: Map<RootMove, MoveEdits>): Proposal[] {
  const byFile = new Map<string, Proposal>();
  for (const [{ root, state }, { edits }] of made) {
    const own: Proposal = {
      edits,
      roots: [root.path],
      intends: [{ kind: "version", root: root.path, provider: state.address }],
    };
    const parts = [...unique(edits.flatMap(({ file }) => byFile.get(file) ?? [])), own];
    const joint: Proposal = {
      edits: distinct(parts.flatMap((part) => part.edits)),
      roots: unique(parts.flatMap((part) => part.roots)),
      intends: parts.flatMap((part) => part.intends),
    };
    for (const { file } of joint.edits) byFile.set(file, joint);
  }
  return unique(byFile.values());
}

function distinct(edits: Edit[]): Edit[] {
  const seen = new Map<string, Edit[]>();
  return edits.filter((edit) => {
    const others = cached(seen, edit.file, () => []);
    return !others.some((other) => isDeepStrictEqual(other, edit)) && others.push(edit);
  });
}
