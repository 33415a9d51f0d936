import { expect, it, onTestFinished } from "vitest";
import { bytesOf } from "../../src/net/client.js";
import { RegistryClient } from "../../src/registry/client.js";
import { Run } from "../../src/net/run.js";
import { redirect, scratchDirectory, serve } from "../support/server.js";

const HOST = "tf.my-corp.invalid";
const URL_VARIABLE = "TFLOCKGUARD_REGISTRY_URL_tf_my__corp_invalid";
const DISCOVERY = { "/.well-known/terraform.json": { "providers.v1": "/api/" } };

function registry(allowed: string[], env: Record<string, string>): RegistryClient {
  const run = new Run({ registryHosts: allowed }, { ...env, TFLOCKGUARD_CACHE_DIR: scratchDirectory() });
  onTestFinished(() => run.close());
  return new RegistryClient(run);
}

it("resolves the API against the discovery document's address after redirects", async () => {
  const { url } = await serve({
    "/.well-known/terraform.json": redirect("/moved/terraform.json"),
    "/moved/terraform.json": { "providers.v1": "providers" },
    "/moved/providers/acme/dns/versions": { versions: [{ version: "1.0.0" }], warnings: null },
  });
  const client = registry([], { TFLOCKGUARD_TERRAFORM_REGISTRY_URL: url });
  expect(await client.versions("registry.terraform.io/acme/dns")).toEqual({ versions: ["1.0.0"], warnings: [] });
});

it("does not contact a host that the workflow did not allow, even with a token for it", async () => {
  const { url, requests } = await serve(DISCOVERY);
  const client = registry([], { [URL_VARIABLE]: url, TF_TOKEN_tf_my__corp_invalid: "t" });
  await expect(client.versions(`${HOST}/acme/dns`)).rejects.toMatchObject({ kind: "host-not-allowed" });
  expect(requests).toEqual([]);
});

it.each(["TF_TOKEN_tf_my__corp_invalid", "TF_TOKEN_tf_my-corp_invalid", "TF_TOKEN_TF_MY__CORP_INVALID"])(
  "sends %s to its registry, and neither to the download host nor to another registry",
  async (variable) => {
    const other = await serve({ ...DISCOVERY, "/dns.zip": "zip", "/api/acme/dns/versions": { versions: [] } });
    const download = { filename: "dns.zip", shasum: "a".repeat(64), download_url: `${other.url}/dns.zip` };
    const home = await serve({ ...DISCOVERY, "/api/acme/dns/1.0.0/download/linux/amd64": download });
    const env = { [URL_VARIABLE]: home.url, [variable]: "t", TFLOCKGUARD_TERRAFORM_REGISTRY_URL: other.url };
    const client = registry([HOST.toUpperCase()], env);
    const found = await client.packageOf(`${HOST}/acme/dns`, "1.0.0", "linux", "amd64");
    await client.run.http.download(found.download, 100, bytesOf);
    await client.versions("registry.terraform.io/acme/dns");
    expect(home.requests.map(({ authorization }) => authorization)).toEqual(["Bearer t", "Bearer t"]);
    expect(other.requests.map(({ authorization }) => authorization)).toEqual([undefined, undefined, undefined]);
  },
);

it("does not let discovery send it to a host that is not allowed", async () => {
  const other = await serve();
  const home = await serve({ "/.well-known/terraform.json": { "providers.v1": `${other.url}/api/` } });
  const client = registry([], { TFLOCKGUARD_REGISTRY_HOSTS: `x.invalid, ${HOST}`, [URL_VARIABLE]: home.url });
  await expect(client.versions(`${HOST}/acme/dns`)).rejects.toMatchObject({ kind: "host-not-allowed" });
  expect([home.requests.length, other.requests.length]).toEqual([1, 0]);
});

it("names the variable to set when access is denied", async () => {
  const { url } = await serve({ ...DISCOVERY, "/api/acme/dns/versions": 401 });
  await expect(registry([HOST], { [URL_VARIABLE]: url }).versions(`${HOST}/acme/dns`)).rejects.toMatchObject({
    remedy: expect.stringContaining("TF_TOKEN_tf_my__corp_invalid"),
  });
});

it("refuses an address that would reach another path", async () => {
  const { url, requests } = await serve(DISCOVERY);
  await expect(registry([HOST], { [URL_VARIABLE]: url }).versions(`${HOST}/../admin`)).rejects.toThrow(/no registry/);
  expect(requests).toEqual([]);
});
