// Records fixtures/plans/upgrade.json with real Terraform: applies fixtures/plans/upgrade with old versions of two
// providers that touch only the local disk, then plans with newer ones.
//   npx tsx scripts/record-plan.ts [PLUGIN_DIR]
// PLUGIN_DIR is a filesystem mirror. Without it, the providers come from the registry.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const mirror = process.argv[2] ? [`-plugin-dir=${path.resolve(process.argv[2])}`] : [];
const directory = mkdtempSync(path.join(tmpdir(), "tflockguard-plan-"));
const terraform = (...args: string[]): Buffer =>
  execFileSync("terraform", args, { cwd: directory, env: { ...process.env, CHECKPOINT_DISABLE: "1" } });

function install(versions: Record<string, string>): void {
  const providers = Object.entries(versions).map(([name, version]) => `${name} = { version = "${version}" }\n`);
  writeFileSync(path.join(directory, "versions.tf"), `terraform {\nrequired_providers {\n${providers.join("")}}\n}\n`);
  terraform("init", "-upgrade", ...mirror);
}

try {
  cpSync("fixtures/plans/upgrade", directory, { recursive: true });
  install({ local: "1.3.0", random: "3.1.0" });
  terraform("apply", "-auto-approve");
  install({ local: "2.5.3", random: "3.4.1" });
  terraform("plan", "-out=tfplan", "-var=release=two", "-replace=random_integer.requested");
  writeFileSync("fixtures/plans/upgrade.json", terraform("show", "-json", "tfplan"));
} finally {
  rmSync(directory, { recursive: true, force: true });
}
