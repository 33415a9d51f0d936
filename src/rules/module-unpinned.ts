import { perObject } from "../common/collections.js";
import { code, shorten } from "../common/wording.js";
import type { RemoteCall } from "../terraform/calls.js";
import { parseConstraint } from "../terraform/constraint.js";
import { looksFixed, type RemoteSource } from "../terraform/module-source.js";
import { lowest, widthOf } from "../terraform/range.js";
import type { RootRule, Standards } from "./rule.js";

type Advice = [cause: string, remedy: string] | undefined;

export const moduleUnpinned: RootRule = function* ({ remoteCalls }, { standards }) {
  for (const call of remoteCalls) {
    const { address, source, sourceAt, version } = call;
    const [cause, remedy] =
      (source.kind === "registry" ? registryAdvice(call, standards) : revisionAdvice(source)) ?? [];
    if (!cause || !remedy) continue;
    yield {
      at: version?.at ?? sourceAt,
      subject: source.id,
      address,
      title: `${code(source.id)} is not pinned`,
      problem: `The module ${code(source.id)} ${cause}. Lock files do not cover modules, so each fresh ${code("init")} may take other code.`,
      remedy,
    };
  }
};

function registryAdvice({ source, version }: RemoteCall, { modules }: Standards): Advice {
  const set = (constraint: string): string =>
    code(source.id.startsWith("tfr:") ? "?version=X.Y.Z" : `version = "${constraint}"`);
  if (!version)
    return ["has no version", `Set ${set(modules === "exact" ? "X.Y.Z" : "~> X.Y")} to the one that runs today.`];
  const terms = parseConstraint(version.text ?? "", "module");
  const bottom = terms && lowest(terms);
  if (!terms || !bottom || widthOf(terms) === "exact") return undefined;
  const written = code(shorten(version.text ?? "", 80));
  if (modules === "exact")
    return [`is at ${written}, which is not one version`, `Set the one that runs today, as in ${set(bottom.text)}.`];
  if (widthOf(terms) !== "unbounded") return undefined;
  return [
    `is at ${written}, which for a module has no upper bound`,
    `Cap it at the major that runs today, as in ${set(`~> ${bottom.major}.${bottom.minor}`)}.`,
  ];
}

const revisionAdvice = perObject(({ kind, id, revision }: RemoteSource): Advice => {
  // A git path that starts with a dot is this repository, at the commit under review.
  if (kind === "archive" || id.startsWith("git::.") || (revision && looksFixed(revision))) return undefined;
  const parameter = kind === "oci" ? "?tag= or ?digest=" : id.startsWith("hg::") ? "?rev=" : "?ref=";
  const cause = revision
    ? `follows ${code(shorten(revision, 80))}, which looks like a name that moves`
    : "names no revision";
  return [cause, `Set ${code(parameter)} in its source to a release or a commit.`];
});
