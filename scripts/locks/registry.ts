// Both public registries on loopback, with signed releases for several platforms. Real engines install from it too.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { zipSync } from "fflate";
import { createMessage, generateKey, sign } from "openpgp";
import { cached, unique } from "../../src/common/collections.js";
import { REGISTRIES } from "../../src/common/registries.js";
import { COMMON_PLATFORMS } from "../../src/common/relock.js";
import { PLATFORM } from "../../src/registry/packages.js";

export interface ServedRelease {
  platforms?: string[];
  /** A real binary, in place of a stand-in. */
  binary?: Buffer;
  flaw?: "bad signature" | "no key" | "other package";
  ageDays?: number;
}

export interface Catalogue {
  /** By `namespace/type`, then version. */
  providers: Record<string, Record<string, ServedRelease>>;
  /** The text of `main.tf` by `namespace/name/system`. Each has the one version 1.0.0. */
  modules?: Record<string, string>;
}

export interface LoopbackRegistry {
  /** Points tflockguard, Terraform and OpenTofu at it. */
  env: Record<string, string>;
  requests: string[];
  /** Awaited before each answer. */
  onRequest?: (path: string) => unknown;
  /** The hashes of a lock entry for these platforms. */
  hashes(name: string, version: string, platforms: string[]): string[];
  close(): void;
}

export const SERVED_PLATFORMS = unique([PLATFORM, ...COMMON_PLATFORMS]);
const MANIFEST = sha256("the same in every release");
const publisher = await generateKey({
  userIDs: [{ name: "Publisher" }],
  type: "ecc",
  curve: "nistP256",
  format: "object",
});

function sha256(bytes: Uint8Array | string, encoding: "hex" | "base64" = "hex"): string {
  return createHash("sha256").update(bytes).digest(encoding);
}

function pack(name: string, label: string, binary?: Buffer): { zip: Uint8Array; zh: string; h1: string } {
  // Not in the order of their names, which is the order that the hash takes.
  const files: [string, Buffer][] = [
    [`terraform-provider-${path.basename(name)}`, binary ?? Buffer.from(`stand-in for ${name} ${label}`)],
    ["LICENSE.txt", Buffer.from("licence")],
  ];
  const zip = zipSync(Object.fromEntries(files), { mtime: "2020-01-01", os: 3, attrs: 0o100755 * 2 ** 16 });
  const listing = files.toReversed().map(([file, content]) => `${sha256(content)}  ${file}\n`);
  return { zip, zh: sha256(zip), h1: `h1:${sha256(listing.join(""), "base64")}` };
}

