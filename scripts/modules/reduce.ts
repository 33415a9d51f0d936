// Cuts a configuration down to what bears on a module call, so that Terraform can judge that without a provider.
import { applyEdits } from "../../src/hcl/edits.js";
import { parseFile } from "../../src/hcl/parse.js";
import { allAttributes, attributeNames, referencesIn } from "../../src/hcl/references.js";
import { Source } from "../../src/hcl/source.js";
import { type Attribute, attributeOf, type Block } from "../../src/hcl/syntax.js";

/** Texts by file name or path. */
export type Texts = Record<string, string>;

/** `validate` knows neither its value nor its type. */
export const UNKNOWN = "terraform_data.unknown.output";
const UNKNOWN_FILE = { "unknown-value.tf": 'resource "terraform_data" "unknown" {}\n' };

export const blocksIn = (text: string): Block[] => parseFile(new Source("any.tf", text)).blocks;
const textOf = ({ source, start, end }: Block | Attribute): string => source.text.slice(start, end);
export const valueText = ({ source, valueStart, end }: Attribute): string => source.text.slice(valueStart, end);

/** A module as its caller sees it: its variables, the names of its outputs, and the Terraform that it needs. */
export function interfaceOf(files: Texts): Texts {
  const kept = (block: Block): string => {
    if (block.type === "output") return `output "${block.labels[0]}" {\nvalue = ${UNKNOWN}\n}`;
    if (block.type === "variable") return variable(block);
    const core = block.type === "terraform" && attributeOf(block, "required_version");
    return core ? `terraform {\n${textOf(core)}\n}` : "";
  };
  return rewrite(files, kept, (root) => root !== "var");
}

/** An example's variables, locals, outputs and chosen calls. Of its other blocks, only the expressions stay. */
export function callsOf(files: Texts, isChosen: (call: Block) => boolean): Texts {
  const names = chosenNames(files, isChosen);
  const kept = (block: Block, id: string): string => {
    if (block.type === "variable") return variable(block);
    if (block.type === "module" && isChosen(block)) return without(block, "depends_on", "providers");
    if (block.type === "locals" || block.type === "output") return without(block, "depends_on");
    return ["resource", "data", "provider", "module"].includes(block.type) ? standIn(block, id) : "";
  };
  const isGone = (root: string, name: string): boolean =>
    root === "module" ? !names.has(name) : !["var", "local", "each", "count"].includes(root);
  return rewrite(files, kept, isGone);
}

/** Everything but the other calls, whose outputs `validate` does not know in any case. */
export function wholeOf(files: Texts, isChosen: (call: Block) => boolean): Texts {
  const names = chosenNames(files, isChosen);
  const kept = (block: Block, id: string): string => {
    if (block.type === "moved") return "";
    return block.type === "module" && !isChosen(block) ? standIn(block, id) : without(block, "depends_on");
  };
  return rewrite(files, kept, (root, name) => root === "module" && !names.has(name));
}

function chosenNames(files: Texts, isChosen: (call: Block) => boolean): Set<string | undefined> {
  const blocks = Object.values(files).flatMap(blocksIn);
  return new Set(blocks.flatMap((block) => (block.type === "module" && isChosen(block) ? block.labels : [])));
}

/** Puts `kept` in place of each block, and an unknown value in place of each reference to what is gone. */
function rewrite(
  files: Texts,
  kept: (block: Block, id: string) => string,
  isGone: (root: string, name: string) => boolean,
): Texts {
  const rewritten = Object.entries(files).map(([name, original], file) => {
    const blocks = blocksIn(original).map((block, index) => kept(block, `block_${file}_${index}`));
    const text = `${blocks.filter(Boolean).join("\n")}\n`;
    const edits = blocksIn(text)
      .flatMap(allAttributes)
      .flatMap(referencesIn)
      .filter(
        ({ root, steps, start }) => isGone(root, attributeNames(steps)[0] ?? "") && !text.startsWith(UNKNOWN, start),
      )
      .map(({ start }) => ({ start, end: start, text: `${UNKNOWN}.` }));
    return [name, applyEdits(text, edits)];
  });
  return { ...UNKNOWN_FILE, ...(Object.fromEntries(rewritten) as Texts) };
}

export function without(block: Block, ...names: string[]): string {
  const edits = block.attributes
    .filter(({ name }) => names.includes(name))
    .map(({ start, end }) => ({ start: start - block.start, end: end - block.start, text: "" }));
  return applyEdits(textOf(block), edits);
}

/** Terraform 0.11 quoted its types. They are given the meaning that 0.12 gave them. */
function variable(block: Block): string {
  return without(block, "description")
    .replace(/^(\s*type\s*=\s*)"string"/m, "$1string")
    .replace(/^(\s*type\s*=\s*)"(list|map)"/m, "$1$2(any)");
}

/** A resource that needs no provider, and reads all that the block reads. */
function standIn(block: Block, id: string): string {
  const repeats = block.attributes.filter(({ name }) => name === "count" || name === "for_each");
  const values = allAttributes(block)
    .filter(({ name }) => !["depends_on", "provider", "providers", "ignore_changes"].includes(name))
    .filter(
      (attribute) => !repeats.includes(attribute) && referencesIn(attribute).some(({ root }) => root === "module"),
    )
    .map((attribute) => `(${valueText(attribute)}\n),`);
  const lines = [...repeats.map(textOf), "input = [", ...values, "]"];
  return values.length ? `resource "terraform_data" "${id}" {\n${lines.join("\n")}\n}` : "";
}
