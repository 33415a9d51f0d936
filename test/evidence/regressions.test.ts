import { execFileSync } from "node:child_process";
import path from "node:path";
import { expect, it } from "vitest";
import { packageFile } from "../../src/common/package.js";
import { affectedBy, faultsIn } from "../../src/evidence/changelog/regressions.js";
import { knownBadEntrySchema } from "../../src/evidence/known-bad/schema.js";
import { scratch } from "../support/scratch.js";

const RELEASES = new Set(["2.3.0", "2.4.0", "2.4.1", "2.5.0", "2.6.0", "2.7.0"]);
const faults = (...entries) =>
  faultsIn(
    entries.map((entry) => ({ version: "2.6.0", section: "BUG FIXES", ...entry })),
    RELEASES,
    "zone",
    ["zone_"],
  );

it.each([
  "fix a regression introduced in v2.4 that lost records",
  "records were dropped as of version `2.4.0`",
  "stop the wrong hash that is written since 2.4.0",
  "no longer replaced after upgrading the provider to v2.4.0",
  "fix the plan after upgrading from `v2.3.0` to `v2.4.0`. Reverts a change; users on 2.3.0 need do nothing",
  "fix a crash in `2.4.0`/`2.4.1`",
  "undo a breaking change in version 2.4.0 of the Zone Provider",
  "fix a bug with `weight` introduced in 2.4.0",
])("blames 2.4.0 in: %s", (text) => {
  expect(faults({ text: `\`zone_record\` - ${text}` })).toMatchObject([
    { origin: "2.4.0", fixed: "2.6.0", types: ["zone_record"] },
  ]);
});

it.each([
  "`profile` accepts `2.4`",
  "validate `weight`, which was introduced in v2.4.0",
  "fix a crash on state from a version older than 2.4.0",
  "fix a crash when upgrading from 2.4.0",
  "fix a panic in 2.4.0 and earlier",
  "fix a crash on records created with 2.4.0",
  "fix a crash with Python 2.4",
  "fix a crash in Terraform v2.4.0",
  "fix a timeout when upgrading the cluster to 2.4",
  "fix a leak by upgrading to v2.4.0 of the client library",
  "use the proxy again (reverted in v2.4.1)",
  "fix a regression introduced in 2.2.0",
  "fix a crash when upgrading to 2.6.0",
])("blames no release in: %s", (text) => {
  expect(faults({ text: `\`zone_record\` - ${text}` })).toEqual([]);
});

it("takes only a fix for one", () => {
  expect(faults({ section: "ENHANCEMENTS", text: "`zone_record` - faster since 2.4.0" })).toEqual([]);
});

it("holds every release up to the first that has the fix", () => {
  const text = "provider: fix a crash introduced in 2.4.0";
  const [fault, ...others] = faults({ text, version: "2.7.0" }, { text });
  expect([affectedBy(fault, RELEASES), fault.types, others]).toEqual([["2.4.0", "2.4.1", "2.5.0"], [], []]);
});

it("lays a known issue on its own release", () => {
  const entry = { version: "2.4.0", section: "KNOWN ISSUES", text: "`zone_key` may be replaced. 2.5.0 will mend it." };
  expect(faults(entry)).toMatchObject([{ origin: "2.4.0", fixed: "2.5.0", types: ["zone_key"] }]);
});

it("is mined by a script into drafts that the list lacks, and that cannot be committed as they are", () => {
  const fix = (type) => `* resource/${type}: Fix a regression introduced in 3.3.0\n`;
  const notes = `## 3.3.1\nBUG FIXES:\n${fix("dns_ptr_record")}${fix("dns_mx_record_set")}## 3.3.0\n`;
  const file = path.join(scratch({ "CHANGELOG.md": notes }), "CHANGELOG.md");
  const args = ["--import", "tsx", "scripts/mine-changelogs.ts", "hashicorp/dns", "https://example.com/blob/1/", file];
  const drafts = JSON.parse(execFileSync(process.execPath, args, { cwd: packageFile(), encoding: "utf8" }));
  expect(drafts).toMatchObject([
    { versions: ["3.3.0"], "resource-types": ["dns_mx_record_set"], url: "https://example.com/blob/1/CHANGELOG.md" },
  ]);
  expect(knownBadEntrySchema.safeParse(drafts[0]).success).toBe(false);
});
