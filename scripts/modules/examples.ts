// A release's examples, as callers of that release or another: once for tflockguard, and once for Terraform.
import { posix } from "node:path";
import { childOf, isWithin, joinPaths } from "../../src/common/paths.js";
import { applyEdits } from "../../src/hcl/edits.js";
import { textIn } from "../../src/hcl/evaluator/evaluate.js";
import { attributeOf, type Block } from "../../src/hcl/syntax.js";
import { commitSource } from "../../src/tree/commit.js";
import { Tree } from "../../src/tree/tree.js";
import type { Clone, ModuleRelease } from "./clones.js";
import { blocksIn, callsOf, interfaceOf, type Texts, wholeOf } from "./reduce.js";

const EXAMPLES = "examples";
const TEXT_FILE = /\.(tf|tfvars|json|ya?ml|tftpl|tpl|tmpl|sh)$/;

export interface Example {
  directory: string;
  files: Texts;
  /** By the name of each call of the module, the directory of the package that it leads to. */
  calls: Map<string, string>;
}

export async function treeOfRelease({ directory }: Clone, { commit }: ModuleRelease): Promise<Tree> {
  const tree = await Tree.open(await commitSource(directory, commit));
  await tree.loadNamed((name) => TEXT_FILE.test(name));
  return tree;
}

export function examplesIn(tree: Tree, { address }: Clone): Example[] {
  const targetOf = (call: Block, from: string): string | undefined => {
    const source = textIn(attributeOf(call, "source")) ?? "";
    const [named, inside = "."] = source.split("//");
    const target = named?.toLowerCase() === address.toLowerCase() ? joinPaths(inside) : joinPaths(from, source);
    return tree.resolve(target).kind === "directory" && !isWithin(target, EXAMPLES) ? target : undefined;
  };
  return [...tree.directories()].flatMap((directory) => {
    const files = isWithin(directory, EXAMPLES) ? configurationIn(tree, directory) : {};
    const calls = Object.values(files)
      .flatMap(blocksIn)
      .flatMap((block): [string, string][] => {
        const target = block.type === "module" && targetOf(block, directory);
        return target ? [[block.labels[0] ?? "", target]] : [];
      });
    return calls.length ? { directory, files, calls: new Map(calls) } : [];
  });
}

/** Whole examples that take one version from the registry, and run on the given Terraform. */
export function asRepository(tree: Tree, examples: Example[], address: string, version: string, core: string): Texts {
  const sourceOf = (target: string): string =>
    `source = "${address}${target === "." ? "" : `//${target}`}"\n  version = "${version}"`;
  return Object.assign(
    { ".terraform-version": core },
    textsIn(tree, (path) => isWithin(path, EXAMPLES)),
    ...examples.map((example) => under(example.directory, withSources(example, sourceOf))),
  ) as Texts;
}

/** An example among the modules of a release, so that its calls are local ones. */
export function asConfiguration(example: Example, release: Tree, isWhole: boolean): Texts {
  const { directory, calls } = example;
  const files = withSources(example, (target) => `source = "${posix.relative(`/${directory}`, `/${target}`)}/"`);
  const isChosen = ({ labels: [name = ""] }: Block): boolean => calls.has(name);
  const isLocal = (call: Block): boolean => /^\.\.?\//.test(textIn(attributeOf(call, "source")) ?? "");
  const modules = [...(isWhole ? release.directories() : new Set(calls.values()))]
    .filter((each) => !isWithin(each, EXAMPLES) && release.resolve(each).kind === "directory")
    .map((each) => {
      const own = configurationIn(release, release.resolve(each).path);
      return under(each, isWhole ? wholeOf(own, isLocal) : interfaceOf(own));
    });
  const data = isWhole ? textsIn(release, (path) => !path.endsWith(".tf")) : {};
  return Object.assign(data, ...modules, under(directory, (isWhole ? wholeOf : callsOf)(files, isChosen))) as Texts;
}

/** The example's own `required_version` goes, since one Terraform judges the examples of every age. */
function withSources({ files, calls }: Example, sourceOf: (target: string) => string): Texts {
  const editsIn = (block: Block): Parameters<typeof applyEdits>[1] => {
    const target = block.type === "module" && calls.get(block.labels[0] ?? "");
    const replaced = target ? ["source", "version"] : block.type === "terraform" ? ["required_version"] : [];
    return block.attributes
      .filter(({ name }) => replaced.includes(name))
      .map(({ name, start, end }) => ({ start, end, text: target && name === "source" ? sourceOf(target) : "" }));
  };
  return Object.fromEntries(
    Object.entries(files).map(([name, text]) => [name, applyEdits(text, blocksIn(text).flatMap(editsIn))]),
  );
}

function configurationIn(tree: Tree, directory: string): Texts {
  const names = [...tree.list(directory).keys()].filter((name) => name.endsWith(".tf"));
  return Object.fromEntries(names.map((name) => [name, tree.text(childOf(directory, name)) ?? ""]));
}

function textsIn(tree: Tree, isWanted: (path: string) => boolean): Texts {
  const paths = Array.from(tree.entries(), ({ path }) => path).filter((path) => TEXT_FILE.test(path) && isWanted(path));
  return Object.fromEntries(paths.map((path) => [path, tree.text(path) ?? ""]));
}

function under(directory: string, files: Texts): Texts {
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [childOf(directory, name), text]));
}
