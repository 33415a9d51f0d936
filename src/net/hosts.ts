import { shellLine } from "../common/shell.js";
import { domainToASCII } from "node:url";
import { code } from "../common/wording.js";
import { REGISTRIES } from "../common/registries.js";
import { baseUrl, type Environment } from "./environment.js";
import { RequestFailure } from "./failure.js";

const PUBLIC_URL_VARIABLES = new Map([
  [REGISTRIES.terraform, "TFLOCKGUARD_TERRAFORM_REGISTRY_URL"],
  [REGISTRIES.opentofu, "TFLOCKGUARD_OPENTOFU_REGISTRY_URL"],
]);

/** Which registry hosts may be contacted, where they are, and their tokens. A pull request decides none of it. */
export class AllowedHosts {
  private readonly allowed: Set<string>;

  constructor(
    privateHosts: readonly string[] = [],
    readonly env: Environment = process.env,
  ) {
    const listed = [...privateHosts, ...(env.TFLOCKGUARD_REGISTRY_HOSTS ?? "").split(/[\s,]+/)];
    this.allowed = new Set([...PUBLIC_URL_VARIABLES.keys(), ...listed.map(normalHost).filter(Boolean)]);
  }

  allows(host: string): boolean {
    return this.allowed.has(normalHost(host));
  }

  /** Throws a `RequestFailure` for a host that is not allowed. */
  urlOf(host: string): URL {
    if (!this.allows(host)) throw notAllowed(host);
    const name = normalHost(host);
    const variable = PUBLIC_URL_VARIABLES.get(name) ?? this.variableFor("TFLOCKGUARD_REGISTRY_URL_", name);
    return baseUrl(this.env, variable, `https://${name}`);
  }

  /** Whether a URL lies at the base URL of an allowed registry, which may be a mirror. */
  isRegistryOrigin({ origin }: URL): boolean {
    return [...this.allowed].some((host) => this.urlOf(host).origin === origin);
  }

  tokenOf(host: string): string | undefined {
    return this.env[this.variableFor("TF_TOKEN_", normalHost(host))]?.trim() || undefined;
  }

  /** Terraform also reads a variable that keeps the host's hyphens, or has it in another case. */
  private variableFor(prefix: string, host: string): string {
    const spellsHost = (name: string): boolean =>
      name.startsWith(prefix) &&
      normalHost(name.slice(prefix.length).replaceAll("__", "-").replaceAll("_", ".")) === host;
    return Object.keys(this.env).find(spellsHost) ?? variableName(prefix, host);
  }
}

/** Terraform's spelling of a host in a variable name. */
export function variableName(prefix: string, host: string): string {
  return prefix + host.replaceAll("-", "__").replaceAll(".", "_");
}

export function notAllowed(host: string): RequestFailure {
  return new RequestFailure(
    "host-not-allowed",
    `${code(host)} was not contacted, because it is not an allowed registry host.`,
    `If you trust it, pass ${code(shellLine(["--registry-host", host]))}, or add it to the Action's \`registry-hosts\`.`,
  );
}

/** Lower case and punycode, without a scheme or the default port; empty if it is no host name. */
function normalHost(text: string): string {
  const [, name = "", port] = /^(?:https:\/\/)?([^\s/:@?#\\]+)(?::(\d+))?\/?$/.exec(text.trim()) ?? [];
  const ascii = domainToASCII(name);
  return ascii && port && port !== "443" ? `${ascii}:${port}` : ascii;
}
