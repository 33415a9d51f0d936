// Prints the faults that a provider's changelogs lay on a release and that the bundled list lacks, as draft entries.
// Usage: tsx scripts/mine-changelogs.ts NAMESPACE/TYPE URL-OF-THEIR-DIRECTORY FILE...
import { readFileSync } from "node:fs";
import path from "node:path";
import semver from "semver";
import { parseChangelog, parseEntries } from "../src/evidence/changelog/parse.js";
import { affectedBy, faultsIn } from "../src/evidence/changelog/regressions.js";
import { prefixesOf } from "../src/evidence/changelog/scope.js";
import { bundledKnownBad, covers } from "../src/evidence/known-bad/lookup.js";

const [provider = "", directory = "", ...files] = process.argv.slice(2);
const providerType = provider.split("/")[1];
if (!providerType || !URL.canParse(directory) || !files.length) {
  console.error("Usage: mine-changelogs.ts NAMESPACE/TYPE URL-OF-THEIR-DIRECTORY FILE...");
  process.exit(2);
}

const sections = files.flatMap((file) =>
  parseChangelog(readFileSync(file, "utf8"))
    .filter(({ version }) => semver.valid(version))
    .map((release) => ({ ...release, url: `${directory.replace(/\/$/, "")}/${path.basename(file)}` })),
);
const urls = new Map(sections.map(({ version, url }) => [version, url]));
const releases = new Set(urls.keys());
const entries = sections.flatMap(({ version, body }) => parseEntries(body).map((entry) => ({ ...entry, version })));
const prefixes = prefixesOf({ types: new Map(), providerArguments: new Set() }, providerType);
const listed = bundledKnownBad().filter((entry) => entry.provider === provider);

const drafts = faultsIn(entries, releases, providerType, prefixes)
  .map((fault) => ({
    provider,
    versions: affectedBy(fault, releases),
    fixed: fault.fixed,
    kind: "regression" as const,
    basis: "changelog" as const,
    "resource-types": fault.types.length ? fault.types : undefined,
    summary: "",
    url: urls.get(fault.entry.version),
    // The schema refuses this key and the empty summary, so the makers' words cannot be committed by mistake.
    quote: fault.entry.text,
  }))
  .filter((draft) => !listed.some((entry) => covers(entry, draft)));
console.log(JSON.stringify(drafts, undefined, 2));
