import { code } from "../common/wording.js";
import type { DocumentRequest, HttpRequest } from "../net/client.js";
import { RequestFailure } from "../net/failure.js";
import { asList, asText, isObject, objectsIn, parseObject, required, textsIn } from "../net/json.js";
import { notAllowed, variableName } from "../net/hosts.js";
import type { Run } from "../net/run.js";

export const DAY_MS = 24 * 60 * 60_000;

interface ProviderName {
  host: string;
  namespace: string;
  type: string;
}

interface VersionList {
  /** In no order. */
  versions: string[];
  /** Free text, such as word that the provider has moved. */
  warnings: string[];
}

interface ProviderPackage {
  filename: string;
  /** The zip's SHA-256 in hex, which is its `zh:` hash. */
  shasum: string;
  /** For `HttpClient.download`. It carries no token, and may go to whichever host the registry names. */
  download: HttpRequest;
  /** The list of every platform's checksum, on the same terms. */
  shasums?: HttpRequest;
  /** Its detached signature. */
  signature?: HttpRequest;
  /** The publisher's OpenPGP keys, in ASCII armour. */
  keys: string[];
  /** `h1:` and `zh:` hashes by platform, which only OpenTofu's protocol gives. */
  hashes: Map<string, string[]>;
}

/** Splits `host/namespace/type`. The parts go into URLs, so anything but a plain name is refused. */
export function providerName(address: string): ProviderName {
  const [, host, namespace, type] = /^([^/]+)\/([\p{L}\p{N}_-]+)\/([\p{L}\p{N}_-]+)$/u.exec(address) ?? [];
  if (host && namespace && type) return { host, namespace, type };
  throw new RequestFailure("not-found", `${code(address)} is no registry address.`, "Check the provider's `source`.");
}

/** The provider registry protocol. Addresses are `host/namespace/type`; every failure is a `RequestFailure`. */
export class RegistryClient {
  constructor(readonly run: Run) {}

  /** A list on disk that lacks `wanted` may predate it, so it is fetched anew. */
  versions(address: string, wanted?: string): Promise<VersionList> {
    return this.get(address, ["versions"], {
      parse: (text) => {
        const reply = parseObject(text);
        const versions = objectsIn(required(asList(reply.versions))).map(({ version }) => required(asText(version)));
        return { versions: versions.map((version) => version.replace(/^v/, "")), warnings: textsIn(reply.warnings) };
      },
      isCurrent: ({ versions }) => !wanted || versions.includes(wanted),
    });
  }

  /** `os` and `arch` are Go's names, such as `linux` and `amd64`. */
  packageOf(address: string, version: string, os: string, arch: string): Promise<ProviderPackage> {
    return this.get(address, [version, "download", os, arch], {
      parse: (text, url) => {
        const reply = parseObject(text);
        const [shasums, signature] = [asText(reply.shasums_url), asText(reply.shasums_signature_url)];
        const keys = objectsIn(isObject(reply.signing_keys) && reply.signing_keys.gpg_public_keys);
        const platforms = Object.entries(isObject(reply.packages) ? reply.packages : {});
        return {
          filename: required(asText(reply.filename)),
          shasum: required(/^[0-9a-f]{64}$/i.exec(asText(reply.shasum) ?? "")?.[0]).toLowerCase(),
          download: fileRequest(required(asText(reply.download_url)), url),
          shasums: shasums ? fileRequest(shasums, url) : undefined,
          signature: signature ? fileRequest(signature, url) : undefined,
          keys: textsIn(keys.map((key) => key.ascii_armor)),
          hashes: new Map(platforms.map(([name, listed]) => [name, textsIn(isObject(listed) && listed.hashes)])),
        };
      },
      // Download URLs may be signed, and expire.
      maxAgeMs: 0,
    });
  }

  /** A document below the provider's path in the registry's API. */
  async get<T>(address: string, segments: string[], reading: Omit<DocumentRequest<T>, keyof HttpRequest>): Promise<T> {
    const { host, namespace, type } = providerName(address);
    return this.ask(host, "providers.v1", [namespace, type, ...segments], reading);
  }

  /** A document of one of a registry's services, which its discovery document locates. */
  async ask<T>(
    host: string,
    service: "providers.v1" | "modules.v1",
    segments: string[],
    reading: Omit<DocumentRequest<T>, keyof HttpRequest>,
  ): Promise<T> {
    const api = await this.getFrom(host, {
      url: new URL(".well-known/terraform.json", this.run.hosts.urlOf(host)),
      parse: (text, url) => new URL(required(asText(parseObject(text)[service])).replace(/\/*$/, "/"), url),
      maxAgeMs: DAY_MS,
    });
    return this.getFrom(host, { ...reading, url: new URL(segments.map(encodeURIComponent).join("/"), api) });
  }

  private async getFrom<T>(host: string, request: DocumentRequest<T>): Promise<T> {
    const { origin } = this.run.hosts.urlOf(host);
    const mayFollow = (url: URL): boolean =>
      url.origin === origin || (url.protocol === "https:" && this.run.hosts.allows(url.host));
    // Discovery may name another host for the API. That one needs its own permission, and gets its own token.
    if (!mayFollow(request.url)) throw notAllowed(request.url.host);
    const tokenHost = request.url.origin === origin ? host : request.url.host;
    try {
      return await this.run.http.get({ ...request, mayFollow, token: this.run.hosts.tokenOf(tokenHost) });
    } catch (error) {
      if (!(error instanceof RequestFailure) || error.kind !== "unauthorized") throw error;
      const variable = variableName("TF_TOKEN_", tokenHost);
      throw new RequestFailure(error.kind, error.message, `Set ${code(variable)} to a token that can read it.`);
    }
  }
}

function fileRequest(location: string, registry: URL): HttpRequest {
  const url = new URL(location, registry);
  if (url.protocol !== "https:" && url.protocol !== registry.protocol) throw new Error("Downloads need https.");
  return { url, mayFollow: () => true };
}
