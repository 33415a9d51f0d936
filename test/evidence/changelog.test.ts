import { describe, expect, it } from "vitest";
import { parseChangelog, parseEntries, plainText } from "../../src/evidence/changelog/parse.js";
import { isFix, relevantEntries } from "../../src/evidence/changelog/rank.js";
import { scopeOf, type Usage } from "../../src/evidence/changelog/scope.js";

const usage: Usage = {
  types: new Map([
    ["acme_compute_disk", new Set(["size", "encryption", "key_id"])],
    ["acme_port_v2", new Set<string>()],
    ["data.acme_image", new Set<string>()],
  ]),
  providerArguments: new Set(["endpoint"]),
};

describe("parsing", () => {
  it.each([
    "## 1.2.3 (May 1, 2024)",
    "## v1.2.3 (1st May)",
    "# [1.2.3](https://example.com/compare) (2024-05-01)",
    "## [1.2.3] - 2024-05-01",
    "### Version 1.2.3",
    "1.2.3 (2024-05-01)\n=====",
  ])("reads the heading %j", (heading) => {
    const releases = parseChangelog(`# Changelog\r\n\r\n${heading}\r\n* One\r\n## Unreleased\r\n* Two`);
    expect(releases.map(({ version, body }) => [version, parseEntries(body)])).toEqual([
      ["1.2.3", [{ section: "", text: "One" }]],
    ]);
  });

  it("takes no heading from a code block, and survives one that is never closed", () => {
    const releases = parseChangelog("## 2.0.0 (Unreleased)\n```\n# 9.9.9\n```\n```hcl\n## 1.0.0-rc.1\n* One");
    expect(releases).toMatchObject([
      { version: "2.0.0", unreleased: true },
      { version: "1.0.0-rc.1", body: "* One" },
    ]);
  });

  it("finds sections with no blank line before them, and keeps wrapped and nested items whole", () => {
    const body = "NOTES\n* One\nwrapped\nBUG FIXES:\n- These:\n  - a\n  - b\n\n### 🚀 Features\n\nA paragraph.";
    expect(parseEntries(body)).toEqual([
      { section: "NOTES", text: "One wrapped" },
      { section: "BUG FIXES", text: "These: a; b" },
      { section: "Features", text: "A paragraph." },
    ]);
  });

  it.each([
    "Fix it ([#12](https://github.com/a/b/issues/12))",
    "Fix it [[GH-12](https://github.com/a/b/issues/12)]",
    "**Fix** [it](https://example.com) (#12, #13)",
    "Fix it by @someone in https://github.com/a/b/pull/12",
    "Fix\u001bit<!-- hidden -->",
  ])("drops the links and markup of %j", (text) => {
    expect(plainText(text)).toBe("Fix it");
  });
});

describe("what an entry is about", () => {
  const about = (text: string, section = "BUG FIXES") => scopeOf({ section, text }, usage, "acme")?.types;

  it.each([
    ["`acme_compute_disk` - fix a crash", "acme_compute_disk"],
    ["resource/acme_compute_disk: Fix a crash", "acme_compute_disk"],
    ["resource/compute_disk: Fix a crash", "acme_compute_disk"],
    ["`acme_network`, `acme_compute_disk` - fix a crash", "acme_compute_disk"],
    ["compute: fixed a crash in `acme_compute_disk`", "acme_compute_disk"],
    ["compute: fixed a diff on `encryption.key_id`", "acme_compute_disk"],
    ["`acme_compute_*` - fix a crash", "acme_compute_disk"],
    ["fix(acme_compute_disk): stop a crash", "acme_compute_disk"],
    ["Fixed a crash in `port_v2`", "acme_port_v2"],
    ["Fixed a crash in `resource_acme_port_v2`", "acme_port_v2"],
    ["Data Source: `acme_image` - fix a crash", "data.acme_image"],
    ["data-source/acme_image: Fix a crash", "data.acme_image"],
    ["Fixed a crash in the `acme_image` data source", "data.acme_image"],
  ])("%s", (text, type) => {
    expect(about(text)).toEqual([type]);
  });

  it.each([
    "provider: Use the configured server",
    "`resource/*`: Stop an identity error",
    "authentication: renew tokens",
    "Stop the provider from hanging",
    "Rewritten with terraform-plugin-framework, except acme_network",
  ])("the provider: %s", (text) => {
    expect(about(text)).toEqual([]);
  });

  it.each([
    "`acme_compute_disk_snapshot` - fix a crash",
    "`acme_network` - accept the id of an `acme_compute_disk`",
    "Data Source: `acme_compute_disk` - fix a crash",
    "resource/acme_image: Fix a crash",
    "provider: fixed the `acme_account` data source",
    "compute: fixed a diff on `labels`",
    "storage: fixed a diff on `size`",
    "Fixed the documentation of `acme_compute_disk`",
    "New Resource: `acme_compute_disk`",
    "Bump github.com/acme/terraform-provider-sdk from 1 to 2",
    "all: This release contains no functional changes",
    "Fixed a load balancer's health check",
  ])("nothing in use: %s", (text) => {
    expect(about(text)).toBeUndefined();
  });

  it("takes a breaking change that names no type to concern everyone", () => {
    expect(about("The variable `ACME_URL` was renamed", "BREAKING CHANGES")).toEqual([]);
  });
});

it("ranks breaking changes, then arguments in use, and shows a backported entry once", () => {
  const entries = parseChangelog(`
## 2.1.0
ENHANCEMENTS:
* \`acme_compute_disk\` - support for \`labels\`
* \`acme_compute_disk\` - \`size\` can grow in place
BUG FIXES:
* \`acme_compute_disk\` - retry on import
## 2.0.0
BREAKING CHANGES:
* \`acme_compute_disk\` - removed \`legacy\`
* \`acme_compute_disk\` - removed \`key_id\`
* \`acme_compute_disk\` - the default of \`tier\` is now \`fast\`
## 1.9.1
BUG FIXES:
* \`acme_compute_disk\` - retry on import
`).flatMap(({ version, body }) => parseEntries(body).map((entry) => ({ ...entry, version })));
  expect(relevantEntries(entries, usage, "acme").map(({ text }) => text.split(" - ")[1])).toEqual([
    "the default of `tier` is now `fast`",
    "removed `key_id`",
    "removed `legacy`",
    "`size` can grow in place",
    "retry on import",
    "support for `labels`",
  ]);
});

it("tells a fix from a feature", () => {
  expect(isFix({ section: "HOTFIX", text: "provider: Use the server" })).toBe(true);
  expect(isFix({ section: "What's Changed", text: "fix: use the server" })).toBe(true);
  expect(isFix({ section: "FEATURES", text: "provider: Add `fixed_ip` and `prefix`" })).toBe(false);
});
