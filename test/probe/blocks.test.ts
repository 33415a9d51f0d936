// Real blocks: how they are encoded, and which errors count as new.
import { describe, expect, test } from "vitest";
import { withRun } from "../../src/net/run.js";
import { UNKNOWN_VALUE } from "../../src/providers/facts/types.js";
import { complaintsOf, newRejections } from "../../src/providers/probe/complaints.js";
import { encodeGiven } from "../../src/providers/probe/given.js";
import { probeLive } from "../../src/providers/probe/live.js";
import { objectionsIn } from "../../src/providers/probe/protocol.js";
import { UNKNOWN } from "../../src/providers/probe/samples.js";
import type { Node } from "../../src/providers/probe/schema.js";
import { realBuild } from "./binaries.js";
import { serveProvider } from "./registry.js";

const attribute = (name, type, flags = {}): Node => ({
  name,
  type,
  field: { shape: typeof type === "string" ? type : type[0], ...flags },
});
const nested = (name, children, flags = {}): Node => ({
  name,
  children,
  field: { shape: "set", syntax: "block", ...flags },
});
const body = (values = {}, blocks = {}) => ({ arguments: values, blocks });
const encoded = (node: Node, given, isProvider = false) => encodeGiven([node], given, isProvider).config[node.name];

describe("encoding", () => {
  test.for([
    ["string", 5, "5"],
    ["string", true, "true"],
    ["string", 1e21, UNKNOWN],
    ["string", ["a"], UNKNOWN],
    ["number", "1.5", 1.5],
    ["number", "", UNKNOWN],
    ["number", "0x10", UNKNOWN],
    ["bool", "false", false],
    ["bool", 1, UNKNOWN],
    [
      ["set", "string"],
      [1, "1", UNKNOWN_VALUE, UNKNOWN_VALUE],
      ["1", UNKNOWN, UNKNOWN],
    ],
    [["list", "number"], "1", UNKNOWN],
    [["map", "string"], { a: 1, b: null }, { a: "1", b: null }],
    [["list", ["object", { a: "bool" }]], [{ a: "true", b: 1 }], [{ a: true }]],
    ["dynamic", { a: [1] }, [Buffer.from('["object",{"a":["tuple",["number"]]}]'), { a: [1] }]],
  ])("as %j, %o is %o", ([type, value, expected]) => {
    expect(encoded(attribute("x", type), body({ x: value }))).toEqual(expected);
  });

  test("what a comparison of schemas reports is left out, or unknown", () => {
    const rule = nested("rule", [attribute("port", "number")], { maxItems: 2 });
    expect(encodeGiven([attribute("constructor", "string")], body({ gone: 1 }), false).config).toEqual({
      constructor: null,
    });
    expect(encoded(attribute("x", "string", { required: true }), body())).toBe(UNKNOWN);
    expect(encoded(attribute("x", "string", { readOnly: true }), body({ x: "a" }))).toBeNull();
    expect(encoded(attribute("x", "string"), body({}, { x: [body()] }))).toBe(UNKNOWN);
    expect(encoded(rule, body())).toEqual([]);
    expect(encoded(rule, body({}, { rule: [body({ port: 1, gone: 1 }), body({ port: "1" })] }))).toEqual([{ port: 1 }]);
    expect(encoded(rule, body({}, { rule: [body(), body(), body()] }))).toBe(UNKNOWN);
    expect(encoded(rule, body({}, { rule: UNKNOWN_VALUE }))).toBe(UNKNOWN);
    expect(encoded(rule, body({ rule: [] }))).toBe(UNKNOWN);
  });

  test("a provider is told of no credentials, nor where they lie", () => {
    for (const name of ["credentials", "config_path", "secret_key"]) {
      expect(encoded(attribute(name, "string"), body({ [name]: "/a" }), true)).toBe(UNKNOWN);
    }
    expect(encoded(attribute("region", "string"), body({ region: "a" }), true)).toBe("a");
  });
});

