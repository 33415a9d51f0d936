import { onTestFinished, vi } from "vitest";
import type { ReviewOptions } from "../../src/index.js";
import { scratchDirectory } from "../support/directory.js";
import { type Route, serve, type TestServer } from "../support/server.js";
import { type Files, lockedRoot, reviewChange } from "./repository.js";

export const API = "/v1/providers/acme/zone";
export const RAW = "/acme/terraform-provider-zone";
export const CHANGELOG = `${RAW}/HEAD/CHANGELOG.md`;
export const RELEASES = "/repos/acme/terraform-provider-zone/releases";
export const ISSUES = "/repos/acme/terraform-provider-zone/issues";
export const LATER = new Date("2024-06-01T00:00Z");
export const MAIN = 'resource "zone_record" "www" {\n  ttl = 60\n}\n';

export const NOTES = `## 2.1.3 (Unreleased)
BUG FIXES:
* provider: Not out yet
## 2.1.2 (Unreleased)
BUG FIXES:
* resource/zone_key: Fix rotation
## 2.1.1
BUG FIXES:
* resource/zone_record: Send updates to the configured server
## 2.1.0
ENHANCEMENTS:
* resource/zone_record: Add \`weight\`
* resource/zone_key: Add \`size\`
## 2.0.0
Read the [upgrade guide](./docs/guides/v2.md).

BREAKING CHANGES:
* resource/zone_record: \`ttl\` is in minutes ([#7](https://github.com/acme/terraform-provider-zone/issues/7))
`;

export const listOf = (...versions: string[]) => ({
  versions: versions.map((version) => ({ version })),
  warnings: null,
});

/** One server stands for every host. */
export async function hosts(routes: Record<string, Route> = {}): Promise<TestServer> {
  const details = { published_at: "2024-05-01T10:00:00Z", source: "https://github.com/acme/terraform-provider-zone" };
  const server = await serve({
    "/.well-known/terraform.json": { "providers.v1": "/v1/providers/" },
    [`${API}/versions`]: listOf("2.1.1", "1.8.0", "2.1.2", "1.9.0", "2.0.0", "2.1.0"),
    [`${API}/2.1.0`]: details,
    [`${API}/2.1.2`]: details,
    [CHANGELOG]: NOTES,
    [ISSUES]: [],
    ...routes,
  });
  for (const name of ["TERRAFORM_REGISTRY", "OPENTOFU_REGISTRY", "OPENTOFU_API", "GITHUB_RAW", "GITHUB_API"]) {
    vi.stubEnv(`TFLOCKGUARD_${name}_URL`, server.url);
  }
  vi.stubEnv("TFLOCKGUARD_REGISTRY_URL_tf_acme_invalid", server.url);
  vi.stubEnv("TFLOCKGUARD_CACHE_DIR", scratchDirectory());
  vi.stubEnv("GITHUB_API_URL", server.url);
  onTestFinished(() => void vi.unstubAllEnvs());
  return server;
}

export function upgrade(from: string, to: string, options: ReviewOptions = {}, files: Files = {}, host?: string) {
  const root = (version: string) => lockedRoot("app", { "acme/zone": version }, host);
  return reviewChange({ ...root(from), "app/main.tf": MAIN, ...files }, root(to), { now: LATER, ...options });
}

export const failures = ({ gaps }: { gaps: { code: string; message: string }[] }) =>
  gaps.filter(({ code }) => code === "request-failed").map(({ message }) => message);
