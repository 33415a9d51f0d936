import { code, shorten } from "../common/wording.js";
import { parseConstraint } from "../terraform/constraint.js";
import { looksFixed } from "../terraform/module-source.js";
import { lowest, widthOf } from "../terraform/range.js";
import type { RemoteCall } from "../terraform/remote-call.js";
import { parseVersion } from "../terraform/version.js";
import type { RootRule, Standards } from "./rule.js";

type Advice = [cause: string, remedy: string] | undefined;

export const moduleUnpinned: RootRule = function* ({ remoteCalls }, { standards }) {
  // What a remote module calls is for its makers to pin.
  for (const call of remoteCalls.filter(({ within }) => !within)) {
    const { address, source, sourceAt, version } = call;
    const [cause, remedy] = (source.kind === "registry" ? registryAdvice(call, standards) : revisionAdvice(call)) ?? [];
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

function registryAdvice({ source, version, mount }: RemoteCall, { modules }: Standards): Advice {
  const set = (constraint: string): string =>
    code(source.id.startsWith("tfr:") ? `?version=${constraint}` : `version = "${constraint}"`);
  const today = parseVersion(mount?.version ?? "");
  if (!version) {
    const isExact = modules === "exact" || source.id.startsWith("tfr:");
    const example = today && `, as in ${set(isExact ? today.text : `~> ${today.major}.${today.minor}`)}`;
    return [
      "has no version",
      `Give it a ${code("version")} that holds it at the release that runs today${example ?? ""}.`,
    ];
  }
  const terms = parseConstraint(version.text ?? "", "module");
  const bottom = today ?? (terms && lowest(terms));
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

function revisionAdvice({ source: { kind, id, revision }, mount }: RemoteCall): Advice {
  const isFixed = mount?.ref ? mount.ref !== "branch" : revision !== undefined && looksFixed(revision);
  // A git path that starts with a dot is this repository, at the commit under review.
  if (kind === "archive" || id.startsWith("git::.") || isFixed) return undefined;
  const parameter = kind === "oci" ? "?tag= or ?digest=" : id.startsWith("hg::") ? "?rev=" : "?ref=";
  const cause = revision
    ? `follows ${code(shorten(revision, 80))}, which ${mount?.ref ? "is a branch" : "looks like a name that moves"}`
    : "names no revision";
  return [cause, `Set ${code(parameter)} in its source to a release or a commit.`];
}
