// Inputs on which quadratic or exponential work would outlast the test's time-out, or deep recursion would crash.
import { expect, test } from "vitest";
import { audit, brief, pullRequest } from "./support/scratch.js";
import { pinnedTo, root } from "./support/terraform.js";

const calling = (source, name = "m") => `module "${name}" {\n  source = "${source}"\n}\n`;
const times = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));
const chain = (length, link) => ({
  ...Object.fromEntries(times(length, (i) => [`m${i}/main.tf`, link(`../m${i + 1}`)])),
  [`m${length}/main.tf`]: 'resource "aws_eip" "a" {\n  vpc = true\n}\n',
});

test("sixty diamonds in a row are walked once, also by an upgrade", async () => {
  const files = {
    ...pinnedTo("aws", "5.100.0"),
    "main.tf": calling("./m0"),
    ...chain(60, (next) => calling(next, "a") + calling(next, "b")),
  };
  const report = await pullRequest(files, pinnedTo("aws", "6.0.0"));
  expect(brief(report)[0]).toBe("upgrade-breaks new m60/main.tf:2");
});

test("a chain of modules may be longer than the call stack", async () => {
  const report = await audit(root({ "main.tf": calling("./m0"), ...chain(4000, calling) }));
  expect(brief(report)).toContain("lock-entry-missing new m4000/main.tf:1");
});

test("a cycle of modules is invalid, and ends", async () => {
  const report = await audit(
    root({ "main.tf": calling("./a"), "a/main.tf": calling("../b"), "b/main.tf": calling("../a") }),
  );
  expect(brief(report)).toEqual(["config-invalid new b/main.tf:2"]);
});

test.for([
  ["refer to themselves", ["l0 = local.l0"]],
  ["double at each step", [...times(28, (i) => `l${i} = "\${local.l${i + 1}}\${local.l${i + 1}}"`), 'l28 = "aaaa"']],
  ["form a long chain", times(20_000, (i) => `l${i} = local.l${i + 1}`)],
  ["nest conditions without brackets", [`l0 = ${"true ? 1 : ".repeat(50_000)}1`]],
])("locals that %s are a gap", async ([, locals]) => {
  const report = await audit(root({ "main.tf": `locals {\n${locals.join("\n")}\n}\n${calling("./${local.l0}")}` }));
  expect(report).toMatchObject({ findings: [], gaps: [{ code: "unresolved-expression" }] });
});

test.for([
  ["x.tf", `a = ${'"${'.repeat(5000)}`],
  ["x.tf", `a = ${"<<A\n${".repeat(5000)}`],
  ["x.tf", `a = ${"(".repeat(201)}1${")".repeat(201)}\n`],
  ["x.tf.json", `{"locals":{"a":${"[".repeat(5000)}${"]".repeat(5000)}}}`],
])("deep nesting in %s is refused", async ([name, text]) => {
  expect((await audit(root({ [name]: text }))).findings).toMatchObject([
    { rule: "config-invalid", message: expect.stringContaining("200 deep") },
  ]);
});

test("a number that hcl2json would take hours to print is checked without printing it", async () => {
  expect(await pullRequest(root(), { "main.tf": "locals {\n  a = 1e99999999\n}\n" })).toMatchObject({
    findings: [],
    gaps: [],
  });
});

test("thousands of findings in one file keep their lines", async () => {
  const calls = times(20_000, (i) => calling(`acme/m${i}/aws`, `m${i}`)).join("");
  const { findings } = await audit(root({ "main.tf": calls }));
  expect(findings).toHaveLength(20_000);
  expect(findings.at(-1).line).toBe(59_999);
});

test.for([
  ["heredoc", `<<EOT\n${"a line of ${var.text}\n".repeat(100_000)}EOT`],
  ["list", `[\n${'{ name = "a", port = 443 },\n'.repeat(100_000)}]`],
])("a changed %s of megabytes is valid, and a slip after it is found on its line", async ([, value]) => {
  const check = (rest) => pullRequest(root(), { "main.tf": `locals {\n  a = ${value}\n  b = ${rest}\n}\n` });
  expect(await check("1")).toMatchObject({ findings: [], gaps: [] });
  expect(brief(await check("[1 2]"))).toEqual(["config-invalid new main.tf:100004"]);
});

test.for(["[1 2]", "{ a = 1 b = 2 }", "var.", '"${1 +}"'])("the slip %s is found inside a long value", async (slip) => {
  const text = `locals {\n  a = [\n${'"an ordinary line",\n'.repeat(2000)}${slip},\n]\n}\n`;
  expect(brief(await pullRequest(root(), { "main.tf": text }))).toEqual(["config-invalid new main.tf:2003"]);
});

test.for([
  ['a = "2.0.0" # moved', []],
  ['a = "2.0.0" "', ["config-invalid new main.tf:2"]],
  ['a = "${2"', ["config-invalid new main.tf:2"]],
  ['a = "\\q"', ["config-invalid new main.tf:2"]],
  ["a = 2 2", ["config-invalid new main.tf:2"]],
  ["a = [1 2]", ["config-invalid new main.tf:2"]],
])("an edit of one plain value to %s is judged rightly", async ([line, expected]) => {
  const file = (text) => ({ "main.tf": `locals {\n  ${text}\n}\n` });
  expect(brief(await pullRequest(root(file('a = "1.0.0"')), file(line)))).toEqual(expected);
});

test("a million lookups of a repeated call's output end", async () => {
  const lookups = "[for a in range(1000) : [for b in range(1000) : module.m[0].o]]";
  const files = {
    ...pinnedTo("aws", "5.100.0"),
    "main.tf": `module "m" {\n  source = "./m"\n  count  = 1000\n}\nresource "aws_eip" "a" {\n  count = length(${lookups})\n  vpc   = true\n}\n`,
    "m/main.tf": 'output "o" {\n  value = 1\n}\n',
  };
  expect(brief(await pullRequest(files, pinnedTo("aws", "6.0.0")))[0]).toBe("upgrade-breaks new main.tf:7");
});
