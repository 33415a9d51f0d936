import { parse } from "@cdktf/hcl2json";
import fc from "fast-check";
import { expect, test } from "vitest";
import { valueOf } from "../../src/hcl/evaluator/evaluate.js";
import { descendants, expressionOf } from "../../src/hcl/expression.js";
import { parseFile } from "../../src/hcl/parse.js";
import { allAttributes, referencesIn } from "../../src/hcl/references.js";
import { locationOf, Source } from "../../src/hcl/source.js";
import { ConfigFile } from "../../src/terraform/config-file.js";
import { readLock } from "../../src/terraform/lock.js";
import { buildModule } from "../../src/terraform/module.js";
import { emptyTrail } from "../../src/terraform/problem.js";
import { lock, settings } from "../support/terraform.js";
import { body, mutationsOf, RUNS, toHcl } from "./generators.js";

const plain = ({ data = null }) =>
  data instanceof Map
    ? Object.fromEntries([...data].map(([key, item]) => [key, plain(item)]))
    : Array.isArray(data)
      ? data.map(plain)
      : data;

/** Our reading in hcl2json's shape. What we do not evaluate, it must merely have too. */
function asJson({ attributes, blocks }) {
  const json = {};
  for (const attribute of attributes) {
    const isConstant = descendants(expressionOf(attribute)).every(({ kind }) =>
      ["literal", "tuple", "object"].includes(kind),
    );
    json[attribute.name] = isConstant ? plain(valueOf(attribute)) : expect.anything();
  }
  for (const block of blocks) ((json[block.type] ??= {})[block.labels[0]] ??= []).push(asJson(block));
  return json;
}

test("the reader agrees with hcl2json on generated HCL", async () => {
  await fc.assert(
    fc.asyncProperty(body, async (generated) => {
      const text = toHcl(generated);
      const file = parseFile(new Source("main.tf", text));
      expect([file.fault, file.legacyAt]).toEqual([undefined, undefined]);
      expect(await parse("main.tf", text)).toEqual(asJson(file));
      for (const [index, [, { hcl, value }]] of generated.attributes.entries()) {
        const attribute = file.attributes[index];
        expect(text.slice(attribute.valueStart, attribute.end)).toBe(hcl);
        if (value !== undefined) expect(plain(valueOf(attribute))).toEqual(value);
        expect(referencesIn(attribute).length).toBe(hcl.match(/var\./g)?.length ?? 0);
      }
    }),
    RUNS,
  );
});

test("what the reader calls broken or 0.11-only, hcl2json rejects", async () => {
  await fc.assert(
    fc.asyncProperty(mutationsOf(body.map(toHcl)), async (text) => {
      const { fault, legacyAt } = parseFile(new Source("main.tf", text));
      fc.pre((fault !== undefined && !fault.certain && !fault.isConflict) || (!fault && legacyAt !== undefined));
      // hcl2json can deadlock on deep nesting.
      fc.pre(!/[[({]{100}|(\$\{){100}/.test(text));
      await expect(parse("main.tf", text)).rejects.toThrow("parse config");
    }),
    RUNS,
  );
});

const json =
  '{"terraform":{"required_providers":{"a":{"source":"x/a","version":"${1}"}}},"resource":{"a_b":{"c":[{"d":"${var.e}"}]}}}';

test.for([
  ["main.tf", fc.oneof(body.map(toHcl), fc.constant(settings()))],
  ["main.tf.json", fc.constant(json)],
  [".terraform.lock.hcl", fc.constant(lock({ aws: "5.0.0", random: "3.6.2" }))],
])("a mutated %s is read to an end, and every fault is on a line of it", ([name, texts]) => {
  fc.assert(
    fc.property(mutationsOf(texts), (text) => {
      const file = new ConfigFile(new Source(name, text), name);
      const { problems } = name.endsWith(".hcl")
        ? readLock(name, file)
        : buildModule(".", [file], "terraform", emptyTrail()).trail;
      const places = [
        ...problems.map(({ at }) => at),
        ...allAttributes(file.body).flatMap(referencesIn),
        file.fault ?? { source: file.source, start: 0 },
      ];
      const lines = text.replace(/\n$/, "").split("\n").length;
      for (const place of places) expect(locationOf(place).line).toBeLessThanOrEqual(lines);
    }),
    { ...RUNS, numRuns: 1500 },
  );
});

test("skimming gives the outline, faults and signs that reading everything gives", () => {
  const line = fc.constantFrom(
    ...[
      "a = b.c",
      'a = "x${b.c}y"',
      'a = "$${b}"',
      'a = "%{x}"',
      "a = [1, b]",
      "a = 1 # {",
      "a = b ? 1 : 2",
      "a = 0x1",
      "a = b,",
      'a = "\\"',
      "",
    ],
    ...[
      "provider = a.b",
      'version = "1"',
      "sources = 1",
      "b {\nsource = 1\n}",
      'a = "${b("}")}"',
      "a = [\nb\n]",
      "// }",
      "a = {\nprovider = b\n}",
      "b {\na = 1\n} c = 1",
      "provider = {\n}",
    ],
  );
  const block = fc.tuple(
    fc.constantFrom('resource "a" "b"', 'variable "a"', 'module "a"', "terraform"),
    fc.array(line, { maxLength: 6 }),
  );
  const texts = fc
    .array(block, { minLength: 1 })
    .map((blocks) => blocks.map(([head, lines]) => `${head} {\n${lines.join("\n")}\n}\n`).join(""));
  const places = ({ start, end, attributes }, wanted = () => true) => [
    start,
    end,
    attributes.filter(wanted).map((each) => each.start),
  ];
  fc.assert(
    fc.property(fc.oneof(texts, mutationsOf(texts)), (text) => {
      const { outline, fault, legacyAt, body } = new ConfigFile(new Source("main.tf", text), "main.tf");
      expect([fault, legacyAt]).toEqual([body.fault, body.legacyAt]);
      const expected = body.blocks
        .filter(({ type }) => type !== "variable")
        .map((each) =>
          places(each, ({ name }) => each.type === "terraform" || ["provider", "source", "version"].includes(name)),
        );
      expect(outline.map((each) => places(each))).toEqual(expected);
    }),
    { ...RUNS, numRuns: 2000 },
  );
});
