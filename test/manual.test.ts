// Keeps the manual true. After a change to a rule or to the policy schema, `npx vitest run test/manual -u` rewrites
// the two generated files.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";
import { structuredPatch } from "diff";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packageFile } from "../src/common/package.js";
import { review } from "../src/index.js";
import { parsePolicy } from "../src/policy/parse.js";
import { policyJsonSchema } from "../src/policy/schema.js";
import { catalog } from "../src/rules/catalog.js";
import { serveModules } from "./support/module-registry.js";
import { repository, scratch } from "./support/scratch.js";

const read = (file) => readFileSync(packageFile(file), "utf8");
const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "SECURITY.md",
  ...readdirSync(packageFile("docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const NOW = new Date("2026-01-31T00:00Z");

async function serveRegistry({ published, changelog, issue }) {
  const versions = ["3.6.2", ...[...changelog.matchAll(/^## (.*)/gm)].map(([, version]) => version)];
  const details = {
    published_at: new Date(NOW.getTime() - published * 86_400_000),
    source: "https://github.com/acme/random",
  };
  await serveModules(
    {},
    {
      "/hashicorp/random/versions": { versions: versions.map((version) => ({ version })) },
      ...Object.fromEntries(versions.map((version) => [`/hashicorp/random/${version}`, details])),
      "/acme/random/HEAD/CHANGELOG.md": changelog,
      "/repos/acme/random/issues": issue ? [{ number: 12, title: issue, created_at: NOW }] : [],
    },
  );
}

async function findingOf(id, example, edit = {}) {
  const { files, change, plan, changelog, module } = example;
  if (module) await serveModules({ "acme/network/aws": module });
  if (changelog) await serveRegistry(example);
  const { findings } = await review({
    ...(change
      ? { path: repository(files, { ...change, ...edit }), base: "HEAD~" }
      : { path: scratch({ ...files, ...edit }) }),
    ...{ roots: ["."], offline: !changelog && !module, probe: ["none"], now: NOW },
    plans: plan && { ".": path.join(scratch({ "plan.json": plan }), "plan.json") },
  });
  return findings.find(({ rule }) => rule === id);
}

function showFiles({ files, change = {}, plan, module = {} }) {
  const fence = (language, name, text) => `\`\`\`${language}\n# ${name}\n${text}\`\`\`\n`;
  const shown = Object.entries(files).map(([name, text]) => {
    if (!(name in change)) return fence(/\.(tf|hcl)$/.test(name) ? "hcl" : "text", name, text);
    const [{ lines }] = structuredPatch(name, name, text, change[name] ?? "", "", "", { context: 9 }).hunks;
    return fence("diff", name, `${lines.join("\n")}\n`);
  });
  const releases = Object.entries(module).map(([version, files]) =>
    fence("hcl", `The module at ${version}`, files["main.tf"]),
  );
  return [...shown, ...releases, ...(plan ? [fence("text", "The plan", plan)] : [])].join("\n");
}

test("each rule fires on its example and not on a near miss, as docs/rules.md shows", async () => {
  const examples = parse(read("fixtures/rules.yml"));
  const sections = [];
  for (const [id, { summary, why, fix }] of Object.entries(catalog)) {
    const example = examples[id];
    const finding = await findingOf(id, example);
    expect(finding, id).toBeDefined();
    expect(await findingOf(id, example, example.nearMiss), `the near miss of ${id}`).toBeUndefined();
    const given = example.given ? `In this made-up example, ${example.given}.\n\n` : "";
    const report = `> ${finding.severity} at \`${finding.file}:${finding.line}\`: ${finding.message}`;
    sections.push(
      `## ${id}\n\n${summary}\n\n${given}${showFiles(example)}\n${report}\n\n**Why.** ${why}\n\n**Fix.** ${fix}\n`,
    );
  }
  const rows = Object.entries(catalog).map(
    ([id, { severity, acceptable }]) => `| [\`${id}\`](#${id}) | ${severity} | ${acceptable ? "yes" : ""} |`,
  );
  await expect(`<!-- Made by test/manual.test.ts from src/rules/catalog/ and fixtures/rules.yml. -->

# Rules

Each message below is the real output for its example. \`tflockguard explain RULE\` prints the same advice, and
[Configuration](configuration.md) says how to change a severity or ignore a finding.

| Rule | Highest default severity | Covered by the accept label |
|---|---|---|
${rows.join("\n")}

${sections.join("\n")}`).toMatchFileSnapshot(packageFile("docs/rules.md"));
});

test("the JSON Schema is that of the policy file, and takes the manual's examples as the product does", async () => {
  await expect(`${JSON.stringify(policyJsonSchema(), undefined, 2)}\n`).toMatchFileSnapshot(
    packageFile("tflockguard.schema.json"),
  );
  const validate = addFormats(new Ajv()).compile(policyJsonSchema());
  const examples = [...read("docs/configuration.md").matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);
  expect(examples.length).toBeGreaterThan(2);
  for (const text of examples) {
    expect(() => parsePolicy(text, "example")).not.toThrow();
    expect(validate(parse(text)), text).toBe(true);
  }
  expect(validate({ "lock-file": "optional" })).toBe(false);
});

test.for(PAGES)("the links in %s lead somewhere", (page) => {
  const anchorsIn = (file) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, target, anchor]) => {
    const file = target ? path.posix.join(path.posix.dirname(page), target) : page;
    return !existsSync(packageFile(file)) || (anchor && !anchorsIn(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
