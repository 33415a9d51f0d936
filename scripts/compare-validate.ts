// Measures `upgrade-breaks` against `terraform validate`, on random configurations across the bundled major upgrades.
// It needs terraform and a built dist/. CONTRIBUTING.md has the method and the options.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import semver from "semver";
import { packageFile } from "../src/common/package.js";
import { bundledFacts } from "../src/providers/facts/bundled.js";
import { withTemporaryDirectory } from "../src/common/cleanup.js";
import { covers } from "../src/providers/probe/layout.js";
import type { Report } from "../src/report/json-types.js";
import { chooseBlocks, type ComparedUpgrade } from "./compare-validate/choose.js";
import { type Random, render, type Resource } from "./compare-validate/configuration.js";
import { collectErrors, keyOf, type TerraformErrors } from "./compare-validate/errors.js";
import { makeValid } from "./compare-validate/make-valid.js";
import { runJson, Terraform, writeRoot } from "./compare-validate/terraform.js";
import { typeOf } from "./facts/catalogue.js";
import { openSource } from "./facts/source.js";

const MIN_RECALL = 0.95;
const KINDS = ["Resources", "Data sources", "Provider blocks"];
const HEADINGS = ["Valid blocks", "Schema errors", "Found", "Rejected values", "Found", "False alarms", "Other errors"];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    types: { type: "string", default: "40" },
    source: { type: "string", default: "conda-forge" },
    sandbox: { type: "string" },
    cache: { type: "string", default: packageFile(".cache", "compare-validate") },
    verbose: { type: "boolean", default: false },
  },
});
const sandbox = flags.sandbox?.split(" ") ?? [];

/** Terraform's side of one comparison. It is slow, so it is kept on disk. */
interface Truth extends TerraformErrors {
  resources: Resource[];
}

/** From the last bundled release of each major to the first of the next. */
function upgradesOf(provider: string): ComparedUpgrade[] {
  const versions = bundledFacts(provider)?.versions ?? [];
  return versions.flatMap((to, index) => {
    const from = versions[index - 1];
    return from && semver.major(from) < semver.major(to) ? [{ provider, from, to }] : [];
  });
}

function seeded(seed: string): Random {
  let counter = 0;
  return () => createHash("sha256").update(`${seed} ${counter++}`).digest().readUInt32BE() / 2 ** 32;
}

function withTerraform<T>(provider: string, version: string, use: (terraform: Terraform) => Promise<T>): Promise<T> {
  return withTemporaryDirectory("compare-validate-", async (directory) => {
    const binary = await openSource(flags.source).fetch(provider, version, directory);
    return use(new Terraform(path.join(directory, "root"), { provider, version, binary }, sandbox));
  });
}

function askTerraform(upgrade: ComparedUpgrade): Promise<Truth> {
  const { provider, from, to } = upgrade;
  const random = seeded(`${flags.seed} ${provider} ${from}`);
  return withTerraform(provider, to, async (newer) => {
    const schemas = await newer.schemas();
    const resources = await withTerraform(provider, from, async (older) =>
      makeValid(older, chooseBlocks(upgrade, [await older.schemas(), schemas], Number(flags.types), random)),
    );
    const saved = JSON.stringify(resources, (key, value) => (key === "schema" ? undefined : value));
    return { resources: JSON.parse(saved) as Resource[], ...(await collectErrors(newer, schemas, resources)) };
  });
}

/** The findings of `upgrade-breaks`, under the same keys as Terraform's errors. */
async function askTflockguard(
  { provider, from, to }: ComparedUpgrade,
  resources: Resource[],
  directory: string,
): Promise<Map<string, string>> {
  const { text, origins } = render(resources);
  writeRoot(directory, provider, from);
  writeFileSync(path.join(directory, "main.tf"), text);
  const preview = [
    packageFile("dist", "cli.js"),
    "preview",
    provider,
    to,
    "--root",
    ".",
    "--offline",
    "--format",
    "json",
  ];
  const { findings } = await runJson<Report>(sandbox, [process.execPath, ...preview], directory);
  const breaks = findings.filter(({ rule }) => rule === "upgrade-breaks");
  return new Map(
    // One finding stands for the same argument in each block of a provider.
    breaks.flatMap((finding) =>
      [finding, ...finding.related].map(({ file, line }) => {
        const origin = file === "main.tf" ? origins[line] : undefined;
        return [origin ? keyOf(origin, finding.argument?.split(".") ?? []) : `${file}:${line}`, finding.message];
      }),
    ),
  );
}

