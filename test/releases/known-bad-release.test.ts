import { expect, it } from "vitest";
import { review, type ReviewOptions } from "../../src/index.js";
import { repository, writeFiles } from "../support/scratch.js";
import { type Files, findingsOf, lockedRoot, reviewChange, settings } from "./repository.js";

const PTR = 'resource "dns_ptr_record" "node" {}\n';
const dns = (version: string) => lockedRoot("app", { "hashicorp/dns": version });

async function audit(files: Files, options: ReviewOptions = {}, rule = "known-bad-release") {
  const directory = repository();
  writeFiles(directory, files);
  return findingsOf(await review({ path: directory, offline: true, ...options }), rule);
}

it("points at each affected resource, also in a module, and names the fix", async () => {
  const files = {
    "app/main.tf": 'module "zone" {\n  source = "../zone"\n}\n',
    "zone/main.tf": `resource "dns_a_record_set" "a" {}\n${PTR}`,
  };
  expect(await audit({ ...dns("3.3.0"), ...files })).toMatchObject([
    {
      severity: "error",
      file: "zone/main.tf",
      line: 2,
      address: "module.zone.dns_ptr_record.node",
      message: expect.stringContaining("Move to 3.3.1"),
    },
  ]);
  expect(await audit({ ...dns("3.3.1"), ...files })).toEqual([]);
});

it("is a notice on the version where no affected type is used", async () => {
  expect(await audit(dns("3.3.0"))).toMatchObject([{ severity: "notice", file: "app/.terraform.lock.hcl", line: 2 }]);
});

it("says of a withdrawn release that it may not install, even where its fault does not apply", async () => {
  expect(await audit(lockedRoot("app", { "hashicorp/aws": "5.71.0" }))).toMatchObject([{ severity: "error" }]);
  expect(await audit(lockedRoot("app", { "hashicorp/aws": "6.1.0" }))).toMatchObject([
    { severity: "notice", message: expect.stringContaining("unable to download") },
  ]);
});

it("heeds a condition on the provider block", async () => {
  const google = (body: string) => ({
    ...lockedRoot("app", { "hashicorp/google": "4.60.0" }),
    "app/main.tf": `provider "google" {\n${body}\n}\n`,
  });
  expect(await audit(google("batching {}"))).toMatchObject([{ severity: "error", address: "provider.google" }]);
  expect(await audit(google(""))).toMatchObject([{ severity: "notice" }]);
});

it("judges an exact pin, a preview and an OpenTofu lock", async () => {
  const main = { "app/main.tf": PTR };
  expect(await audit({ ...main, "app/versions.tf": settings({ "hashicorp/dns": "3.3.0" }) })).toHaveLength(1);
  expect(
    await audit({ ...main, ...dns("3.2.4") }, { preview: { provider: "hashicorp/dns", version: "3.3.0" } }),
  ).toHaveLength(1);
  expect(
    await audit({ ...main, ...lockedRoot("app", { "hashicorp/dns": "3.3.0" }, "registry.opentofu.org") }),
  ).toHaveLength(1);
});

it("blocks a new use of a bad release, and not an old one", async () => {
  const base = { ...dns("3.3.0"), "app/main.tf": PTR };
  const report = await reviewChange(
    base,
    { "app/more.tf": 'resource "dns_cname_record" "api" {}\n' },
    { offline: true },
  );
  expect(findingsOf(report, "known-bad-release").map(({ address, status }) => [address, status])).toEqual([
    ["dns_cname_record.api", "new"],
    ["dns_ptr_record.node", "existing"],
  ]);
});

it("takes a team's entries, and can leave the bundled ones out", async () => {
  const config =
    "bundled-known-bad-releases: false\nknown-bad-releases:\n  - { provider: acme/zone, versions: [1.0.0], summary: It loses records }\n";
  const files = {
    ...lockedRoot("app", { "hashicorp/dns": "3.3.0", "acme/zone": "1.0.0" }),
    "app/main.tf": PTR,
    ".tflockguard.yml": config,
  };
  expect(await audit(files)).toMatchObject([
    { severity: "error", message: expect.stringMatching(/It loses records\. .*!= 1\.0\.0/) },
  ]);
});

it("is mentioned by lock-missing where the range admits it", async () => {
  const message = async (constraint: string) =>
    (
      await audit(
        { "app/main.tf": PTR, "app/versions.tf": settings({ "hashicorp/dns": constraint }) },
        {},
        "lock-missing",
      )
    )[0]?.message;
  expect(await message("~> 3.2")).toContain("3.3.0");
  expect(await message("~> 3.4")).not.toContain("3.3.0");
});

it("counts a fault of the upgrade itself only for a root that comes from below it", async () => {
  const helm = (version: string) => lockedRoot("app", { "hashicorp/helm": version });
  const severity = async (from: string) => {
    const base = { ...helm(from), "app/main.tf": 'resource "helm_release" "web" {}\n' };
    const report = await reviewChange(base, helm("2.8.0"), { offline: true });
    return findingsOf(report, "known-bad-release").map(({ severity }) => severity);
  };
  expect([await severity("2.5.1"), await severity("2.7.0")]).toEqual([["error"], ["notice"]]);
});

it("warns where only a changelog says so, and advises no fix that has a fault of its own for this root", async () => {
  const entry = (version: string, fixed: string, type: string) =>
    `  - { provider: acme/zone, versions: [${version}], fixed: ${fixed}, basis: changelog, resource-types: [${type}], summary: Bad }\n`;
  const entries = [
    entry("1.0.0", "1.1.0", "zone_a"),
    entry("1.1.0", "1.2.0", "zone_a"),
    entry("1.2.0", "1.3.0", "zone_b"),
  ];
  const files = {
    ...lockedRoot("app", { "acme/zone": "1.0.0" }),
    "app/main.tf": 'resource "zone_a" "a" {}\n',
    ".tflockguard.yml": `known-bad-releases:\n${entries.join("")}`,
  };
  expect(await audit(files)).toMatchObject([
    { severity: "warning", message: expect.stringMatching(/Only its changelog says so.*Move to 1\.2\.0/) },
  ]);
});
