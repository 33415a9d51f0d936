// Reads the JSON form of Terraform's language into the same blocks and attributes as the native one.
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { code } from "../common/wording.js";
import type { Source } from "./source.js";
import { type Attribute, type Block, type Body, checkDepth, Trip } from "./syntax.js";

/** JSON does not mark blocks. These are the language's own, by the block that holds them, with their label counts. */
const FILE_BLOCKS = {
  ...{ terraform: 0, locals: 0, import: 0, moved: 0, removed: 0 },
  ...{ provider: 1, variable: 1, output: 1, module: 1, check: 1, run: 1 },
  ...{ resource: 2, data: 2, ephemeral: 2, action: 2 },
};
const STACK_BLOCKS = {
  ...{ required_providers: 0, locals: 0, removed: 0 },
  ...{ component: 1, stack: 1, variable: 1, output: 1, provider: 2 },
};
const INNER_BLOCKS: Record<string, Record<string, number>> = {
  terraform: { required_providers: 0, backend: 1, cloud: 0 },
  check: { data: 2 },
  run: { module: 0 },
  dynamic: { content: 0 },
};
const RESOURCE_BLOCKS = { lifecycle: 0, dynamic: 1, provisioner: 1, connection: 0 };
const WITHOUT_BLOCKS = ["locals", "required_providers", "module", "variable", "output", "lifecycle", "backend"];

/** The file's name says whether it holds a module's blocks, a Stack's, or variables. */
export function readJson(source: Source, file: Body, name: string): void {
  const { text } = source;
  const attributesOnly = name.endsWith(".tfvars.json");
  const blockTypes = attributesOnly ? {} : /\.tf(component|stack)\.json$/.test(name) ? STACK_BLOCKS : FILE_BLOCKS;

  checkJsonDepth(text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: true });
  const [error] = errors;
  if (!root || error) throw new Trip(error?.offset ?? 0, `It is not valid JSON: ${causeOf(text, error)}.`);
  for (const object of objectsIn(root, true)) fill(source, object, file, blockTypes);
  if (attributesOnly) for (const attribute of file.attributes) attribute.isVerbatim = true;
}

/** Reads a JSON attribute as the nested blocks that a provider's schema says it is. */
export function asBlocks({ source, name, start, json }: Attribute): Block[] {
  return json ? objectsIn(json, false).map((object) => toBlock(source, name, [], start, object)) : [];
}

function causeOf(text: string, error: ParseError | undefined): string {
  if (!error || !text.trim()) return "the file is empty";
  const found = text.slice(error.offset, error.offset + Math.min(error.length, 20));
  if (/^\/[/*]/.test(found)) return 'it has a comment, where only a "//" key is allowed';
  if (/^[\]}]/.test(found) && text.slice(0, error.offset).trimEnd().endsWith(","))
    return `a comma comes before this ${found}`;
  const words = printParseErrorCode(error.error)
    .replace(/(?<=.)[A-Z]/g, " $&")
    .toLowerCase();
  return found ? `${words} at ${code(found)}` : words;
}

/** The parser recurses, so the limit is applied before it runs. */
export function checkJsonDepth(text: string): void {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') inString = !inString;
    else if (inString) at += char === "\\" ? 1 : 0;
    else if (char === "{" || char === "[") checkDepth(++depth, at);
    else if (char === "}" || char === "]") depth--;
  }
}

function fill(source: Source, object: Node, body: Body, blockTypes: Record<string, number>): void {
  for (const [name, start, json] of properties(object)) {
    if (name === "//") continue;
    const labelCount = Object.hasOwn(blockTypes, name) ? blockTypes[name] : undefined;
    if (labelCount === undefined) {
      body.attributes.push({ source, start, name, valueStart: json.offset, end: json.offset + json.length, json });
      continue;
    }
    const descend = (node: Node, labels: string[], at: number): void => {
      for (const inner of objectsIn(node, true)) {
        if (labels.length === labelCount) body.blocks.push(toBlock(source, name, labels, at, inner));
        else for (const [label, labelAt, value] of properties(inner)) descend(value, [...labels, label], labelAt);
      }
    };
    descend(json, [], start);
  }
}

function toBlock(source: Source, type: string, labels: string[], start: number, object: Node): Block {
  const { offset, length } = object;
  const block: Block = {
    source,
    start,
    type,
    labels,
    attributes: [],
    blocks: [],
    bodyStart: offset + 1,
    end: offset + length,
  };
  const own = Object.hasOwn(INNER_BLOCKS, type) ? INNER_BLOCKS[type] : undefined;
  fill(source, object, block, own ?? (WITHOUT_BLOCKS.includes(type) ? {} : RESOURCE_BLOCKS));
  if (type === "variable") for (const attribute of block.attributes) attribute.isVerbatim = true;
  return block;
}

/** Wherever an object may stand, so may an array of them. */
function objectsIn(node: Node, strict: boolean): Node[] {
  const nodes = node.type === "array" ? (node.children ?? []) : node.type === "null" ? [] : [node];
  const other = nodes.find(({ type }) => type !== "object");
  if (other && strict) throw new Trip(other.offset, "An object, or an array of objects, was expected here.");
  return nodes.filter(({ type }) => type === "object");
}

export function properties(object: Node): [name: string, start: number, value: Node][] {
  return (object.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    key && value ? [[String(key.value), key.offset, value]] : [],
  );
}
