// Encodes a block as it is written against one release's schema, converting values as Terraform does. What Terraform
// itself would refuse goes as unknown, so that the provider speaks only of its own checks.
// https://github.com/hashicorp/terraform/blob/main/docs/plugin-protocol/object-wire-format.md
import { type Given, type GivenValue, UNKNOWN_VALUE } from "../facts/types.js";
import { holdsUnknown, UNKNOWN } from "./samples.js";
import type { Node, WireType } from "./schema.js";

/** In a provider block, a validator may open the file that one of these names, or quote the secret that it holds. */
const CREDENTIAL = /credential|token|secret|password|key|cert|file|path|profile/;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const BOOLEANS = new Map<GivenValue, boolean>([
  [true, true],
  ["true", true],
  ["1", true],
  [false, false],
  ["false", false],
  ["0", false],
]);

export interface EncodedBlock {
  config: unknown;
  /** What is set, by dotted path. It is `unknown` if no block holds a known value there. */
  paths: Map<string, "known" | "unknown">;
}

type Members = { [key: string]: GivenValue };

export function encodeGiven(nodes: Node[], given: Given, isProvider: boolean): EncodedBlock {
  const paths: EncodedBlock["paths"] = new Map();

  const body = (siblings: Node[], from: Given, prefix: string): unknown =>
    Object.fromEntries(
      siblings.map((node) => {
        const path = prefix + node.name;
        const value = member(node, own(from.arguments, node.name) ?? null, own(from.blocks, node.name) ?? [], path);
        const isUnsetBlock = node.field.syntax === "block" && Array.isArray(value) && value.length === 0;
        if (value !== null && !isUnsetBlock && paths.get(path) !== "known") {
          paths.set(path, (node.children ? value === UNKNOWN : isAllUnknown(value)) ? "unknown" : "known");
        }
        return [node.name, value];
      }),
    );

  const member = (node: Node, argument: GivenValue, blocks: Given["blocks"][string], path: string): unknown => {
    const { field, type, children = [] } = node;
    const inner = (block: Given): unknown => body(children, block, `${path}.`);
    if (field.readOnly) return null;
    if (blocks === UNKNOWN_VALUE) return UNKNOWN;
    if (field.syntax === "block" || blocks.length > 0) {
      const isMiscounted = blocks.length > (field.maxItems ?? Infinity) || (field.required && blocks.length === 0);
      if (!field.syntax || argument !== null || isMiscounted) return UNKNOWN;
      if (field.shape === "object") return blocks[0] || node.group ? inner(blocks[0] ?? bodyOf({})) : null;
      // The labels of blocks are not given, and a list of blocks that may differ in type has no fixed encoding.
      if (holdsDynamic(children) || (field.shape === "map" && blocks.length > 0)) return UNKNOWN;
      return field.shape === "map" ? {} : collection(field.shape, blocks.map(inner));
    }
    if (argument === null) return field.required ? UNKNOWN : null;
    if (isProvider && !node.children && field.shape !== "bool" && CREDENTIAL.test(node.name)) return UNKNOWN;
    if (!node.children && type) return converted(argument, type);

    const object = (value: GivenValue): unknown =>
      isMembers(value) ? inner(bodyOf(value)) : value === null ? null : UNKNOWN;
    if (field.shape === "object") return object(argument);
    return holdsDynamic(children) ? UNKNOWN : each(field.shape, argument, object);
  };

  return { config: body(nodes, given, ""), paths };
}

function converted(value: GivenValue, type: WireType): unknown {
  if (value === null) return null;
  if (value === UNKNOWN_VALUE) return UNKNOWN;
  if (type === "bool") return BOOLEANS.get(value) ?? UNKNOWN;
  if (type === "number") {
    const number = typeof value === "string" && DECIMAL.test(value) ? Number(value) : value;
    return isExact(number) ? number : UNKNOWN;
  }
  if (type === "string") {
    if (typeof value === "object") return UNKNOWN;
    // Terraform never writes a number with an exponent.
    return typeof value !== "number" || (isExact(value) && !String(value).includes("e")) ? String(value) : UNKNOWN;
  }
  if (type === "dynamic") {
    const actual = typeOf(value);
    return [Buffer.from(JSON.stringify(actual)), converted(value, actual)];
  }
  if (type[0] === "tuple") {
    const fits = Array.isArray(value) && value.length === type[1].length;
    return fits ? type[1].map((item, index) => converted(value[index] ?? null, item)) : UNKNOWN;
  }
  if (type[0] === "object") {
    if (!isMembers(value)) return UNKNOWN;
    return Object.fromEntries(
      Object.entries(type[1]).map(([key, item]) => [key, converted(own(value, key) ?? null, item)]),
    );
  }
  const [shape, element] = type;
  // Terraform would first find one type for all elements.
  return element === "dynamic" ? UNKNOWN : each(shape, value, (item) => converted(item, element));
}

function each(shape: string, value: GivenValue, convert: (item: GivenValue) => unknown): unknown {
  if (shape !== "map") return Array.isArray(value) ? collection(shape, value.map(convert)) : UNKNOWN;
  return isMembers(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, convert(item)]))
    : UNKNOWN;
}

/** A set holds a known value once, and the plugin framework refuses one that does not. */
function collection(shape: string, items: unknown[]): unknown[] {
  if (shape !== "set") return items;
  return [...new Map(items.map((item, index) => [holdsUnknown(item) ? index : canonical(item), item])).values()];
}

/** The same text for the same data, in whatever order its keys were written. */
export function canonical(data: unknown): string {
  if (data === UNKNOWN_VALUE) return "?";
  if (Array.isArray(data)) return `[${data.map(canonical).join()}]`;
  if (typeof data !== "object" || data === null) return JSON.stringify(data);
  const entries = Object.entries(data).map(([key, value]) => `${JSON.stringify(key)}:${canonical(value)}`);
  return `{${entries.sort().join()}}`;
}

function typeOf(value: GivenValue): WireType {
  if (Array.isArray(value)) return ["tuple", value.map(typeOf)];
  if (isMembers(value))
    return ["object", Object.fromEntries(Object.entries(value).map(([key, item]) => [key, typeOf(item)]))];
  if (typeof value === "boolean") return "bool";
  return typeof value === "string" ? "string" : typeof value === "number" ? "number" : "dynamic";
}

function holdsDynamic(nodes: Node[]): boolean {
  return nodes.some(
    ({ field, children = [] }) => [field.shape, field.element].includes("dynamic") || holdsDynamic(children),
  );
}

function isAllUnknown(value: unknown): boolean {
  return value === UNKNOWN || (Array.isArray(value) && value.length > 0 && value.every((item) => item === UNKNOWN));
}

function isExact(value: GivenValue): boolean {
  return typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

function isMembers(value: GivenValue): value is Members {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function bodyOf(members: Members): Given {
  return { arguments: members, blocks: {} };
}

function own<T>(record: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}
