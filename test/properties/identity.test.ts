import fc from "fast-check";
import { expect, test } from "vitest";
import { audit } from "../support/scratch.js";
import { lock, settings, under } from "../support/terraform.js";
import { RUNS } from "./generators.js";

const BLOCKS = [
  settings({ aws: ">= 4.0", random: "~> 3.6", tls: "~> 4.0" }),
  'provider "aws" {\n  version = ">= 4.1"\n}\n',
  'resource "null_resource" "a" {\n}\n',
  'module "net" {\n  source = "acme/net/aws"\n}\n',
];
const LOCK = lock({ aws: "5.0.0", random: "2.0.0", null: "3.0.0" });

const style = fc.record({
  newline: fc.constantFrom("\n", "\r\n"),
  indent: fc.constantFrom("", "\t", "    "),
  between: fc.constantFrom("", "\n", "# é } note\n", "/* a\nb */\n"),
  mark: fc.constantFrom("", "\ufeff"),
  finalNewline: fc.boolean(),
});

function restyle(text, { newline, indent, between, mark, finalNewline }) {
  const styled = text.replaceAll("  ", indent || " ").replaceAll("\n", `\n${between}`);
  return mark + (finalNewline ? styled : styled.trimEnd()).replaceAll("\n", newline);
}

const DIRECTORY = "équipe réseau";
const auditOf = (files) => audit(under(DIRECTORY, files));

test("layout, comments, line ends and file names never change a finding's identity", async () => {
  const identities = ({ findings }) =>
    findings.map(({ rule, severity, fingerprint }) => `${rule} ${severity} ${fingerprint}`).sort();
  const expected = identities(await auditOf({ "main.tf": BLOCKS.join(""), ".terraform.lock.hcl": LOCK }));
  expect(expected).toHaveLength(6);
  const placement = fc.array(fc.constantFrom("a.tf", "main.tf", "z z.tf"), { minLength: 4, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(style, placement, fc.shuffledSubarray(BLOCKS, { minLength: 4 }), async (chosen, names, blocks) => {
      const files = { ".terraform.lock.hcl": LOCK };
      blocks.forEach((block, index) => (files[names[index]] = (files[names[index]] ?? "") + block));
      const styled = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, restyle(text, chosen)]));
      expect(identities(await auditOf(styled))).toEqual(expected);
    }),
    { ...RUNS, numRuns: 60 },
  );
});

test("the way a file is saved moves no finding to another line", async () => {
  const files = { "main.tf": BLOCKS.join(""), ".terraform.lock.hcl": LOCK };
  const { findings } = await auditOf(files);
  await fc.assert(
    fc.asyncProperty(style, async (chosen) => {
      const styled = Object.entries(files).map(([name, text]) => [name, restyle(text, { ...chosen, between: "" })]);
      expect((await auditOf(Object.fromEntries(styled))).findings).toEqual(findings);
    }),
    { ...RUNS, numRuns: 30 },
  );
});

test("fingerprints stay as code scanning has stored them", async () => {
  const { findings } = await audit({ "live/main.tf": settings({ aws: ">= 4.0" }) });
  expect(findings.map(({ rule, fingerprint }) => `${rule} ${fingerprint}`)).toMatchInlineSnapshot(`
    [
      "lock-missing 8cf77be2dfbb38d131f904c9714a49bf",
      "constraint-loose 0a196e3b9bbf49a0aab86149b1791dee",
    ]
  `);
});
