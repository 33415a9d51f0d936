// The accept label covers the versions that were in the pull request when it was put on, and no others.
import { describeChoice, providerStates } from "../changes/providers.js";
import { isIntroduced, type Review } from "../common/result.js";
import { code } from "../common/wording.js";
import { catalog } from "../rules/catalog.js";
import { outermost } from "../terraform/remote-call.js";
import { type Layout, Repository, type Root } from "../terraform/repository.js";
import type { Tree } from "../tree/tree.js";
import type { Observation } from "./observations.js";

export interface Acceptance {
  label: string;
  by: string;
  /** The pull request's head at the moment the label was put on. */
  tree: Tree;
}

export async function applyAcceptance(
  observations: Observation[],
  { label, by, tree }: Acceptance,
  layout: Layout,
  { base, head }: { base?: Repository; head: Repository },
): Promise<Review["acceptance"]> {
  const candidates = observations.filter(
    (observation) => catalog[observation.rule].acceptable && isIntroduced(observation),
  );
  if (!candidates.length) return undefined;
  const then = await Repository.open(tree, layout, base);
  let outdated = false;
  for (const observation of candidates) {
    const { root } = observation;
    // Both as the repository alone gives them, with no remote module read.
    const accepted = root && then.rootAt(root.path);
    if (
      root &&
      accepted &&
      versionIn(accepted, observation) === versionIn(head.rootAt(root.path) ?? root, observation)
    ) {
      Object.assign(observation, { status: "accepted", reason: `${by} put on the label ${code(label)}` });
    } else {
      outdated = true;
      observation.hint = `The label ${code(label)} was put on before this version arrived. To accept it, take the label off and put it on again.`;
    }
  }
  return { label, by, outdated };
}

/** The version of the provider or module that a finding is about. */
function versionIn(root: Root, { hit }: Observation): string | undefined {
  const call = root.remoteCalls.find(
    ({ address }) => address === (hit.call ? outermost(hit.call).address : hit.address),
  );
  const chosen = call && JSON.stringify([call.source, call.version?.text]);
  if (hit.provider) {
    const state = providerStates(root).find(({ address }) => address === hit.provider);
    // Without a lock entry, the root's remote modules have a say in the version.
    const modules = state?.entry
      ? [chosen]
      : root.remoteCalls.map(({ source, version }) => [source.text, version?.text]);
    return JSON.stringify([state && describeChoice(state), modules]);
  }
  return chosen;
}
