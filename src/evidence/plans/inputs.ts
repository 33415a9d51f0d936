// Whether the pull request edits the values that a root is given from outside.
import { parentOf } from "../../common/paths.js";
import { parseFile } from "../../hcl/parse.js";
import { Source } from "../../hcl/source.js";
import { attributeOf, type Body } from "../../hcl/syntax.js";
import { isConfiguration } from "../../terraform/file-names.js";
import { fullBlocks } from "../../terraform/module.js";
import type { Root } from "../../terraform/repository.js";
import type { Tree } from "../../tree/tree.js";
import { textOfAttribute, textOfBody } from "../../hcl/text.js";

export interface Comparison {
  base: Tree;
  head: Tree;
  changed: Set<string>;
}

export interface Roots {
  base: Root;
  head: Root;
}

/** Which `-var-file` a pipeline passes is not known, so every variables file counts that is not another directory's own. */
export function editedVariables(roots: Roots, comparison: Comparison): Set<string> {
  const { base, head, changed } = comparison;
  const belongsElsewhere = (directory: string): boolean =>
    directory !== roots.head.path && [...head.list(directory).keys()].some(isConfiguration);
  const files = [...changed].filter((path) => /\.tfvars(?:\.json)?$/.test(path) && !belongsElsewhere(parentOf(path)));
  const edited = files.flatMap((path) => {
    const read = (tree: Tree): Body => parseFile(new Source(path, tree.text(path) ?? ""));
    const [before, after] = [read(base), read(head)];
    const names = [...before.attributes, ...after.attributes].map(({ name }) => name);
    return names.filter(
      (name) => textOfAttribute(attributeOf(before, name)) !== textOfAttribute(attributeOf(after, name)),
    );
  });
  const declared = fullBlocks(roots.head.module).flatMap(({ type, labels }) => (type === "variable" ? labels : []));
  return new Set(editsUnitInputs(roots, comparison) ? declared : edited);
}

/** Terragrunt's `inputs` are not followed one by one. */
export function editsUnitInputs(roots: Roots, comparison: Comparison): boolean {
  const [before, after] = [roots.base, roots.head].map(({ unit }) =>
    (unit?.files ?? [])
      .flatMap(({ body }) => [
        textOfAttribute(attributeOf(body, "inputs")),
        ...body.blocks.filter(({ type }) => type === "locals" || type === "terraform").map(textOfBody),
      ])
      .join("\n"),
  );
  const { unit } = roots.head;
  const own = new Set(unit?.files.map(({ source }) => source.path));
  const readsEdit = [...(unit?.opened() ?? [])].some((path) => comparison.changed.has(path) && !own.has(path));
  return before !== after || readsEdit;
}
