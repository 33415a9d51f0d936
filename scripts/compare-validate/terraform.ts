// Runs the real Terraform against one provider build.
import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { cleanupOnExit } from "../../src/common/cleanup.js";
import type { TypeKey } from "../../src/providers/facts/types.js";
import { QUIET_ENVIRONMENT } from "../../src/providers/probe/dummies.js";
import { typeOf } from "../facts/catalogue.js";
import { type Origin, render, type Resource, type Schema, VARIABLES_FILE } from "./configuration.js";

/** azurerm cannot plan without this block, although validation does not miss it. */
const AZURERM_BLOCK = `provider "azurerm" {
  subscription_id = "00000000-0000-0000-0000-000000000000"
  features {}
}
`;

const NAMINGS = [
  /^"(?<named>[\w.]+)": this field cannot be set/,
  /expected "?(?<named>[\w.]+)"? to be one of .*, got (?<got>.*)/,
  /^Path: (?<named>.*)\nGiven Value: (?<got>.*)/m,
  /^Attribute (?<named>.*) value must be one of: .*, got: (?<got>.*)/m,
];

export interface Problem {
  summary: string;
  detail: string;
  origin: Origin;
}

interface Diagnostic {
  severity: string;
  summary: string;
  detail?: string;
  range?: { filename: string; start: { line: number } };
}

/** Runs a command behind the sandbox's, and parses what it prints. Validation and reviews exit with 1 on findings. */
export function runJson<T>(sandbox: string[], words: string[], cwd: string, env: NodeJS.ProcessEnv = {}): Promise<T> {
  const [command = "", ...args] = [...sandbox, ...words];
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 500_000_000 };
  return new Promise((resolve, reject) => {
    const child = execFile(command, args, options, (error, stdout) => {
      stop();
      if (stdout.trim().startsWith("{")) resolve(JSON.parse(stdout) as T);
      else reject(new Error(error?.message ?? `${words.join(" ")} printed no JSON.`));
    });
    const stop = cleanupOnExit(() => child.kill());
  });
}

export function writeRoot(directory: string, provider: string, version: string): void {
  const requirement = `${typeOf(provider)} = { source = "${provider}", version = "${version}" }`;
  mkdirSync(directory, { recursive: true });
  writeFileSync(
    path.join(directory, "versions.tf"),
    `terraform {\n  required_providers {\n    ${requirement}\n  }\n}\n`,
  );
  writeFileSync(path.join(directory, "variables.tf"), VARIABLES_FILE);
  if (typeOf(provider) === "azurerm") writeFileSync(path.join(directory, "provider.tf"), AZURERM_BLOCK);
}

export class Terraform {
  private readonly env: NodeJS.ProcessEnv;

  constructor(
    private readonly directory: string,
    { provider, version, binary }: { provider: string; version: string; binary: string },
    private readonly sandbox: string[],
  ) {
    const plugins = path.join(directory, "plugins");
    const settings = path.join(directory, "settings.tfrc");
    writeRoot(directory, provider, version);
    mkdirSync(plugins);
    symlinkSync(binary, path.join(plugins, `terraform-provider-${typeOf(provider)}`));
    // An override needs no `init`, and so no network.
    writeFileSync(settings, `provider_installation {\n  dev_overrides {\n    "${provider}" = "${plugins}"\n  }\n}\n`);
    this.env = { TF_CLI_CONFIG_FILE: settings, CHECKPOINT_DISABLE: "1", HOME: directory, ...QUIET_ENVIRONMENT };
  }

  async schemas(): Promise<Map<TypeKey, Schema>> {
    type ByType = Record<string, { block: Schema }>;
    type Provider = { provider: { block: Schema }; resource_schemas: ByType; data_source_schemas: ByType };
    const reply = await this.run<{ provider_schemas: Record<string, Provider> }>("providers", "schema");
    const schemas = new Map<TypeKey, Schema>();
    for (const { provider, resource_schemas, data_source_schemas } of Object.values(reply.provider_schemas)) {
      schemas.set("provider", provider.block);
      for (const [type, { block }] of Object.entries(resource_schemas)) schemas.set(`resource.${type}`, block);
      for (const [type, { block }] of Object.entries(data_source_schemas)) schemas.set(`data.${type}`, block);
    }
    return schemas;
  }

  async validate(resources: Iterable<Resource>): Promise<Problem[]> {
    const { text, origins } = render(resources);
    writeFileSync(path.join(this.directory, "main.tf"), text);
    const { diagnostics } = await this.run<{ diagnostics: Diagnostic[] }>("validate");
    const errors = diagnostics.filter((d) => d.severity === "error");
    return errors.map(({ summary, detail = "", range }) => {
      const origin = range?.filename === "main.tf" ? origins[range.start.line] : undefined;
      if (!origin) throw new Error(`terraform validate failed outside the resources: ${summary}: ${detail}`);
      return { summary, detail, origin: namedIn(`${summary}\n${detail}`, origin, origins) ?? origin };
    });
  }

  private run<T>(...args: string[]): Promise<T> {
    return runJson<T>(this.sandbox, ["terraform", ...args, "-json"], this.directory, this.env);
  }
}

/** The first plugin SDK points at the resource, and later ones at no argument inside a set. The text names it. */
function namedIn(text: string, { resource, path: around }: Origin, origins: Origin[]): Origin | undefined {
  const { named, got = "" } = NAMINGS.map((naming) => naming.exec(text)?.groups).find(Boolean) ?? {};
  const name = named?.replace(/\.\d+|\[\d+\]|\[Value\(.*?\)\](?=\.|$)/g, "");
  if (!name) return undefined;
  const holders = origins.filter((other) => other.resource === resource && other.item?.value?.includes(got));
  const inside = holders.filter(({ path }) => `${path.join(".")}.`.startsWith(around.join(".")));
  return (
    inside.find(({ path }) => path.join(".") === name) ??
    inside.find(({ path }) => path.at(-1) === name) ??
    holders.find(({ path }) => path.join(".") === name)
  );
}
