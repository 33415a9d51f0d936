// Runs the real Terraform against one provider build.
import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { cleanupOnExit } from "../../src/common/cleanup.js";
import { typeOf } from "../facts/catalogue.js";
import { type Origin, render, type Resource, type Schema, VARIABLES_FILE } from "./configuration.js";

/** azurerm cannot plan without this block, although validation does not miss it. */
const AZURERM_BLOCK = `provider "azurerm" {
  subscription_id = "00000000-0000-0000-0000-000000000000"
  features {}
}
`;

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
    this.env = { TF_CLI_CONFIG_FILE: settings, CHECKPOINT_DISABLE: "1", GOGC: "400" };
  }

  async resourceSchemas(): Promise<Map<string, Schema>> {
    type Reply = { provider_schemas: Record<string, { resource_schemas: Record<string, { block: Schema }> }> };
    const [provider] = Object.values((await this.run<Reply>("providers", "schema")).provider_schemas);
    return new Map(Object.entries(provider?.resource_schemas ?? {}).map(([type, { block }]) => [type, block]));
  }

  async validate(resources: Iterable<Resource>): Promise<Problem[]> {
    const { text, origins } = render(resources);
    writeFileSync(path.join(this.directory, "main.tf"), text);
    const { diagnostics } = await this.run<{ diagnostics: Diagnostic[] }>("validate");
    const errors = diagnostics.filter((d) => d.severity === "error");
    return errors.map(({ summary, detail = "", range }) => {
      const origin = range?.filename === "main.tf" ? origins[range.start.line] : undefined;
      if (!origin) throw new Error(`terraform validate failed outside the resources: ${summary}: ${detail}`);
      // The first plugin SDK points at the resource, and names a read-only argument only in the text.
      const named = /^"([\w.]+)": this field cannot be set/.exec(summary)?.[1]?.replace(/\.\d+/g, "");
      const argument =
        named &&
        origins.find(
          (other) => other?.resource === origin.resource && !other.reference && other.path.join(".") === named,
        );
      return { summary, detail, origin: argument || origin };
    });
  }

  private run<T>(...args: string[]): Promise<T> {
    return runJson<T>(this.sandbox, ["terraform", ...args, "-json"], this.directory, this.env);
  }
}
