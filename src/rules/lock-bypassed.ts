import { nameOf } from "../common/paths.js";
import { code } from "../common/wording.js";
import { isEntry } from "../evidence/pipeline/files.js";
import type { Pipeline } from "../evidence/pipelines.js";
import type { Hit } from "./rule.js";

const WORDING = {
  upgrade: { what: `runs ${code("init -upgrade")}`, remedy: `Drop ${code("-upgrade")}` },
  delete: { what: "deletes lock files", remedy: "Keep them," },
};

/** Its hits share a subject, so they make one finding, while an ignore comment covers only its own line. */
export function lockBypassed({ path, entry, bypasses }: Pipeline): Hit[] {
  const [first] = bypasses;
  const name = isEntry(path) ? nameOf(path) : path;
  // Code scanning has stored the first form. Every local action has the same name, so the others take their path.
  const subject = isEntry(path) ? `${name} ${first.job} ${first.kind}` : path;
  const own = /\.hcl(\.json)?$/.test(path) ? "Before it applies, Terragrunt" : "This pipeline applies, and";
  const actor = entry === path ? own : `${code(entry)} applies, and here`;
  return bypasses.map(({ at, kind }) => ({
    at,
    subject,
    title: `${code(name)} bypasses the lock files`,
    problem: `${actor} ${WORDING[kind].what}, so it deploys provider versions that nobody reviewed.`,
    remedy: `${WORDING[kind].remedy} and run ${code("init -lockfile=readonly")}. Upgrade in pull requests.`,
  }));
}
