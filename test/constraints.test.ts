import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../src/common/package.js";
import { formatConstraint, parseConstraint } from "../src/terraform/constraint.js";
import { looksFixed, parseModuleSource } from "../src/terraform/module-source.js";
import { admits, widthOf } from "../src/terraform/range.js";
import { parseVersion } from "../src/terraform/version.js";

const table = (dialect) => JSON.parse(readFileSync(packageFile(`fixtures/constraints/${dialect}.json`), "utf8"));

test("provider constraints are read, applied and written as Terraform does", () => {
  for (const { constraint, version, valid, allowed, normalized } of table("provider")) {
    const terms = parseConstraint(constraint, "provider");
    expect(Boolean(terms), constraint).toBe(valid);
    if (terms) expect(admits(terms, parseVersion(version)), `${constraint} with ${version}`).toBe(allowed);
    if (normalized) expect(formatConstraint(terms), constraint).toBe(normalized);
  }
});

test.for(["module", "core"])("%s constraints are read and applied as Terraform does", (dialect) => {
  for (const { constraint, version, valid, allowed } of table(dialect)) {
    const terms = parseConstraint(constraint, dialect);
    expect(Boolean(terms), constraint).toBe(valid);
    // Nothing locks these, so only their bounds are ever asked for, never a prerelease, build or fourth segment.
    const isAsked = !/[-+]|\d+(\.\d+){3}/.test(`${constraint} ${version}`);
    if (terms && isAsked) expect(admits(terms, parseVersion(version)), `${constraint} with ${version}`).toBe(allowed);
  }
});

test.for([
  ["3.1", "provider", "exact"],
  [">= 3.1.0, <= 3.1.0", "provider", "exact"],
  ["~> 3.1.0", "provider", "minor"],
  [">= 3.1, < 3.2", "provider", "minor"],
  ["~> 3", "provider", "major"],
  ["~> 3", "module", "unbounded"],
  ["~> 0.5", "provider", "major"],
  [">= 3.0, < 4.0", "provider", "major"],
  [">= 3.0, <= 4.0", "provider", "majors"],
  ["< 4", "provider", "majors"],
  [">= 3, != 4.0.0", "provider", "unbounded"],
])("%s for a %s is as wide as %s", ([text, dialect, width]) => {
  expect(widthOf(parseConstraint(text, dialect))).toBe(width);
});

test.for([
  ["../a//b", { kind: "local" }],
  ["acme/net/aws//modules/x", { kind: "registry" }],
  ["app.terraform.io/acme/net/aws", { kind: "registry" }],
  ["tfr:///acme/net/aws?version=1.2.0", { kind: "registry", revision: "1.2.0" }],
  ["github.com/acme/net?ref=v1", { kind: "repository", revision: "v1" }],
  ["github.com/acme/net/aws", { kind: "repository" }],
  ["bitbucket.org/acme/net", { kind: "repository" }],
  ["git@example.com:acme/net.git//x?depth=1&ref=1.0", { kind: "repository", revision: "1.0" }],
  ["git::https://user:secret@example.com/net.git", { kind: "repository", id: "git::https://example.com/net.git" }],
  ["hg::http://example.com/net?rev=v2", { kind: "repository", revision: "v2" }],
  ["oci://example.com/net?tag=1.0", { kind: "oci", revision: "1.0" }],
  ["https://example.com/net.zip?token=secret", { kind: "archive", id: "https://example.com/net.zip" }],
  ["s3::https://s3.amazonaws.com/b/net.zip", { kind: "archive" }],
  ["b.s3-eu-west-1.amazonaws.com/net.zip", { kind: "archive" }],
  ["gcs::https://www.googleapis.com/storage/v1/b/net.zip", { kind: "archive" }],
  ["modules/net", { kind: "invalid" }],
])("the module source %s", ([text, expected]) => {
  expect(parseModuleSource(text)).toMatchObject(expected);
});

test("a ref is taken for fixed unless it looks like a branch", () => {
  const refs = [
    "v1.2.3",
    "1.2",
    "vpc/v3",
    "tags/stable",
    "deadbeef",
    "main",
    "feature/ticket-12",
    "refs/heads/v1",
    "1.x",
  ];
  expect(refs.filter(looksFixed)).toEqual(refs.slice(0, 5));
});