describe("what is new", () => {
  const texts = ["name", "content", "source_file"].map((name) => attribute(name, "string"));
  const nodes = [...texts, nested("rule", [attribute("mode", "string"), attribute("port", "number")])];
  const given = body({ name: UNKNOWN_VALUE, content: "a" }, { rule: [body({ mode: "x", port: 1 })] });
  const compare = (before: string[][], after: string[][], isProvider = false) => {
    const read = (errors: string[][]) => {
      const objections = errors.map(([path, text]) => ({ path, text, summary: text }));
      return complaintsOf(objections, nodes, encodeGiven(nodes, given, isProvider), isProvider);
    };
    return newRejections(read(before), read(after)).map(({ paths }) => paths.join());
  };

  test.for([
    ["rule", "expected rule.0.mode to be one of [content port], got x", "rule.mode"],
    ["rule", 'expected mode to be one of ["a"], got x', "rule.mode"],
    ["rule", 'Attribute rule[Value({"mode":"x","port":1})].port value must be at least 2, got: 1', "rule.port"],
    ["content", "the name of this content is too short", "content"],
    ["", "one of `content,source_file` must be specified", "content,source_file"],
    ["", "something is wrong", ""],
  ])("at %j, %j blames %j", ([path, text, paths]) => {
    expect(compare([], [[path, text]])).toEqual([paths]);
  });

  test("one rule about two arguments is one rejection", () => {
    const errors = [
      ["content", '"content": conflicts with source_file'],
      ["source_file", '"source_file": conflicts with content'],
    ];
    expect(compare([], errors)).toEqual(["content,source_file"]);
    expect(compare([["source_file", "other words"]], errors)).toEqual([]);
  });

  test("an old error hides a new one at the same place, around it, or wherever if it gave none", () => {
    const error = ["rule", "expected rule.0.mode to be short"];
    expect(compare([["content", "bad"]], [error])).toEqual(["rule.mode"]);
    expect(compare([["rule", "bad"]], [error])).toEqual([]);
    expect(compare([["", "bad content"]], [error])).toEqual([]);
  });

  test("nothing rests on an unknown value, a missing file, or what a provider may find in its environment", () => {
    expect(compare([], [["name", '"name": all of `name,source_file` must be specified']])).toEqual([]);
    expect(compare([], [["rule", "Value Conversion Error: Received unknown value"]])).toEqual([]);
    expect(compare([], [["content", "stat a: no such file or directory"]])).toEqual([]);
    const missing = [["content", '"content": all of `content,source_file` must be specified']];
    expect([compare([], missing), compare([], missing, true)]).toEqual([["content,source_file"], []]);
  });

  test("warnings are none, and the end of a long path is not believed", () => {
    const attribute = { steps: ["a", "", "b", "", "c", "", "sibling"].map((attribute) => ({ attribute })) };
    const diagnostics = [1, 2].map((severity) => ({ severity, summary: "s", detail: "", attribute }));
    expect(objectionsIn(diagnostics)).toEqual([{ path: "a.b.c", summary: "s", text: "s" }]);
  });
});

test("real builds: only what the new one alone rejects", async (context) => {
  const builds = Object.fromEntries(["3.1.0", "4.0.4"].map((version) => [version, realBuild(context, "tls", version)]));
  const registry = await serveProvider("acme/tls", builds);
  const [from, to] = Object.keys(builds).map((version) => ({ version, hashes: [] }));
  const blocks = [
    { key: "resource.tls_private_key", after: body({ algorithm: "rsa", rsa_bits: "2048" }) },
    { key: "resource.tls_private_key", after: body({ algorithm: UNKNOWN_VALUE, count: 2 }) },
    { key: "resource.tls_cert_request", after: body({ key_algorithm: "RSA" }, { subject: UNKNOWN_VALUE }) },
    { key: "data.tls_certificate", after: body({ url: "ftp://example.com" }) },
    { key: "provider", after: body({}, { proxy: [body({ url: "ftp://example.com" })] }) },
  ];
  const request = { address: "registry.terraform.io/acme/tls", from, to, types: [], blocks: () => blocks };
  const { rejections } = await withRun({}, (run) => probeLive(request, run), registry.env);
  expect(rejections.map((found) => found.map(({ paths }) => paths[0]))).toEqual([
    ["algorithm"],
    [],
    [],
    ["url"],
    ["proxy.url"],
  ]);
});
