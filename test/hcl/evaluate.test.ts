import { beforeAll, describe, expect, test } from "vitest";
import { defaultScope } from "../../scripts/console/scope.js";
import { loadLibraries, renderTemplate, valueOf, withNames } from "../../src/hcl/evaluator/evaluate.js";
import { allBuiltins } from "../../src/hcl/evaluator/functions/index.js";
import { libraries } from "../../src/hcl/evaluator/libraries.js";
import { convert, parseType } from "../../src/hcl/evaluator/types.js";
import { attributeNames, referencesIn } from "../../src/hcl/references.js";
import { locationOf, Source } from "../../src/hcl/source.js";
import { entriesOf, keyOf, known, renderValue, unknown, unknownIn } from "../../src/hcl/value.js";
import { DECLARATIONS, EXAMPLES } from "./examples.js";
import { HOSTILE } from "./hostile.js";
import { attribute, parse, valueIn } from "./support.js";

function shown(value) {
  if (value.is === "mismatch") return `${value.path.join(".")}: ${value.reason}`;
  if (value.is !== "unknown") return renderValue(value, 1000);
  return value.fails ? "error" : value.mayBeNull ? "unknown or null" : "unknown";
}

test("functions that need a library are unknown until it is loaded", async () => {
  // Another test file in this worker may have loaded them.
  Object.assign(libraries, { yaml: undefined, regex: undefined });
  const values = () => ['yamldecode("a")', 'regex("a", "a")'].map((text) => shown(valueIn(text)));
  expect(values()).toEqual(["unknown", "unknown"]);
  await loadLibraries("x = yamldecode(y)");
  expect(values()).toEqual(['"a"', "unknown"]);
  await loadLibraries();
  expect(values()).toEqual(['"a"', '"a"']);
});

describe("values", () => {
  beforeAll(() => loadLibraries());

  test.for(EXAMPLES)("%s", ([text, value]) => expect(shown(valueIn(text, DECLARATIONS))).toBe(value));

  test("every function has an example", () => {
    const names = [...allBuiltins().keys()];
    expect(names.filter((name) => !EXAMPLES.some(([text]) => text.includes(`${name}(`)))).toEqual([]);
  });

  test.for(Object.entries(HOSTILE))("%s is capped", ([, [text, locals]]) => {
    expect(unknownIn(valueIn(text, locals))?.capped).toBe(true);
  });

  test("a value that is too large is no cap where its use would be unknown anyway", () => {
    const [[text, locals]] = Object.values(HOSTILE);
    const scope = { ...defaultScope(parse(locals ?? "")), budget: { steps: 10_000_000 } };
    const value = valueOf(attribute(`yamlencode(${text})`), scope);
    expect([value.is, value.capped]).toEqual(["unknown", undefined]);
    expect(shown(valueOf(attribute('try(yamlencode({}.a), "b")'), scope))).toBe('"b"');
  });
});

test.for([
  ["[false && u.a, u.a && false, true || u.a, true && u.a]", "[false, false, true, (unknown)]"],
  ['u.a ? "x" : "x"', '"x"'],
  ['u.a ? "x" : "y"', "unknown"],
  ['u.a ? null : "x"', "unknown or null"],
  ['true ? (u.a ? "x" : u.b ? null : "y") : "z"', "unknown or null"],
  ['(u.a ? { k = null } : { k = "x" }).k', "unknown or null"],
  ['upper(u.a ? null : "x")', "unknown"],
  ['coalesce(u.a ? null : "x", "y")', "unknown"],
  ["try(u.a, null)", "unknown or null"],
  ['try(u.a, "x")', "unknown"],
  ['lookup(u.a, "k", null)', "unknown or null"],
  ['{ a = null, b = "x" }[u.a]', "unknown or null"],
  ["one(u.a)", "unknown or null"],
  ["length(concat([u.a], [for v in [u.b, 1] : v]))", "3"],
  ["keys(merge({ a = u.a }, { b = 1 }))", '["a", "b"]'],
  ['[contains([u.a, "x"], "x"), contains([u.a], "x"), [u.a, 1] == [u.a, 2]]', "[true, (unknown), false]"],
  ['length(toset([u.a, "x"]))', "unknown"],
  ["length(flatten([u.a]))", "unknown"],
  ["[for v in [1] : v if u.a]", "unknown"],
  ["try(length([u.a]), 0)", "unknown"],
  ["can(u.a)", "unknown"],
  ['templatestring("$${a}-", { a = 1, b = u.a })', '"1-"'],
  ['coalesce(tomap({}), { a = toset(["a"]), b = u.a })', "unknown"],
  ["u.a ? {}.b : 1", "unknown"],
  // The branch that is not taken could make these a string, a list or a set.
  ["[false ? u.a : 0, length(false ? u.a : []), false ? u.a : {}]", "[0, 0, {}]"],
  ["(false ? u.a : 0) == 0", "unknown"],
  ["jsonencode(false ? u.a : 0)", "unknown"],
  ["(false ? length(u.a) : 0) == 0", "true"],
  ["(false ? u.a : []) == []", "unknown"],
  ['false ? u.a : ["b", "a"]', "unknown"],
  ['false ? [for v in u.a : v] : ["b", "a"]', '["b", "a"]'],
  ['"%{ if true }a"', "unknown"],
  ['"${1 2}"', "unknown"],
])("with unknown parts, %s", ([text, value]) => expect(shown(valueIn(text))).toBe(value));

