// What an estate is behind on, and what each upgrade would do.
import type { RootDiff } from "../changes/diff.js";
import { type ModuleChange, moduleState } from "../changes/modules.js";
import { moveOf } from "../changes/moves.js";
import { providerStates } from "../changes/providers.js";
import type { Survey } from "../changes/survey.js";
import { groupBy } from "../common/collections.js";
import { nameOf } from "../common/paths.js";
import type { Change, Review } from "../common/result.js";
import type { Run } from "../net/run.js";
import { review, type ReviewInput, type ReviewTools } from "../review.js";
import { isFullyRead } from "../terraform/configuration.js";
import { isTest } from "../terraform/file-names.js";
import { isRemote, type RemoteCall } from "../terraform/remote-call.js";
import type { Repository, Root } from "../terraform/repository.js";
import { checkSyntax } from "../terraform/syntax-check.js";
import { moveBetween } from "../terraform/version.js";

import { ModuleStandings } from "./module-standing.js";
import { supposedChange } from "./preview.js";
import { ProviderStandings } from "./provider-standing.js";
import { type InventoryRow, type Invocation, rowsOf } from "./rows.js";
import type { Dependency, Lag, Standing } from "./standing.js";

export interface Inventory {
  review: Review;
  /** Easiest upgrades first, then what is not known, then what is current. */
  rows: InventoryRow[];
}

export async function takeInventory(input: ReviewInput, run: Run, invocation: Invocation): Promise<Inventory> {
  let standings: Standing[] = [];
  const suppose = async (found: Survey, tools: ReviewTools): Promise<Survey> => {
    const lookUp = {
      providers: new ProviderStandings(tools),
      modules: new ModuleStandings(tools, await tools.mounter.library()),
    };
    const roots = await Promise.all(found.diffs.map(({ head }) => supposeNewest(found.head, head, lookUp, tools)));
    standings = roots.flatMap((each) => each.standings);
    const current = roots.filter((each) => each.isCurrent).map(({ path }) => path);
    const gaps = standings.flatMap(({ root, gaps: own }) => own.map((gap) => ({ ...gap, roots: [root] })));
    const diffs = roots.flatMap((each) => each.diffs);
    return { ...found, diffs, strays: [], gaps, supposed: { mode: "outdated", current } };
  };
  const judged = await review({ ...input, purpose: "inventory", suppose }, run);

  const keyOf = ({ root, address }: Pick<Dependency, "root" | "address">): string => `${root}\0${address}`;
  const lags = new Map(standings.map((each) => [keyOf(each), each.state === "behind" ? each.lag : undefined]));
  const changes = judged.changes.map((change): Change => {
    const lag = lags.get(keyOf(change));
    return { ...change, admitted: lag?.admitted, behind: lag?.releases };
  });
  const isUnsure = standings.some(({ state }) => state === "unknown");
  const isBlind = standings.every(({ state }) => state === "unknown");
  const result: Review = {
    ...judged,
    changes,
    roots: Array.from(groupBy(judged.roots, ({ path }) => path).values(), ([asItIs]) => asItIs),
    coverage: isUnsure && isBlind ? "none" : isUnsure && judged.coverage === "full" ? "partial" : judged.coverage,
  };
  return { review: result, rows: rowsOf(standings, result, invocation) };
}

/**
 * Providers move with today's modules, and modules with today's providers, so that each row says what that one pull
 * request would meet. The first diff holds the root as it is.
 */
async function supposeNewest(
  repository: Repository,
  start: Root,
  lookUp: { providers: ProviderStandings; modules: ModuleStandings },
  { mounter }: ReviewTools,
): Promise<{ path: string; standings: Standing[]; diffs: RootDiff[]; isCurrent: boolean }> {
  const root = await checked(await mounter.fetched(repository, start));
  // `init` drops an entry that nothing needs.
  const states = providerStates(root).filter(({ need }) => need ?? !isFullyRead(root));
  // A call inside a remote module is not ours to move, and the calls of tests share one address.
  const calls = root.remoteCalls.filter(({ sourceAt }) => !isRemote(sourceAt) && !isTest(nameOf(sourceAt.source.path)));
  const [ofProviders, ofModules] = await Promise.all([
    Promise.all(states.map((state) => lookUp.providers.of(root, state))),
    Promise.all(calls.map((call) => lookUp.modules.of(root, call))),
  ]);

  const providers = behind(states, ofProviders).flatMap(
    ([state, { from, newest }]) =>
      supposedChange(state.version ? state : { ...state, newest: from }, newest.version) ?? [],
  );
  const diffs: RootDiff[] = [{ head: root, base: root, providers, modules: [], isPreview: true }];
  const moves = behind(calls, ofModules);
  if (moves.length) {
    const versions = new Map(moves.map(([call, { newest }]) => [call.address, newest.name]));
    const head = await checked(await mounter.withVersions(repository, root, versions));
    const modules = moves.flatMap(([call, lag]) => supposedMove(call, lag, head) ?? []);
    diffs.push({ head, base: root, providers: [], modules, isPreview: true });
  }
  const standings = [...ofProviders, ...ofModules];
  const isCurrent = isFullyRead(root) && standings.every(({ state }) => state === "current");
  return { path: root.path, standings, diffs, isCurrent };
}

/** A root that is loaded again has lost what the survey found of its syntax. */
async function checked(root: Root): Promise<Root> {
  await checkSyntax([root], () => false);
  return root;
}

function behind<T>(items: T[], standings: Standing[]): [T, Lag][] {
  return items.flatMap((item, index): [T, Lag][] => {
    const standing = standings[index];
    return standing?.state === "behind" ? [[item, standing.lag]] : [];
  });
}

function supposedMove(old: RemoteCall, { from, newest: { name, version } }: Lag, head: Root): ModuleChange | undefined {
  const call = head.remoteCalls.find(({ address }) => address === old.address);
  if (!call) return undefined;
  const before = moduleState(old);
  const terms = old.source.kind === "registry" ? [{ operator: "=" as const, version }] : [];
  const after = { call, written: name, shown: name, version, terms };
  return { kind: (before.version ? moveBetween(from, version) : moveOf(before, after)) ?? "constraint", before, after };
}
