// Turns the protocol's schema into one tree, whatever way a field nests, and that tree into facts.
import { byText } from "../../common/collections.js";
import type { Field, Fields, Shape } from "../facts/types.js";
import type { WireAttribute, WireBlock } from "./protocol.js";

/** A type constraint as the protocol writes it: `"string"`, `["list", "bool"]`, `["object", { a: "number" }]`. */
export type WireType =
  | "string"
  | "number"
  | "bool"
  | "dynamic"
  | ["list" | "set" | "map", WireType]
  | ["object", Record<string, WireType>]
  | ["tuple", WireType[]];

export interface Node {
  name: string;
  /** The facts, without `fields`. Planning adds to them. */
  field: Field;
  /** Left out for blocks and nested attributes. */
  type?: WireType;
  children?: Node[];
  /** It must be null in any state. */
  writeOnly?: boolean;
  /** Inside an object type, where the schema does not say what is required or computed. */
  undeclared?: boolean;
  /** A block that stands for an object of nulls when it is not written. */
  group?: boolean;
}

const NESTING: Record<number, Shape> = { 2: "list", 3: "set", 4: "map" };
const NESTING_GROUP = 5;

export function readBlock(block: WireBlock | null | undefined): Node[] {
  const nodes = blockNodes(block);
  if (couldBeLegacy(nodes)) allowBlockSyntax(nodes);
  return nodes;
}

export function fieldsOf(nodes: Node[]): Fields {
  return Object.fromEntries(
    nodes.map(({ name, field, children }) => [name, children ? { ...field, fields: fieldsOf(children) } : field]),
  );
}

function sorted(nodes: Node[]): Node[] {
  return nodes.sort((a, b) => byText(a.name, b.name));
}

function blockNodes(block: WireBlock | null | undefined): Node[] {
  if (!block) return [];
  const blocks = block.blocks.map(({ name, block: inner, nesting, minItems, maxItems }): Node => {
    const field: Field = { shape: NESTING[nesting] ?? "object", syntax: "block" };
    if (field.shape !== "object") field.element = "object";
    if (minItems > 0) field.required = true;
    if (inner?.deprecated) field.deprecated = true;
    if (field.shape === "object") field.maxItems = 1;
    else if (maxItems > 0) field.maxItems = maxItems;
    return { name, field, children: blockNodes(inner), group: nesting === NESTING_GROUP };
  });
  return sorted([...block.attributes.map(attributeNode), ...blocks]);
}

function attributeNode(attribute: WireAttribute): Node {
  const { name, nested } = attribute;
  const node: Node = nested
    ? {
        name,
        field: { shape: NESTING[nested.nesting] ?? "object" },
        children: sorted(nested.attributes.map(attributeNode)),
      }
    : typedNode(name, JSON.parse(Buffer.from(attribute.type).toString()) as WireType);
  const { field } = node;
  if (nested && field.shape !== "object") field.element = "object";
  if (attribute.required) field.required = true;
  if (attribute.computed) field.computed = true;
  if (attribute.computed && !attribute.optional && !attribute.required) field.readOnly = true;
  if (attribute.deprecated) field.deprecated = true;
  node.writeOnly = attribute.writeOnly;
  return node;
}

function shapeOf(type: WireType): Shape {
  if (typeof type === "string") return type;
  return type[0] === "tuple" ? "list" : type[0];
}

export function elementOf(type: WireType): WireType | undefined {
  return typeof type === "string" || type[0] === "object" || type[0] === "tuple" ? undefined : type[1];
}

function typedNode(name: string, type: WireType): Node {
  const element = elementOf(type);
  const node: Node = { name, type, field: { shape: shapeOf(type), ...(element && { element: shapeOf(element) }) } };
  const inner = element ?? type;
  if (typeof inner !== "string" && inner[0] === "object") {
    node.children = sorted(Object.entries(inner[1]).map((entry) => ({ ...typedNode(...entry), undeclared: true })));
  }
  return node;
}

/**
 * Terraform accepts block syntax for an attribute only where the whole schema could have come from the legacy SDK.
 * https://developer.hashicorp.com/terraform/language/attr-as-blocks
 */
function couldBeLegacy(nodes: Node[]): boolean {
  return nodes.every(({ field, type, children = [] }) => {
    if (field.syntax === "block") return couldBeLegacy(children);
    if (!type || type[0] === "tuple" || field.shape === "object") return false;
    if (field.shape === "map" && field.element === "object") return false;
    const element = elementOf(type);
    return typeof ((element && elementOf(element)) ?? "") === "string";
  });
}

function allowBlockSyntax(nodes: Node[]): void {
  for (const { field, children } of nodes) {
    if (!children || field.readOnly) continue;
    if (!field.syntax && (field.shape === "list" || field.shape === "set")) field.syntax = "either";
    if (field.syntax) allowBlockSyntax(children);
  }
}