test.for([
  "local.a",
  'true ? local.a : "x"',
  "{ k = [local.a] }.k[0]",
  'lookup(merge({}, { k = local.a }), "k", 0)',
  "try({}.k, coalesce(null, local.a))",
  "tostring(local.a)",
  "false ? 1 : local.none",
  "upper(local.unknown)",
])("%s remembers where its value came from", (text) => {
  const value = valueIn(text, "locals {\n  a = 1\n  none = null\n  unknown = u.a\n}");
  const line = { known: 2, null: 3, unknown: 4 }[value.is];
  expect(locationOf(value.at ?? value.because).line).toBe(line);
});

describe("a scope", () => {
  test.for([
    ['a.b["c"][0][d.e].f', ["a.b.c.0", "d.e"]],
    ["a.a ? b.b : c.c + d.d", ["a.a", "b.b", "c.c", "d.d"]],
    ["false && a.a", ["a.a"]],
    ["{ for k, v in a.a : b.b => v[c.c] if d.d }", ["a.a", "d.d", "b.b", "c.c"]],
    ['true ? "x" : a.a', []],
    ["false ? a.a : null", []],
    ["false ? length(a.a) : 0", []],
    ["false ? a.a : 0", ["a.a"]],
    ["try(1, a.a)", []],
  ])("is asked for what %s needs", ([text, expected]) => {
    const asked = [];
    valueOf(attribute(text), { lookUp: (root, names) => void asked.push([root, ...names].join(".")) });
    expect(asked).toEqual(expected);
  });

  const scope = {
    lookUp: (root) => (root === "m" ? { value: valueIn("{ c = 1 }"), used: 2 } : undefined),
    call: (name, args) => (name === "upper" ? known(args.length) : undefined),
  };

  test("takes some names, overrides functions, and can be extended", () => {
    const wider = withNames(scope, new Map([["each", valueIn('{ key = "K" }')]]));
    expect(shown(valueOf(attribute("[m.a.b.c, upper(1, 2), lower(each.key)]"), wider))).toBe('[1, 2, "k"]');
  });

  test("lends a template file its functions only", () => {
    const render = (text) => shown(renderTemplate(new Source("a.tftpl", text), new Map([["n", known(2)]]), scope));
    expect(render('%{ for i in range(n) ~}\n"\\n${i}${upper()}"\n%{ endfor ~}\n')).toBe(
      JSON.stringify('"\\n00"\n"\\n10"\n'),
    );
    expect(renderTemplate(new Source("a.tftpl", "${n}".repeat(1e6)), new Map()).capped).toBe(true);
    expect(["${m.a.b.c}", "%{ nonsense }", "${n"].map(render)).toEqual(["unknown", "unknown", "unknown"]);
  });

  test("with a budget bounds many evaluations together", () => {
    const poor = { ...scope, budget: { steps: 250 } };
    const values = [1, 2, 3, 4].map(() => valueOf(attribute("length(range(100))"), poor));
    expect(values.map((value) => value.data ?? value.capped)).toEqual([100, 100, true, true]);
  });
});

