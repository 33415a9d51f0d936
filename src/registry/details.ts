import { REGISTRIES } from "../common/registries.js";
import { baseUrl, type Environment } from "../net/environment.js";
import { asList, asText, isObject, objectsIn, parseObject, required, textsIn } from "../net/json.js";
import { DAY_MS, providerName, type RegistryClient } from "./client.js";
import type { ModuleName } from "./modules.js";

/** What a registry says of a version beyond the protocol. Each public registry has its own API for it. */
export interface VersionDetails {
  /** Left out if the registry has not indexed the version yet. */
  publishedAt?: Date;
  /** The URL of the source repository. */
  source?: string;
  warnings: string[];
  guides: { name: string; url: string }[];
}

export function versionDetails(
  registry: RegistryClient,
  address: string,
  version: string,
  withGuides: boolean,
): Promise<VersionDetails> {
  return providerName(address).host === REGISTRIES.opentofu
    ? openTofuDetails(registry, address, version, withGuides)
    : terraformDetails(registry, address, version);
}

function terraformDetails(registry: RegistryClient, address: string, version: string): Promise<VersionDetails> {
  const { host, namespace, type } = providerName(address);
  const page = `https://${REGISTRIES.terraform}/providers/${namespace}/${type}/${encodeURIComponent(version)}`;
  return registry.get(address, [version], {
    parse: (text) => {
      const reply = parseObject(text);
      const guides = objectsIn(host === REGISTRIES.terraform ? reply.docs : [])
        .flatMap(({ category, slug }) => (category === "guides" && /^[\w.-]+$/.exec(asText(slug) ?? "")) || [])
        .map((name) => ({ name, url: `${page}/docs/guides/${name}` }));
      return { publishedAt: dateOf(reply.published_at), source: asText(reply.source), warnings: [], guides };
    },
    maxAgeMs: DAY_MS,
  });
}

async function openTofuDetails(
  { run: { http, env } }: RegistryClient,
  address: string,
  version: string,
  withGuides: boolean,
): Promise<VersionDetails> {
  const { namespace, type } = providerName(address);
  const provider = openTofuDocs(env, `providers/${namespace}/${type}/`);
  const [details, guides] = await Promise.all([
    http.get({
      url: new URL("index.json", provider),
      parse: (text) => {
        const reply = parseObject(text);
        const entry = objectsIn(required(asList(reply.versions))).find(({ id }) => id === `v${version}`);
        // Every hashicorp/* provider gets this warning, because OpenTofu builds it under an alias.
        const warnings = textsIn(reply.warnings).filter((warning) => !/^You are using opentofu\//.test(warning));
        if (reply.is_blocked === true) warnings.push("This provider is blocked.");
        // OpenTofu's forks only build the releases. The notes and the issues stay with the makers.
        const isFork = namespace !== "opentofu" && asText(reply.link)?.startsWith("https://github.com/opentofu/");
        const source = isFork ? undefined : asText(reply.link);
        return { publishedAt: entry && dateOf(entry.published), source, warnings };
      },
      isCurrent: ({ publishedAt }) => publishedAt !== undefined,
    }),
    withGuides
      ? http
          .get({
            url: new URL(`v${encodeURIComponent(version)}/index.json`, provider),
            parse: parseGuides,
            maxAgeMs: DAY_MS,
          })
          // The changelog usually links the guide too.
          .catch(() => [])
      : [],
  ]);
  return { ...details, guides };
}

/** When a module's version was published. Undefined if the registry has not indexed it yet. */
export function modulePublishedAt(
  registry: RegistryClient,
  { host, namespace, name, system }: ModuleName,
  version: string,
): Promise<Date | undefined> {
  if (host !== REGISTRIES.opentofu) {
    const parse = (text: string): Date => dateOf(parseObject(text).published_at);
    return registry.ask(host, "modules.v1", [namespace, name, system, version], { parse, maxAgeMs: DAY_MS });
  }
  const bare = (text = ""): string => text.replace(/^v/, "");
  return registry.run.http.get({
    url: openTofuDocs(registry.run.env, `modules/${namespace}/${name}/${system}/index.json`),
    parse: (text) => {
      const listed = objectsIn(required(asList(parseObject(text).versions)));
      const entry = listed.find(({ id }) => bare(asText(id)) === bare(version));
      return entry && dateOf(entry.published);
    },
    isCurrent: (date) => date !== undefined,
  });
}

function openTofuDocs(env: Environment, path: string): URL {
  const api = baseUrl(env, "TFLOCKGUARD_OPENTOFU_API_URL", "https://api.opentofu.org");
  return new URL(`registry/docs/${path}`.toLowerCase(), api);
}

function parseGuides(text: string): VersionDetails["guides"] {
  const { docs } = parseObject(text);
  return objectsIn(isObject(docs) && docs.guides).map((guide) => ({
    name: asText(guide.name) ?? "",
    url: asText(guide.edit_link) ?? "",
  }));
}

function dateOf(value: unknown): Date {
  const date = new Date(required(asText(value)));
  return required(Number.isNaN(date.getTime()) ? undefined : date);
}
