import semver from "semver";
import { expect, it } from "vitest";
import { affectsType, bundledKnownBad, knownBadOf } from "../../src/evidence/known-bad/lookup.js";
import { knownBadEntrySchema } from "../../src/evidence/known-bad/schema.js";

const entry = { provider: "Acme/dns", versions: ["1.0.0"], summary: "It breaks." };

it.each(bundledKnownBad())("$provider $versions fits the schema, cites a source and has a later fix", (bundled) => {
  expect(knownBadEntrySchema.parse(bundled)).toEqual(bundled);
  expect(bundled.url).toMatch(/^https:\/\/github\.com\//);
  expect(bundled.versions.every((version) => semver.lt(version, bundled.fixed ?? "0.0.0"))).toBe(true);
});

it.each([{ provider: "dns" }, { versions: ["~> 1.0"] }, { versions: [] }, { fixed: "1.0.0" }, { types: ["a"] }])(
  "rejects an entry with %j",
  (fault) => {
    expect(knownBadEntrySchema.safeParse({ ...entry, ...fault }).success).toBe(false);
  },
);

it("applies an entry without a host to the public registries alone", () => {
  const hosts = ["registry.terraform.io", "registry.opentofu.org", "tf.example.com"];
  expect(hosts.map((host) => knownBadOf([entry], `${host}/acme/dns`).length)).toEqual([1, 1, 0]);
  expect(knownBadOf([{ ...entry, provider: "tf.example.com/acme/dns" }], "tf.example.com/acme/dns")).toHaveLength(1);
});

it.each([
  ["a_app", "a_app", true],
  ["a_app", "a_app_slot", false],
  ["a_app", "data.a_app", false],
  ["a_*web_app*", "a_linux_web_app", true],
  ["a_*web_app*", "b_linux_web_app", false],
  ["a_*_a", "a_a", false],
])("matches %s against %s", (pattern, type, expected) => {
  expect(affectsType({ ...entry, "resource-types": [pattern] }, type)).toBe(expected);
});
