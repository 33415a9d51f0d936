// Rewrites the coverage table in docs/provider-facts.md from data/facts. With --check, fails if it is out of date.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { format, resolveConfig } from "prettier";
import { packageFile } from "../../src/common/package.js";
import { openBundle } from "../../src/providers/facts/bundled.js";
import { bundledEntries } from "./catalogue.js";

const PAGE = packageFile("docs", "provider-facts.md");

/** Rounded down, so that 100% means all. */
function percent(share: number): string {
  return `${Math.floor(share * 1000) / 10}%`;
}

function row(provider: string): (string | number)[] {
  const directory = packageFile("data", "facts", provider);
  const bundle = openBundle(directory);
  if (!bundle) throw new Error(`${provider} has no facts. Run scripts/facts/refresh.ts.`);
  const { versions } = bundle;
  const keys = bundle.keys().filter((key) => key.startsWith("resource."));
  const releases = versions.map((version) => keys.flatMap((key) => bundle.typeAt(key, version) ?? []));
  // Some providers have data sources alone.
  const shares = releases.map((types) =>
    types.length ? types.filter(({ planned }) => planned).length / types.length : 1,
  );
  const bytes = readdirSync(directory).reduce((sum, file) => sum + statSync(path.join(directory, file)).size, 0);
  return [
    `\`${provider}\``,
    `${versions[0]} to ${versions.at(-1)}`,
    versions.length,
    releases.at(-1)?.length ?? 0,
    percent(shares.at(-1) ?? 0),
    percent(Math.min(...shares)),
    Math.ceil(bytes / 1000),
  ];
}

const table = [
  ["Provider", "Range", "Releases", "Resource types", "Defaults known", "In the worst release", "kB"],
  ["---", "---", "--:", "--:", "--:", "--:", "--:"],
  ...bundledEntries().map(({ provider }) => row(provider)),
].map((cells) => `| ${cells.join(" | ")} |`);

const page = readFileSync(PAGE, "utf8");
const replaced = page.replace(/(?<=<!-- coverage -->)[^]*(?=<!-- \/coverage -->)/, `\n\n${table.join("\n")}\n\n`);
const updated = await format(replaced, { ...(await resolveConfig(PAGE)), filepath: PAGE });
if (!process.argv.includes("--check")) writeFileSync(PAGE, updated);
else if (updated !== page) {
  console.error(
    'The coverage table in docs/provider-facts.md is out of date. Run "npx tsx scripts/facts/coverage.ts".',
  );
  process.exitCode = 1;
}