/** `scratch` takes the engines' settings and tflockguard's cache. */
export async function startRegistry(
  { providers, modules = {} }: Catalogue,
  scratch: string,
): Promise<LoopbackRegistry> {
  const packages = new Map<string, ReturnType<typeof pack>>();
  const packageOf = (name: string, version: string, platform: string): ReturnType<typeof pack> =>
    cached(packages, `${name} ${version} ${platform}`, () =>
      pack(name, `${version} ${platform}`, providers[name]?.[version]?.binary),
    );
  const platformsOf = (name: string, version: string): string[] =>
    providers[name]?.[version]?.platforms ?? SERVED_PLATFORMS;
  const checksumsOf = (name: string, version: string): string =>
    platformsOf(name, version)
      .map((platform) => `${packageOf(name, version, platform).zh}  ${platform}.zip\n`)
      .join("") + `${MANIFEST}  manifest.json\n`;

  function packageReply(engine: string, name: string, version: string, platform: string): object {
    const files = `${origin}/files/${name}/${version}`;
    const [os, arch] = platform.split("_");
    const listed = platformsOf(name, version).map((other) => {
      const { zh, h1, zip } = packageOf(name, version, other);
      return [other, { hashes: [`zh:${zh}`, h1], package_size: zip.length }] as const;
    });
    const key = { key_id: publisher.publicKey.getKeyID().toHex(), ascii_armor: publisher.publicKey.armor() };
    return {
      ...{ protocols: ["5.0"], os, arch, filename: `${platform}.zip`, shasum: packageOf(name, version, platform).zh },
      ...{
        download_url: `${files}/${platform}.zip`,
        shasums_url: `${files}/sums`,
        shasums_signature_url: `${files}/sig`,
      },
      signing_keys: { gpg_public_keys: providers[name]?.[version]?.flaw === "no key" ? [] : [key] },
      packages: engine === "opentofu" ? Object.fromEntries(listed) : undefined,
    };
  }

  async function fileReply(name: string, version: string, file: string): Promise<Uint8Array> {
    const { flaw } = providers[name]?.[version] ?? {};
    if (file === "sums") return Buffer.from(checksumsOf(name, version));
    if (file !== "sig") return packageOf(name, flaw === "other package" ? "other" : version, path.parse(file).name).zip;
    const binary = Buffer.from(flaw === "bad signature" ? "other" : checksumsOf(name, version));
    const message = await createMessage({ binary });
    return (await sign({ message, signingKeys: publisher.privateKey, detached: true, format: "binary" })) as Uint8Array;
  }

  function moduleReply(name: string, last: string, response: ServerResponse): object | undefined {
    const text = modules[name];
    if (text === undefined) return undefined;
    if (last === "versions") return { modules: [{ versions: [{ version: "1.0.0" }] }] };
    if (last === "module.zip") return zipSync({ "main.tf": Buffer.from(text) });
    response.writeHead(204, { "x-terraform-get": `${origin}/terraform/modules/${name}/module.zip` });
    return Buffer.of();
  }

  async function replyTo(target: string, response: ServerResponse): Promise<object | undefined> {
    const [engine = "", service, namespace, type, version = "", ...rest] = target.slice(1).split("/");
    const name = `${namespace}/${type}`;
    if (engine === "files") return fileReply(`${service}/${namespace}`, type ?? "", version);
    if (service === ".well-known") return servicesOf(engine);
    if (service === "modules") return moduleReply(`${name}/${version}`, rest.at(-1) ?? "", response);
    const releases = providers[name];
    if (releases && version === "versions") {
      const versions = Object.keys(releases).map((text) => ({ version: text, protocols: ["5.0"] }));
      return { versions: versions.reverse() };
    }
    const release = releases?.[version];
    if (!release) return undefined;
    if (!rest.length) return { published_at: new Date(Date.now() - (release.ageDays ?? 400) * 86_400_000) };
    const platform = rest.slice(1).join("_");
    return platformsOf(name, version).includes(platform) ? packageReply(engine, name, version, platform) : undefined;
  }

  const server = createServer(({ url = "" }, response) => {
    registry.requests.push(url);
    void Promise.resolve(registry.onRequest?.(url))
      .then(() => replyTo(decodeURIComponent(url), response))
      .then((reply) => {
        if (!reply) response.statusCode = 404;
        response.end(reply instanceof Uint8Array ? reply : JSON.stringify(reply));
      });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const servicesOf = (engine: string): object => ({
    "providers.v1": `${origin}/${engine}/providers/`,
    "modules.v1": `${origin}/${engine}/modules/`,
  });
  const settings = path.join(scratch, "terraformrc");
  const hostBlock = ([engine, host]: [string, string]): string =>
    `host "${host}" {\n  services = ${JSON.stringify(servicesOf(engine)).replaceAll('":', '" = ')}\n}\n`;
  writeFileSync(settings, Object.entries(REGISTRIES).map(hostBlock).join(""));

  const elsewhere = ["OPENTOFU_API", "GITHUB_RAW", "GITHUB_API"].map((name) => [`TFLOCKGUARD_${name}_URL`, origin]);
  const registry: LoopbackRegistry = {
    env: {
      ...(Object.fromEntries(elsewhere) as Record<string, string>),
      TFLOCKGUARD_TERRAFORM_REGISTRY_URL: `${origin}/terraform`,
      TFLOCKGUARD_OPENTOFU_REGISTRY_URL: `${origin}/opentofu`,
      TFLOCKGUARD_CACHE_DIR: path.join(scratch, "cache"),
      TF_CLI_CONFIG_FILE: settings,
      CHECKPOINT_DISABLE: "1",
    },
    requests: [],
    hashes: (name, version, platforms) =>
      [
        ...platforms.map((platform) => packageOf(name, version, platform).h1),
        ...platformsOf(name, version).map((platform) => `zh:${packageOf(name, version, platform).zh}`),
        `zh:${MANIFEST}`,
      ].sort(),
    close: () => (server.close(), server.closeAllConnections()),
  };
  return registry;
}
