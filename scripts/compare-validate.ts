// Measures `upgrade-breaks` against `terraform validate`, on random configurations across the bundled major upgrades.
// It needs terraform and a built dist/. docs/provider-facts.md has the method and the options.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import semver from "semver";
import { packageFile } from "../src/common/package.js";
import { bundledFacts } from "../src/providers/facts/bundled.js";
import { isObject } from "../src/net/json.js";
import { cleanupOnExit } from "../src/common/cleanup.js";
import { draw, type Random, render, type Resource, resource } from "./compare-validate/configuration.js";
import { makeValid } from "./compare-validate/make-valid.js";
import { collectErrors, keyOf } from "./compare-validate/schema-errors.js";
import { runJson, Terraform, writeRoot } from "./compare-validate/terraform.js";
import { typeOf } from "./facts/catalogue.js";
import { openSource } from "./facts/source.js";

const MIN_RECALL = 0.95;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    types: { type: "string", default: "100" },
    changed: { type: "boolean", default: false },
    source: { type: "string", default: "conda-forge" },
    sandbox: { type: "string" },
    cache: { type: "string", default: packageFile(".cache", "compare-validate") },
    verbose: { type: "boolean", default: false },
  },
});
const sandbox = flags.sandbox?.split(" ") ?? [];

interface Upgrade {
  provider: string;
  from: string;
  to: string;
}

/** Terraform's side of one comparison. It is slow and does not depend on tflockguard, so it is kept on disk. */
interface Truth {
  resources: Resource[];
  schema: Record<string, string>;
  other: Record<string, string>;
}

/** From the last bundled release of each major to the first of the next. */
function upgradesOf(provider: string): Upgrade[] {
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

async function withTerraform<T>(
  provider: string,
  version: string,
  use: (terraform: Terraform) => Promise<T>,
): Promise<T> {
  const directory = mkdtempSync(path.join(tmpdir(), "compare-validate-"));
  const remove = cleanupOnExit(() => rmSync(directory, { recursive: true, force: true }));
  try {
    const binary = await openSource(flags.source).fetch(provider, version, directory);
    return await use(new Terraform(path.join(directory, "root"), { provider, version, binary }, sandbox));
  } finally {
    remove();
  }
}

/** Whether anything in the old schema is gone or different, or anything new is required. Descriptions do not count. */
function differs(old: unknown, next: unknown): boolean {
  if (!isObject(old) || !isObject(next)) return JSON.stringify(old) !== JSON.stringify(next);
  const added = Object.keys(next).filter((key) => !(key in old));
  const isDemand = (key: string, value: unknown): boolean =>
    key.endsWith("_items") || (isObject(value) && !!(value.required ?? value.min_items));
  const isProse = (key: string): boolean => key.startsWith("description") && typeof old[key] === "string";
  return (
    added.some((key) => isDemand(key, next[key])) ||
    Object.keys(old).some((key) => !isProse(key) && differs(old[key], next[key]))
  );
}

function askTerraform({ provider, from, to }: Upgrade): Promise<Truth> {
  const random = seeded(`${flags.seed} ${provider} ${from}`);
  return withTerraform(provider, to, async (newer) => {
    const schemas = await newer.resourceSchemas();
    const resources = await withTerraform(provider, from, async (older) => {
      const all = [...(await older.resourceSchemas())];
      const pool = flags.changed ? all.filter(([type, schema]) => differs(schema, schemas.get(type))) : all;
      return makeValid(
        older,
        draw(pool, Number(flags.types), random).map(([type, schema]) => resource(type, schema, random)),
      );
    });
    const saved = JSON.stringify(resources, (key, value) => (key === "schema" ? undefined : value));
    const { schema, other } = await collectErrors(newer, schemas, resources);
    return {
      resources: JSON.parse(saved) as Resource[],
      schema: Object.fromEntries(schema),
      other: Object.fromEntries(other),
    };
  });
}

/** The findings of `upgrade-breaks`, under the same keys as Terraform's errors. */
async function askTflockguard(
  { provider, from, to }: Upgrade,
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
  type Report = { findings: { rule: string; file: string; line: number; argument?: string; message: string }[] };
  const { findings } = await runJson<Report>(sandbox, [process.execPath, ...preview], directory);
  const breaks = findings.filter(({ rule }) => rule === "upgrade-breaks");
  return new Map(
    breaks.map(({ file, line, argument, message }) => {
      const origin = file === "main.tf" ? origins[line] : undefined;
      return [origin ? keyOf(origin, argument?.split(".") ?? []) : `${file}:${line}`, message];
    }),
  );
}

async function compare(upgrade: Upgrade): Promise<number[]> {
  const { provider, from, to } = upgrade;
  const file = path.join(
    flags.cache,
    `${typeOf(provider)}-${from}-${to}-${flags.types}-${flags.seed}${flags.changed ? "-changed" : ""}.json`,
  );
  if (!existsSync(file)) {
    mkdirSync(flags.cache, { recursive: true });
    writeFileSync(file, JSON.stringify(await askTerraform(upgrade)));
  }
  const { resources, schema, other } = JSON.parse(readFileSync(file, "utf8")) as Truth;
  const directory = mkdtempSync(path.join(tmpdir(), "compare-validate-"));
  const remove = cleanupOnExit(() => rmSync(directory, { recursive: true, force: true }));
  const ours = await askTflockguard(upgrade, resources, directory).finally(remove);

  const missed = Object.keys(schema).filter((key) => !ours.has(key));
  const wrong = [...ours.keys()].filter((key) => !(key in schema) && !(key in other));
  const beyond = Object.keys(other).filter((key) => !(key in schema) && !ours.has(key));
  for (const key of missed) console.error(`missed ${key} (${to}): ${schema[key]}`);
  for (const key of wrong) console.error(`false ${key} (${to}): ${ours.get(key)}`);
  if (flags.verbose) for (const key of beyond) console.error(`other ${key} (${to}): ${other[key]}`);
  const errors = Object.keys(schema).length;
  return [resources.length, errors, errors - missed.length, wrong.length, beyond.length];
}

const names = positionals.length > 0 ? positionals : ["aws", "azurerm", "google"];
const rows: [string, number[]][] = [];
for (const upgrade of names.flatMap((name) => upgradesOf(`hashicorp/${name}`))) {
  rows.push([`${typeOf(upgrade.provider)} ${upgrade.from} to ${upgrade.to}`, await compare(upgrade)]);
}
const headings = ["Valid types", "Schema errors", "Found", "False alarms", "Other errors"];
const total = headings.map((_, column) => rows.reduce((sum, [, cells]) => sum + (cells[column] ?? 0), 0));
console.log(`| Upgrade | ${headings.join(" | ")} |\n|---|${"--:|".repeat(headings.length)}`);
for (const [name, cells] of [...rows, ["Total", total] as const]) console.log(`| ${name} | ${cells.join(" | ")} |`);

const [, errors = 0, found = 0, wrong = 0] = total;
if (errors === 0 || found < errors * MIN_RECALL || wrong > 0) process.exitCode = 1;
