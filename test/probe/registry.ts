// A loopback provider registry.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { PLATFORM } from "../../src/registry/packages.js";
import { type Handler, scratchDirectory, serve, type TestServer } from "../support/server.js";

export interface Registry extends TestServer {
  /** Points tflockguard at this registry and at an empty cache. */
  env: Record<string, string>;
  zips: Record<string, Uint8Array>;
  /** As a lock file would hold them. */
  hashes(version: string): string[];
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
  for (const [version, build] of Object.entries(builds)) {
    const name = `terraform-provider-${provider.split("/")[1]}_v${version}`;
    const zip =
      typeof build === "string"
        ? zipSync({ "LICENSE.txt": Buffer.from("licence"), [name]: readFileSync(build) }, { level: 0 })
        : build;
    zips[version] = zip;
    server.routes[`/${version}.zip`] = sendBytes(zip);
    server.routes[`${base}/${version}/download/${PLATFORM.replace("_", "/")}`] = {
      filename: `${name}.zip`,
      download_url: `/${version}.zip`,
      shasum: sha256(zip),
    };
  }
  return {
    ...server,
    zips,
    env: { TFLOCKGUARD_TERRAFORM_REGISTRY_URL: server.url, TFLOCKGUARD_CACHE_DIR: scratchDirectory() },
    hashes: (version) => [`zh:${sha256("another platform")}`, `zh:${sha256(zips[version] ?? "")}`],
  };
}
