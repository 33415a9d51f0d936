// The validators here word their errors as the plugin SDKs do.
import { expect, test } from "vitest";
import { learnAccepted } from "../../src/providers/probe/accepted.js";
import { PrintedLists } from "../../src/providers/probe/printed-lists.js";
import type { Node } from "../../src/providers/probe/schema.js";

const text = (name: string): Node => ({ name, type: "string", field: { shape: "string" } });
const objection = (path: string, text: string) => ({ path, summary: text, text });
const oneOf = (name: string, values: string[], value: string | null, { quoted = false, fold = false } = {}) => {
  const same = (other: string) => (fold ? other.toLowerCase() === value?.toLowerCase() : other === value);
  const list = values.map((item) => (quoted ? JSON.stringify(item) : item)).join(" ");
  return value === null || values.some(same) ? [] : [`expected ${name} to be one of [${list}], got ${value}`];
};

async function learn(nodes: Node[], validate: (config) => ReturnType<typeof objection>[]) {
  const planner = { objection: "", plan: async () => undefined, validate: async (config) => validate(config) };
  await learnAccepted(planner, nodes, new PrintedLists());
}

async function acceptedBy(validate: (value: string) => string[]) {
  const node = text("sku");
  await learn([node], ({ sku }) => validate(sku).map((message) => objection("sku", message)));
  return node.field.accepts;
}

test.for([
  ["Basic", "Standard"],
  ["Asia Pacific", "Europe", "United States"],
  ["Read", "Read Write", "Write"],
  ["", " ", ",", "a, got b"],
  ["1.0", "1.2"],
])("the list %j is read, quoted or not", async (values) => {
  for (const quoted of [false, true]) {
    expect(await acceptedBy((value) => oneOf("sku", values, value, { quoted }))).toEqual({ values });
  }
});

test("case, and an empty string that passes unlisted", async () => {
  const values = ["Tcp", "Udp"];
  expect(await acceptedBy((value) => oneOf("sku", values, value, { fold: true }))).toEqual({
    values,
    ignoresCase: true,
  });
  const orEmpty = (value: string) =>
    value === "" || values.includes(value)
      ? []
      : [`expected "sku" to be an empty string`, ...oneOf("sku", values, value)];
  expect(await acceptedBy(orEmpty)).toEqual({ values: ["", ...values] });
});

test("the framework's wording", async () => {
  const framework = (value: string) =>
    value === "RSA"
      ? []
      : [`Invalid Attribute Value Match: Attribute sku value must be one of: ["RSA"], got: "${value}"`];
  expect(await acceptedBy(framework)).toEqual({ values: ["RSA"] });
});

const anyOf = (...branches: string[][]) => (branches.some(({ length }) => length === 0) ? [] : branches.flat());
test.for<[string, (value: string) => string[]]>([
  ["one of two lists", (value) => anyOf(oneOf("sku", ["A"], value), oneOf("sku", ["B"], value))],
  ["a list or an id", (value) => anyOf(oneOf("sku", ["A"], value), value.startsWith("/") ? [] : ["not an id"])],
  ["a list that lets ARNs by in silence", (value) => (value.startsWith("arn:") ? [] : oneOf("sku", ["A"], value))],
  ["a list that is not what it takes", (value) => (value === "A" ? [] : oneOf("sku", ["A,", "or", "B"], "?" + value))],
  [
    "quotes inside the values",
    (value) => (value === "A" ? [] : [`expected sku to be one of ["\\"A\\""], got ${value}`]),
  ],
])("%s gives no list", async ([, validate]) => {
  expect(await acceptedBy(validate)).toBeUndefined();
});

test("arguments that exclude or need one another are asked about apart", async () => {
  const nodes = [text("a"), text("b"), text("c"), { name: "size", type: "number", field: { shape: "number" } } as Node];
  await learn(nodes, (config) =>
    ["a", "b", "c"].flatMap((name) => {
      const rival = { a: "b", b: "a" }[name];
      if (config[name] === null) return [];
      if (rival && config[rival] !== null) return [objection(name, `"${name}": conflicts with ${rival}`)];
      if (!rival && config.size === null) return [objection(name, '"c": all of `c,size` must be specified')];
      return oneOf(name, [name], config[name]).map((message) => objection(name, message));
    }),
  );
  expect(nodes.map(({ field }) => field.accepts?.values)).toEqual([["a"], ["b"], ["c"], undefined]);
});

test("inside a set, errors that look alike give the more lenient answer", async () => {
  const block = (name: string, children: Node[]): Node => ({
    name,
    children,
    field: { shape: "set", syntax: "block" },
  });
  const [strict, lenient] = [text("mode"), text("mode")];
  await learn([block("rule", [block("in", [strict]), block("out", [lenient])])], ({ rule: [rule] }) =>
    [...oneOf("mode", ["On"], rule.in[0].mode), ...oneOf("mode", ["On"], rule.out[0].mode, { fold: true })].map(
      (message) => objection("rule", message),
    ),
  );
  for (const { field } of [strict, lenient]) expect(field.accepts).toEqual({ values: ["On"], ignoresCase: true });
});
