import { expect, test } from "vitest";
import { convertDefault } from "../../src/providers/probe/earlier-defaults.js";
import { layOut, optionalBlocks } from "../../src/providers/probe/layout.js";
import type { WireAttribute, WireBlock } from "../../src/providers/probe/protocol.js";
import { isArtefact } from "../../src/providers/probe/samples.js";
import { fieldsOf, readBlock } from "../../src/providers/probe/schema.js";

function attribute(name: string, type: unknown, flags: Partial<WireAttribute> = {}): WireAttribute {
  const off = { required: false, computed: false, deprecated: false, writeOnly: false };
  return { name, type: Buffer.from(JSON.stringify(type)), optional: true, ...off, ...flags };
}
const block = (attributes: WireAttribute[], blocks: WireBlock["blocks"] = []): WireBlock => ({
  attributes,
  blocks,
  deprecated: false,
});
const RULES = ["set", ["object", { port: "number" }]];

test("a set of objects may be written as blocks only in a schema that the legacy SDK could have made", () => {
  const rules = (...others: WireAttribute[]) =>
    fieldsOf(readBlock(block([attribute("rules", RULES), ...others]))).rules;
  expect(rules()).toEqual({ shape: "set", element: "object", syntax: "either", fields: { port: { shape: "number" } } });
  expect(rules(attribute("single", ["object", {}]))).not.toHaveProperty("syntax");
});

test("only what is computed and not optional is read-only", () => {
  const { a, b } = fieldsOf(
    readBlock(
      block([attribute("a", "bool", { computed: true }), attribute("b", RULES, { computed: true, optional: false })]),
    ),
  );
  expect(a).toEqual({ shape: "bool", computed: true });
  expect(b).toMatchObject({ computed: true, readOnly: true });
  expect(b).not.toHaveProperty("syntax");
});

test("a recursive schema is written only near its top", () => {
  const tree = (depth: number): WireBlock =>
    block(
      [attribute("value", "string")],
      depth === 0
        ? []
        : ["and", "or", "not"].map((name) => ({ name, block: tree(depth - 1), nesting: 2, minItems: 0, maxItems: 0 })),
    );
  const written = (depth: number): number => {
    const nodes = readBlock(tree(depth));
    return layOut(nodes, optionalBlocks(nodes)).written.size;
  };
  expect(written(5)).toBe(3 + 9 + 27 + 81 + 243);
  expect(written(7)).toBe(3 + 9 + 27);
});

const NOW = Date.parse("2030-05-06T07:08:09Z");
test.for([
  ["projects/tflockguard/global", true],
  [{ region: "ca-central-1" }, true],
  ["2030-05-06T07:08:09Z", true],
  ["terraform-20300506070809", true],
  [NOW / 1000, true],
  ["2012-10-17", false],
  [2147483647, false],
  [true, false],
] as const)("is %j an artefact of probing: %s", ([value, expected]) => {
  expect(isArtefact(value, NOW)).toBe(expected);
});

test("a former default is tried only if it differs by more than case or type", () => {
  expect(convertDefault("default", { shape: "string", default: "Default" })).toBeUndefined();
  expect(convertDefault(true, { shape: "string", default: "true" })).toBeUndefined();
  expect(convertDefault(false, { shape: "string", default: "true" })).toBe("false");
  expect(convertDefault("Enabled", { shape: "bool", default: true })).toBeUndefined();
  expect(convertDefault("30", { shape: "number", default: null })).toBe(30);
});
