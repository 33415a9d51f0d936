import { expect, test, type TestContext } from "vitest";
import { bundledFacts } from "../../src/providers/facts/bundled.js";
import type { TypeFacts, TypeKey } from "../../src/providers/facts/types.js";
import { probeProvider } from "../../scripts/facts/probe-provider.js";
import { realBuild } from "./binaries.js";

async function probe(
  context: TestContext,
  type: string,
  version: string,
  types?: TypeKey[],
): Promise<Map<TypeKey, TypeFacts>> {
  const limits = { startMs: 60_000, planMs: 60_000 };
  return probeProvider(realBuild(context, type, version), { providerType: type, limits, types });
}

test("the legacy SDK: a nested default that moves and forces replacement", async (context) => {
  const spec = async (version: string) =>
    (await probe(context, "kubernetes", version, ["resource.kubernetes_pod"])).get("resource.kubernetes_pod")?.fields
      .spec;
  const [before, after] = [await spec("1.13.3"), await spec("2.0.3")];
  expect(after).toMatchObject({ shape: "list", syntax: "block", required: true, maxItems: 1 });
  expect(before?.fields?.automount_service_account_token?.default).toBe(false);
  expect(after?.fields?.automount_service_account_token).toEqual({ shape: "bool", default: true, forceNew: true });
});

test("protocol 6: nested attributes, and a hook that needs a configured provider", async (context) => {
  const release = (await probe(context, "helm", "3.0.2", ["resource.helm_release"])).get("resource.helm_release");
  expect(release?.fields).toMatchObject({
    namespace: { default: "default", forceNew: true },
    timeout: { default: 300, forceNew: false },
    set: { shape: "list", element: "object", fields: { name: { required: true } } },
  });
  expect(release?.fields.set).not.toHaveProperty("syntax");
  // It comes from the sample chart.
  expect(release?.fields.version?.default ?? null).toBeNull();
});

test("the bundle holds what the probe finds", async (context) => {
  const found = await probe(context, "tls", "4.0.4");
  expect(found.get("resource.tls_cert_request")?.fields.key_algorithm?.readOnly).toBe(true);
  for (const [key, facts] of found) expect(bundledFacts("hashicorp/tls")?.typeAt(key, "4.0.4"), key).toEqual(facts);
});
