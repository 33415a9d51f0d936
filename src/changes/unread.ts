// Versions that a change moves where no review could follow them. These must not pass in silence.
import { nameOf, parentOf } from "../common/paths.js";
import type { Gap } from "../common/result.js";
import { code } from "../common/wording.js";
import { isComponents, isConfiguration, LOCK_FILE } from "../terraform/file-names.js";
import { opensAny } from "../terraform/opened-files.js";
import type { Root } from "../terraform/repository.js";
import type { Tree } from "../tree/tree.js";
import type { RootDiff } from "./diff.js";

const VERSION = /\d+\.\d+[\w.-]*|\bv\d+\b|(?<=\bref=)[\w./-]+/g;
const CHOOSES = /\b(source|version|ref)\b|_(version|ref)\b/;
/** Packer, Nomad, Consul and TFLint write HCL too. */
const IS_TERRAGRUNT = /^\s*(terraform|unit|stack|generate)\b[^=\n]*\{/m;

export async function unreadChanges(base: Tree, head: Tree, changed: string[], diffs: RootDiff[]): Promise<Gap[]> {
  const read = new Set(
    diffs.flatMap((diff) => [...diff.head.trail.inputs, ...diff.head.files.map(({ source }) => source.path)]),
  );
  // A root that could not work out a source or a constraint cannot say which of its files chooses a version.
  const unsure = diffs
    .map((diff) => diff.head)
    .filter(({ trail }) => trail.gaps.some((gap) => gap.code === "unresolved-expression"));
  const silent = unsure.filter((root) =>
    diffs.some((diff) => diff.head === root && !diff.modules.length && !diff.providers.length),
  );
  const suspects = changed.filter((path) => {
    const name = nameOf(path);
    if (!base.fileAt(path) || !head.fileAt(path)) return false;
    if (name !== LOCK_FILE && silent.some((root) => reads(root, path))) return true;
    return (
      (/\.hcl(\.json)?$/.test(name) || isComponents(name)) &&
      !read.has(path) &&
      !diffs.some((diff) => opensAny(diff.head, [path]))
    );
  });
  await Promise.all([base.load(suspects), head.load(suspects)]);
  const moved = suspects.filter((path) => {
    const [before, after] = [base, head].map((tree) =>
      versionsIn(
        path,
        tree.text(path) ?? "",
        silent.some((root) => reads(root, path)),
      ),
    );
    return before?.some((version) => !after?.includes(version)) && after?.some((version) => !before.includes(version));
  });
  return moved.map((path): Gap => {
    const remedy = `If it belongs to a root, add that directory to ${code("roots")} and commit its configuration. Otherwise review a plan.`;
    return {
      code: "unread-change",
      message: `${code(path)} moves a version, and no root could be checked against it. ${remedy}`,
    };
  });
}

function reads(root: Root, path: string): boolean {
  const isOwnVariables = path.includes(".tfvars") && parentOf(path) === root.path;
  const isSetting = !isConfiguration(nameOf(path)) && root.trail.inputs.includes(path);
  return isOwnVariables || isSetting || opensAny(root, [path]);
}

/** Each with the name of what it is the version of, so that two which swap places count as moved. */
function versionsIn(path: string, text: string, isRead: boolean): string[] {
  const name = nameOf(path);
  if (name === LOCK_FILE)
    return Array.from(
      text.matchAll(/provider\s+"(.+?)"[^}]*?\bversion\s*=\s*"(.*?)"/g),
      (match) => `${match[1]} ${match[2]}`,
    );
  if (!isRead && !isComponents(name) && !/terragrunt|tfcomponent/.test(name) && !IS_TERRAGRUNT.test(text)) return [];
  const lines = text
    .split("\n")
    .filter((line) => line.length < 2000 && !/^\s*(#|\/\/)/.test(line) && (isRead || CHOOSES.test(line)));
  return lines.flatMap(
    (line) => line.match(VERSION)?.map((version) => `${line.replace(VERSION, "").replace(/\s/g, "")} ${version}`) ?? [],
  );
}