test("JSON strings are templates, except in defaults and variables files", () => {
  const file = parse(
    JSON.stringify({
      variable: { v: { type: 'object({ a = string, b = optional(string, "x") })', default: { a: "${1}" } } },
      locals: { l: { "${var.v.b}": ["${var.v.a}", "${1}", "%{ if true }y%{ endif }"] } },
    }),
    "main.tf.json",
  );
  expect(shown(valueOf(attribute("local.l"), defaultScope(file)))).toBe('{ x = ["$${1}", 1, "y"] }');
  expect(valueOf(parse('{"a": "${1}"}', "a.tfvars.json").attributes[0]).data).toBe("${1}");
});

test.for([
  ['"string"', "1", '"1"'],
  ['"list"', '[1, "a"]', '["1", "a"]'],
  ['"map"', "[]", ": a map is required"],
  ["any", '[1, "a"]', '[1, "a"]'],
  ["set(number)", '["10", 9, 10]', "[9, 10]"],
  ["tuple([string, bool])", '[1, "true"]', '["1", true]'],
  ["object({ a = optional(object({ b = optional(number, 1) }), {}) })", "{ c = 1 }", "{ a = { b = 1 } }"],
  ["object({ a = optional(object({ b = optional(number, 1) })) })", "{}", "{ a = null }"],
  ["map(object({ a = number }))", "{ k = { a = u.a }, l = u.b }", "{ k = { a = (unknown) }, l = (unknown) }"],
  ["list(object({ a = number }))", '[{ a = 1 }, { a = "x" }]', "1.a: a number is required"],
  ["object({ a = string })", "{}", ': the attribute "a" is required'],
  ["list(any)", '["a", []]', ": all elements must have the same type"],
  ["number", '"1e400"', "unknown"],
  ["string", 'u.a ? null : "x"', "unknown or null"],
])("%s takes %s", ([type, text, value]) => {
  expect(shown(convert(valueIn(text), parseType(attribute(type))))).toBe(value);
});

test.for(["text", "list(string, number)", "optional(string)", "object(string)", "constructor", "1"])(
  "%s is no type",
  (text) => expect(parseType(attribute(text))).toBeUndefined(),
);

test("keys tell values apart by what an expression could see", () => {
  const texts = ["1", '"1"', "[1]", "tolist([1])", "toset([1])", "null", "tostring(null)", "u.a", "try(u.a, null)"];
  expect(new Set(texts.map((text) => keyOf(valueIn(text)))).size).toBe(texts.length);
  expect(keyOf(valueIn("{ a = 1, b = u.a }"))).toBe(keyOf(valueIn("{\nb = u.b\na = 1.0 }")));
});

test("entries have the keys of for_each, and a rendering is short and stays text", () => {
  const keys = (text) => entriesOf(valueIn(text)).map(([key]) => key.data);
  expect(['["a"]', 'toset(["a"])', "{ b = u.a }"].map(keys)).toEqual([[0], ["a"], ["b"]]);
  expect(entriesOf(unknown(attribute("1")))).toBeUndefined();
  expect(renderValue(valueIn("range(1000)"), 12)).toBe("[0, 1, 2, 3…");
  expect(renderValue(valueIn('{ "a b" = "\\n$${x}" }'))).toBe('{ "a b" = "\\n$${x}" }');
});

test.for([
  ["[for a, b in a.x : b.y if a.z == c.w]", ["a.x", "c.w"]],
  ['"%{ for a in b.x }${a.y}%{ endfor }${a.z}"', ["a.z", "b.x"]],
  ["(a.b[*].c)[0].d", ["a.b.c"]],
  ["a.b.*.c[0].d", ["a.b.c"]],
  ["a.b[*].c[0].d", ["a.b.c.d"]],
  ["-a.b + !c.d", ["a.b", "c.d"]],
])("the references in %s", ([text, expected]) => {
  const found = referencesIn(attribute(text)).map(({ root, steps }) => [root, ...attributeNames(steps)].join("."));
  expect(found.sort()).toEqual(expected);
});
