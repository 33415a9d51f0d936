// Writes in the former defaults that keep resources as they are.
import type { Finding } from "../../common/result.js";
import type { Preview } from "../../estate/preview.js";
import type { Run } from "../../net/run.js";
import { gate } from "../gate.js";
import { type Outlook, outlookOf } from "./outlook.js";

/** Edits to one block take a round each, and no type has this many defaults that move. */
const MAX_ROUNDS = 50;

export interface KeptDefaults {
  /** On the edited tree. */
  outlook: Outlook;
  files: Map<string, string>;
  /** What the edits spare. */
  spared: Finding[];
  /** Why the gate turned an edit down, by the fingerprint of its finding. */
  reasons: Map<string, string>;
}

/** For these roots alone, and with no version moved yet. */
export async function keepDefaults(start: Outlook, roots: Set<string>, wish: Preview, run: Run): Promise<KeptDefaults> {
  const files = new Map<string, string>();
  const spared: Finding[] = [];
  for (let round = 0, outlook = start; round < MAX_ROUNDS; round++) {
    const findingOf = new Map(
      outlook.result.findings
        .filter(({ status }) => status !== "ignored")
        .flatMap((finding) => finding.proposals().map((proposal) => [proposal, finding] as const))
        .filter(([proposal]) => proposal.roots.every((root) => roots.has(root))),
    );
    const passage = await gate(run, outlook.trees, [...findingOf.keys()], { readsRemote: true });
    if (!passage.files.size) {
      const reasons = passage.declined.map(
        ([proposal, why]) => [findingOf.get(proposal)?.fingerprint ?? "", why] as const,
      );
      return { outlook, files, spared, reasons: new Map(reasons) };
    }
    for (const [path, text] of passage.files) files.set(path, text);
    for (const proposal of passage.accepted)
      spared.push({ ...(findingOf.get(proposal) as Finding), roots: proposal.roots });
    outlook = await outlookOf({ ...start.trees, head: await start.trees.head.withFiles(files) }, wish, run, roots);
  }
  throw new Error(`the defaults did not settle in ${MAX_ROUNDS} rounds, so nothing was written`);
}
