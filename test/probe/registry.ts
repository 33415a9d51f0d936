// A loopback provider registry, whose releases are signed.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { createMessage, generateKey, sign } from "openpgp";
import { PLATFORM } from "../../src/registry/packages.js";
import { type Handler, scratchDirectory, serve, type TestServer } from "../support/server.js";

export interface Registry extends TestServer {
  /** Points tflockguard at this registry and at an empty cache. */
  env: Record<string, string>;
  zips: Record<string, Uint8Array>;
  /** As a lock file would hold them. */
  hashes(version: string): string[];
  /** The registry's reply about each version's package. A test may alter it. */
  replies: Record<string, Record<string, unknown>>;
}

const publisher = await generateKey({ userIDs: [{ name: "Publisher" }], format: "object" });

export async function signed(text: string): Promise<Uint8Array> {
  const message = await createMessage({ binary: Buffer.from(text) });
  return sign({ message, signingKeys: publisher.privateKey, detached: true, format: "binary" });
}

export function sha256(bytes: Uint8Array | string): string {
  return createHash("sha256").update(bytes).digest("hex");
}

export function sendBytes(bytes: Uint8Array): Handler {
  return (response) => response.end(bytes);
}

/** Announces the whole file, sends half, and drops the connection. */
export function sendHalf(bytes: Uint8Array): Handler {
  return (response) => {
    response.writeHead(200, { "content-length": bytes.length });
    response.write(bytes.subarray(0, bytes.length / 2), () => response.destroy());
  };
}

/** `builds` gives each version the path of a binary, or the bytes of a whole package, served as `/VERSION.zip`. */
export async function serveProvider(provider: string, builds: Record<string, string | Uint8Array>): Promise<Registry> {
  const base = `/v1/providers/${provider}`;
  const server = await serve({
    "/.well-known/terraform.json": { "providers.v1": "/v1/providers/" },
    [`${base}/versions`]: { versions: Object.keys(builds).map((version) => ({ version })) },
  });
  const zips: Registry["zips"] = {};
  const replies: Registry["replies"] = {};
  for (const [version, build] of Object.entries(builds)) {
    const name = `terraform-provider-${provider.split("/")[1]}_v${version}`;
    const zip =
      typeof build === "string"
        ? zipSync({ "LICENSE.txt": Buffer.from("licence"), [name]: readFileSync(build) }, { level: 0 })
        : build;
    zips[version] = zip;
    server.routes[`/${version}.zip`] = sendBytes(zip);
    const sums = `${sha256("another platform")}  other.zip\n${sha256(zip)}  ${name}.zip\n`;
    server.routes[`/${version}.sums`] = sums;
    server.routes[`/${version}.sig`] = sendBytes(await signed(sums));
    server.routes[`${base}/${version}/download/${PLATFORM.replace("_", "/")}`] = replies[version] = {
      shasums_url: `/${version}.sums`,
      shasums_signature_url: `/${version}.sig`,
      signing_keys: { gpg_public_keys: [{ ascii_armor: publisher.publicKey.armor() }] },
      filename: `${name}.zip`,
      download_url: `/${version}.zip`,
      shasum: sha256(zip),
    };
  }
  return {
    ...server,
    zips,
    replies,
    env: {
      TFLOCKGUARD_TERRAFORM_REGISTRY_URL: server.url,
      TFLOCKGUARD_OPENTOFU_REGISTRY_URL: server.url,
      TFLOCKGUARD_CACHE_DIR: scratchDirectory(),
    },
    hashes: (version) => [`zh:${sha256("another platform")}`, `zh:${sha256(zips[version] ?? "")}`],
  };
}
