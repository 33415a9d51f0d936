// The providers that are bundled, and which of their releases are probed.
import { existsSync } from "node:fs";
import semver from "semver";
import { groupBy, unique } from "../../src/common/collections.js";
import { packageFile } from "../../src/common/package.js";

export interface CatalogueEntry {
  /** `namespace/type` */
  provider: string;
  /** The oldest release of interest. Left out: the first of the newest major. */
  from?: string;
  /** conda-forge is not asked for it, so it has facts only once a refresh has run against a registry. */
  registryOnly?: true;
  /** Its builds are large or many, so only every tenth minor of the two newest majors is probed. */
  large?: true;
}

export const CATALOGUE: CatalogueEntry[] = [
  { provider: "hashicorp/aws", from: "3.0.0", large: true },
  { provider: "hashicorp/azurerm", from: "1.44.0", large: true },
  { provider: "hashicorp/google", from: "4.0.0", large: true },
  { provider: "hashicorp/kubernetes", from: "1.11.0" },
  { provider: "hashicorp/helm", from: "1.2.0" },
  { provider: "hashicorp/random", from: "2.1.0" },
  { provider: "hashicorp/tls", from: "2.0.0" },
  { provider: "hashicorp/dns", from: "2.1.1" },
  { provider: "hashicorp/null", from: "2.1.0" },
  { provider: "hashicorp/local", from: "1.2.0" },
  { provider: "integrations/github", from: "4.31.0" },
  // Older releases of these are left to the live probe.
  { provider: "hashicorp/azuread", from: "3.0.0" },
  { provider: "hashicorp/time", from: "0.10.0" },
  { provider: "hashicorp/http", from: "3.0.0" },
  { provider: "hashicorp/archive", from: "2.0.0" },
  { provider: "hashicorp/external", from: "2.0.0" },
  { provider: "hashicorp/cloudinit", from: "2.0.0" },
  { provider: "hashicorp/vault", from: "5.0.0" },
  { provider: "grafana/grafana", from: "4.0.0" },
  { provider: "cyrilgdn/postgresql", from: "1.26.0" },
  { provider: "cloudflare/cloudflare", registryOnly: true, large: true },
  { provider: "datadog/datadog", registryOnly: true, large: true },
  { provider: "pagerduty/pagerduty", registryOnly: true, large: true },
  { provider: "digitalocean/digitalocean", registryOnly: true, large: true },
  { provider: "auth0/auth0", registryOnly: true, large: true },
  { provider: "gitlabhq/gitlab", registryOnly: true },
  { provider: "fastly/fastly", registryOnly: true },
  { provider: "azure/azapi", registryOnly: true },
  { provider: "mongodb/mongodbatlas", registryOnly: true },
  { provider: "keycloak/keycloak", registryOnly: true },
  { provider: "kreuzwerker/docker", registryOnly: true },
  { provider: "gavinbunney/kubectl", registryOnly: true },
  { provider: "terraform-provider-openstack/openstack", registryOnly: true },
];

/** Those that have facts in `data/facts`, or should have. */
export function bundledEntries(): CatalogueEntry[] {
  return CATALOGUE.filter(
    ({ provider, registryOnly }) => !registryOnly || existsSync(packageFile("data", "facts", provider)),
  );
}

export function typeOf(provider: string): string {
  return provider.slice(provider.indexOf("/") + 1);
}

/** Stable releases from the entry's oldest on, ascending. */
export function eligible({ from }: CatalogueEntry, available: string[]): string[] {
  const stable = semver.sort(unique(available).filter((v) => semver.valid(v) && !semver.prerelease(v)));
  const oldest = from ?? `${semver.major(stable.at(-1) ?? "0.0.0")}.0.0`;
  return stable.filter((version) => semver.gte(version, oldest));
}

/** The first and last release of each major, and the last patch of each minor that is due. */
export function selectVersions(entry: CatalogueEntry, available: string[]): string[] {
  const majors = [...groupBy(eligible(entry, available), (version) => semver.major(version)).values()];
  const chosen = majors.flatMap((releases, index) => {
    const minors = [...groupBy(releases, (v) => semver.minor(v)).values()].map(
      (patches) => patches.at(-1) ?? patches[0],
    );
    const tenths = [...groupBy(minors, (v) => Math.floor(semver.minor(v) / 10)).values()].slice(1).map(([v]) => v);
    const between = !entry.large ? minors : index >= majors.length - 2 ? tenths : [];
    return [releases[0], ...between, ...releases.slice(-1)];
  });
  return unique(chosen);
}
