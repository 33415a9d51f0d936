// Which blocks a sample configuration holds. Each is written once, so a dotted path names every value.
import { ExtData } from "@msgpack/msgpack";
import { MARKER } from "./samples.js";
import type { Node } from "./schema.js";

/** Only recursive schemas hold more blocks than this, and planning them whole takes minutes. */
const MAX_BLOCKS = 600;
/** Of those, the outermost are written. The defaults of the others stay unknown. */
const MAX_RECURSIVE_BLOCKS = 80;

export interface Leaf {
  path: string;
  node: Node;
  /** The blocks that hold it, outermost first. */
  parents: Node[];
}

export interface SampleLayout {
  nodes: Node[];
  written: Set<Node>;
  /** The attributes of the top level and of the written blocks. */
  leaves: Leaf[];
}

/** Whether a configuration can set the node's children one by one. */
function isContainer({ field, type, children }: Node): boolean {
  return !!children && !field.readOnly && (!type || field.syntax === "either");
}

/** `timeouts` is the SDK's own block. It has no defaults in a plan, and it rejects samples. */
function containers(nodes: Node[]): Node[] {
  return nodes.filter((node) => isContainer(node) && node.name !== "timeouts");
}

export function optionalBlocks(nodes: Node[]): Node[] {
  return containers(nodes).filter(({ field, children = [] }) => !field.required || containers(children).length > 0);
}

function countBlocks(blocks: Node[]): number {
  return blocks.reduce((sum, { children = [] }) => sum + 1 + countBlocks(containers(children)), 0);
}

export function isRecursive(blocks: Node[]): boolean {
  return countBlocks(blocks) > MAX_BLOCKS;
}

/** Writes the required blocks, and the `chosen` ones with all that they hold down to `maxDepth`. */
export function layOut(nodes: Node[], chosen: Node[], maxDepth = Infinity): SampleLayout {
  const written = new Set<Node>();
  const most = isRecursive(chosen) ? MAX_RECURSIVE_BLOCKS : MAX_BLOCKS;
  let level = chosen;
  for (let depth = 0; depth < maxDepth && level.length > 0 && written.size + level.length <= most; depth++) {
    for (const node of level) written.add(node);
    level = level.flatMap((node) => containers(node.children ?? []));
  }
  return layOutExactly(nodes, written);
}

/** Writes the required blocks, and those that hold these leaves. */
export function layOutAround(nodes: Node[], leaves: Leaf[]): SampleLayout {
  return layOutExactly(nodes, new Set(leaves.flatMap(({ parents }) => parents)));
}

function layOutExactly(nodes: Node[], written: Set<Node>): SampleLayout {
  const leaves: Leaf[] = [];
  const visit = (siblings: Node[], parents: Node[]): void => {
    for (const node of siblings) {
      if (isContainer(node) && node.field.required) written.add(node);
      if (written.has(node)) visit(node.children ?? [], [...parents, node]);
      else if (!isContainer(node)) {
        leaves.push({ node, parents, path: [...parents, node].map(({ name }) => name).join(".") });
      }
    }
  };
  visit(nodes, []);
  return { nodes, written, leaves };
}

/** The whole object that the protocol wants. Attributes that `values` lacks are null. */
export function build({ nodes, written }: Omit<SampleLayout, "leaves">, values: ReadonlyMap<Node, unknown>): unknown {
  const object = (siblings: Node[] = []): unknown =>
    Object.fromEntries(siblings.map((node) => [node.name, valueOf(node)]));
  const valueOf = (node: Node): unknown => {
    const { shape, syntax } = node.field;
    if (written.has(node) || node.group) {
      const inner = object(node.children);
      return shape === "object" ? inner : shape === "map" ? { [MARKER]: inner } : [inner];
    }
    if (syntax === "block" && shape !== "object") return shape === "map" ? {} : [];
    return values.get(node) ?? null;
  };
  return object(nodes);
}

/** A leaf's value in a planned object: `undefined` if the provider dropped or multiplied a block that holds it. */
export function read(planned: unknown, { node, parents }: Leaf): unknown {
  let value = planned;
  for (const parent of parents) {
    value = member(value, parent.name);
    if (parent.field.shape === "object") continue;
    const items: unknown[] = isPlain(value) ? Object.values(value) : [];
    value = items.length === 1 ? items[0] : undefined;
  }
  return member(value, node.name);
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !(value instanceof ExtData);
}

function member(value: unknown, name: string): unknown {
  return isPlain(value) ? value[name] : undefined;
}

/** Whether `path` is `outer` or lies inside it. A provider names the whole block for what happens inside a set. */
export function covers(outer: string, path: string): boolean {
  return path === outer || path.startsWith(`${outer}.`);
}

/** `rule.0.action`, as the legacy SDK writes it, or `rule[0].action`, as the framework does, becomes `rule.action`. */
export function withoutIndexes(path: string): string {
  return path.replace(/\.\d+(?=\.|$)|\[\d+\]/g, "");
}
