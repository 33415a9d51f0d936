// Addresses are kept as lower-case "host/namespace/type" strings.
import { domainToUnicode } from "node:url";
import { perText } from "../common/collections.js";
import { REGISTRIES } from "../common/registries.js";
import type { Engine } from "../common/result.js";

export const BUILT_IN = "terraform.io/builtin/terraform";

const PART = /^[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)*$/u;
const HOST = /^([^\s:/@?#]+)(?::(\d{1,5}))?$/;

const PARSERS = {
  terraform: perText((source) => normalise(source, "terraform")),
  opentofu: perText((source) => normalise(source, "opentofu")),
};

/** Undefined where `init` would reject the source. */
export function parseProviderSource(source: string, engine: Engine): string | undefined {
  return PARSERS[engine](source);
}

function normalise(source: string, engine: Engine): string | undefined {
  const [type = "", namespace = "hashicorp", host = REGISTRIES[engine], ...extra] = source
    .toLowerCase()
    .split("/")
    .reverse();
  const [, name = "", port = "443"] = HOST.exec(host) ?? [];
  const hostname = /^[a-z\d.-]+$/.test(name) ? name : domainToUnicode(name);
  if (extra.length || !hostname || !PART.test(namespace) || !PART.test(type) || type.startsWith("terraform-"))
    return undefined;
  return `${hostname}${Number(port) === 443 ? "" : `:${Number(port)}`}/${namespace}/${type}`;
}

/** What a local name means where no `source` is given. */
export function impliedAddress(localName: string, engine: Engine): string {
  return localName === "terraform" ? BUILT_IN : `${REGISTRIES[engine]}/hashicorp/${localName.toLowerCase()}`;
}

export function hostOf(address: string): string {
  return address.slice(0, address.indexOf("/"));
}

export function typeOf(address: string): string {
  return address.slice(address.lastIndexOf("/") + 1);
}

/** The engine whose public registry an address is in. */
export function engineOf(address: string): Engine | undefined {
  const host = hostOf(address);
  return host === REGISTRIES.terraform ? "terraform" : host === REGISTRIES.opentofu ? "opentofu" : undefined;
}

/** "hashicorp/aws" in either public registry, where it is the same provider; else the whole address. */
export function shortName(address: string): string {
  return engineOf(address) ? address.slice(address.indexOf("/") + 1) : address;
}

/** The ways in which a user may name a provider: whole, without a public registry, or by its type alone. */
export function namesOf(address: string): string[] {
  return [address, shortName(address), typeOf(address)];
}
