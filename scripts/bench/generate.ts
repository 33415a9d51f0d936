// Made-up repositories whose size grows along one dimension.
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { commitEach } from "../modules/generate.js";

const times = (amount: number, make: (index: number) => string): string =>
  Array.from({ length: amount }, (_, index) => make(index)).join("\n");

const settings = (name: string, version: string): string => `terraform {
  required_version = "~> 1.9"
  backend "s3" {
    key = "${name}.tfstate"
  }
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "${version}"
    }
  }
}
`;

const LOCK = `provider "registry.terraform.io/hashicorp/aws" {
  version = "5.100.0"
  hashes = [
${times(15, (index) => `    "${index ? "zh" : "h1"}:${String(index).repeat(64).slice(0, 64)}",`)}
  ]
}
`;

const resources = (amount: number): string =>
  times(
    amount,
    (index) =>
      `resource "aws_sqs_queue" "q${index}" {\n  name = "\${var.name}-${index}"\n  tags = {\n    team = "platform"\n  }\n}\n`,
  );
const call = (name: string, source: string): string => `module "${name}" {\n  source = "${source}"\n}\n`;

function write(directory: string, files: Record<string, string>): void {
  mkdirSync(directory, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(directory, name), text);
}

function writeRoot(top: string, name: string, main: string): void {
  write(path.join(top, "live", name), {
    "versions.tf": settings(name, "~> 5.0"),
    ".terraform.lock.hcl": LOCK,
    "main.tf": main,
  });
}

/** Each writes a repository, and gives the flags that it needs. */
export const SHAPES: Record<string, (top: string, size: number) => string[] | void> = {
  roots(top: string, size: number): void {
    for (let index = 0; index < size; index++) writeRoot(top, `r${index}`, resources(10));
  },
  callers(top: string, size: number): void {
    write(path.join(top, "modules", "queue"), { "main.tf": resources(100) + 'resource "random_pet" "a" {}\n' });
    for (let index = 0; index < size; index++) writeRoot(top, `r${index}`, call("queue", "../../modules/queue"));
  },
  findings(top: string, size: number): void {
    writeRoot(
      top,
      "r",
      times(size, (index) => call(`m${index}`, `acme/m${index}/aws`)),
    );
  },
  /** Nine resources for each unit of size, which at 10,000 is just under the 10 MB limit. */
  "file size"(top: string, size: number): void {
    writeRoot(top, "r", resources(size * 9));
  },
  /** As many findings, each with an ignore of its own in the policy. */
  ignores(top: string, size: number): void {
    const calls = Array.from({ length: size }, (_, index) => [`m${index}.tf`, call(`m${index}`, `acme/m${index}/aws`)]);
    writeRoot(top, "r", "");
    write(path.join(top, "live", "r"), Object.fromEntries(calls) as Record<string, string>);
    const ignore = (index: number): string => `- rule: module-unpinned\n  path: "**/m${index}.tf"\n  reason: Old`;
    write(top, { ".tflockguard.yml": `ignore:\n${times(size, ignore)}\n` });
  },
  /** A provider upgrade whose plan replaces every resource, with 2 kB of values for each. */
  plan(top: string, size: number): string[] {
    writeRoot(top, "r", resources(size));
    commitEach(top, [{ "live/r/.terraform.lock.hcl": LOCK.replace("5.100.0", "5.99.0") }]);
    const values = { policy: "x".repeat(1000) };
    const changes = Array.from({ length: size }, (_, index) => ({
      ...{ address: `aws_sqs_queue.q${index}`, mode: "managed", type: "aws_sqs_queue", name: `q${index}` },
      provider_name: "registry.terraform.io/hashicorp/aws",
      change: { actions: ["delete", "create"], before: values, after: values, replace_paths: [["name"]] },
    }));
    const plan = { format_version: "1.2", planned_values: {}, resource_changes: changes };
    write(path.join(top, "live", "r"), { ".terraform.lock.hcl": LOCK, "plan.json": JSON.stringify(plan) });
    return ["--base=HEAD", "--plan=live/r=live/r/plan.json"];
  },
};
