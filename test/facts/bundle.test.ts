import { readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import semver from "semver";
import { describe, expect, test } from "vitest";
import { bundledEntries } from "../../scripts/facts/catalogue.js";
import { writeBundle } from "../../scripts/facts/write-bundle.js";
import { packageFile } from "../../src/common/package.js";
import { bundledFacts, openBundle, shardFile } from "../../src/providers/facts/bundled.js";
import { packHistory, unpackHistory } from "../../src/providers/facts/packing.js";
import type { Fields, TypeFacts, TypeKey } from "../../src/providers/facts/types.js";
import { isArtefact } from "../../src/providers/probe/samples.js";
import { scratchDirectory } from "../support/server.js";

describe("the format", () => {
  test("any history survives packing", () => {
    const { fields } = fc.letrec<{ fields: Fields }>((tie) => ({
      fields: fc.dictionary(
        fc.constantFrom("a", "b", "fields"),
        fc.record(
          {
            shape: fc.constantFrom("string", "list"),
            default: fc.constantFrom(null, 0, "", false, { fields: 1 }),
            fields: fc.oneof({ maxDepth: 2 }, fc.constant({}), tie("fields")),
          },
          { requiredKeys: ["shape"] },
        ),
      ),
    }));
    fc.assert(
      fc.property(fc.array(fc.option(fc.record({ fields }))), (versions) => {
        const at = unpackHistory(JSON.parse(JSON.stringify(packHistory(versions))));
        expect(versions.map((_, index) => at(index))).toEqual(versions);
      }),
    );
  });

  test("a look-up reads only the shard that holds its type", () => {
    const directory = scratchDirectory();
    const facts: TypeFacts = { fields: { name: { shape: "string" } } };
    const release = (version: string, ...keys: TypeKey[]) => ({
      version,
      types: new Map(keys.map((key) => [key, facts])),
    });
    writeBundle(directory, [release("1.0.0", "data.b", "resource.b"), release("2.0.0", "resource.b", "resource.c")], 1);
    writeFileSync(shardFile(directory, 0), "not read");
    const bundle = openBundle(directory)!;
    expect(bundle.typeAt("resource.b", "1.0.0")).toEqual(facts);
    expect(bundle.typeAt("resource.b", "2.0.0")).toBe(bundle.typeAt("resource.b", "1.0.0"));
    expect(bundle.typeAt("resource.b", "1.0.0")?.fields.constructor).toBeUndefined();
    expect(bundle.typeAt("resource.c", "1.0.0")).toBeNull();
    expect(bundle.typeAt("data.a", "1.0.0")).toBeNull();
    expect(() => bundle.typeAt("resource.b", "1.5.0")).toThrow("1.5.0");
  });
});

describe("the bundled data", () => {
  const root = packageFile("data", "facts");
  const at = (provider: string, key: TypeKey, version: string) => bundledFacts(provider)?.typeAt(key, version)?.fields;

  test("is found by address", () => {
    expect(bundledFacts("HashiCorp/GitHub")?.versions).toEqual(bundledFacts("integrations/github")!.versions);
    expect(bundledFacts("acme/aws")).toBeUndefined();
    expect(bundledFacts("../facts/hashicorp/aws")).toBeUndefined();
  });

  test("takes at most 5 MB", () => {
    const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const bytes = files.reduce((sum, file) => sum + statSync(path.join(file.parentPath, file.name)).size, 0);
    expect(bytes).toBeLessThanOrEqual(5_000_000);
  });

  test.for(bundledEntries())("$provider is in order, and no default is an artefact of probing", ({ provider }) => {
    const bundle = openBundle(path.join(root, provider))!;
    expect(bundle.versions).toEqual(semver.sort([...bundle.versions]));
    const seen = new Set<Fields>();
    const artefacts: string[] = [];
    const visit = (fields: Fields | undefined, where: string): void => {
      if (!fields || seen.has(fields)) return;
      seen.add(fields);
      for (const [name, field] of Object.entries(fields)) {
        // A fixed date, so that a real default never matches the day on which the test runs.
        if (field.default && isArtefact(field.default, Date.UTC(2200, 0))) artefacts.push(`${where}.${name}`);
        visit(field.fields, `${where}.${name}`);
      }
    };
    for (const key of bundle.keys())
      for (const version of bundle.versions) visit(bundle.typeAt(key, version)?.fields, key);
    expect(seen.size).toBeGreaterThan(0);
    expect(artefacts).toEqual([]);
  });

  test("agrees with changes that the providers' upgrade guides describe", () => {
    const aks = (version: string) =>
      at("hashicorp/azurerm", "resource.azurerm_kubernetes_cluster", version)?.network_profile?.fields
        ?.load_balancer_sku;
    expect([aks("1.44.0"), aks("2.98.0")]).toMatchObject([
      { default: "basic" },
      { default: "standard", forceNew: true },
    ]);
    const redshift = (version: string) =>
      at("hashicorp/aws", "resource.aws_redshift_cluster", version)?.publicly_accessible;
    expect([redshift("5.16.0"), redshift("6.0.0")]).toMatchObject([
      { default: true },
      { default: false, forceNew: false },
    ]);
    const service = (version: string) =>
      at("hashicorp/google", "resource.google_project_service", version)?.disable_on_destroy;
    expect([service("6.49.2")?.default, service("7.0.1")?.default]).toEqual([true, null]);
  });

  test("has no default for what is inherited from the provider block", () => {
    expect(at("hashicorp/aws", "resource.aws_vpc", "6.0.0")?.region).not.toHaveProperty("default");
    expect(at("hashicorp/google", "resource.google_compute_network", "7.0.1")?.project).not.toHaveProperty("default");
  });
});