/** A row for each kind of block, under `HEADINGS`. */
async function compare(upgrade: ComparedUpgrade): Promise<number[][]> {
  const { provider, from, to } = upgrade;
  const file = path.join(flags.cache, `${typeOf(provider)}-${from}-${to}-${flags.types}-${flags.seed}.json`);
  if (!existsSync(file)) {
    mkdirSync(flags.cache, { recursive: true });
    writeFileSync(file, JSON.stringify(await askTerraform(upgrade)));
  }
  const { resources, schema, value, other, hidden } = JSON.parse(readFileSync(file, "utf8")) as Truth;
  const ours = await withTemporaryDirectory("compare-validate-", (root) => askTflockguard(upgrade, resources, root));

  const due = { ...schema, ...value };
  // A finding on a block stands for the errors inside it. For a read-only block, Terraform names only its resource.
  const explains = (own: string, key: string): boolean =>
    covers(own, key) ||
    (covers(key, own) && [schema[key], ours.get(own)].every((text) => /read-only|unconfigurable/.test(text ?? "")));
  const isFound = (key: string): boolean => [...ours.keys()].some((own) => explains(own, key));
  const raised = Object.keys({ ...due, ...other, ...hidden });
  const missed = Object.keys(due).filter((key) => !isFound(key));
  const wrong = [...ours.keys()].filter((own) => !raised.some((key) => explains(own, key)));
  const beyond = Object.keys(other).filter((key) => !(key in due) && !isFound(key));
  for (const key of missed) console.error(`missed ${key} (${to}): ${due[key]}`);
  for (const key of wrong) console.error(`false ${key} (${to}): ${ours.get(key)}`);
  if (flags.verbose) for (const key of beyond) console.error(`other ${key} (${to}): ${other[key]}`);

  const withFound = (keys: string[]): string[][] => [keys, keys.filter(isFound)];
  const columns = [
    resources.map(({ address }) => address),
    ...withFound(Object.keys(schema)),
    ...withFound(Object.keys(value).filter((key) => !(key in schema))),
    wrong,
    beyond,
  ];
  const kindOf = (key: string): number => {
    const first = key.replace("reference to ", "").split(".")[0];
    return first === "data" ? 1 : first === typeOf(provider) ? 2 : 0;
  };
  return KINDS.map((_, kind) => columns.map((keys) => keys.filter((key) => kindOf(key) === kind).length));
}

function sumOf(rows: (number[] | undefined)[]): number[] {
  return HEADINGS.map((_, column) => rows.reduce((sum, cells) => sum + (cells?.[column] ?? 0), 0));
}

const printRow = (name: string, cells: unknown[]): void => console.log(`| ${name} | ${cells.join(" | ")} |`);
const names = positionals.length > 0 ? positionals : ["aws", "azurerm", "google"];
const results: number[][][] = [];
printRow("", HEADINGS);
printRow("---", Array.from(HEADINGS).fill("--:"));
for (const upgrade of names.flatMap((name) => upgradesOf(`hashicorp/${name}`))) {
  const rows = await compare(upgrade);
  results.push(rows);
  printRow(`${typeOf(upgrade.provider)} ${upgrade.from} to ${upgrade.to}`, sumOf(rows));
}
KINDS.forEach((name, kind) => printRow(name, sumOf(results.map((rows) => rows[kind]))));
const total = sumOf(results.flat());
printRow("Total", total);

const [, schema = 0, schemaFound = 0, values = 0, valuesFound = 0, wrong = 0] = total;
if (schema === 0 || schemaFound + valuesFound < (schema + values) * MIN_RECALL || wrong > 0) process.exitCode = 1;
