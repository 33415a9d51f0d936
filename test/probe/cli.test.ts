// The live probe through the built command line. The builds are served under a namespace that has no bundled facts.
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test, type TestContext } from "vitest";
import { packageFile } from "../../src/common/package.js";
import { scratchDirectory } from "../support/server.js";
import { expectAllEnded, hangingBinary, realBuild } from "./binaries.js";
import { type Registry, serveProvider, sha256 } from "./registry.js";

const REQUEST = `resource "tls_cert_request" "site" {
  key_algorithm   = "RSA"
  private_key_pem = file("site.pem")
  subject {
    common_name = "example.com"
  }
}
`;

const POD = `resource "kubernetes_pod" "web" {
  metadata {
    name = "web"
  }
  spec {
    container {
      name  = "web"
      image = "web:1"
    }
  }
}
`;

interface Report {
  risk: string;
  findings: { rule: string; line: number; argument?: string }[];
  gaps: { code: string; message: string }[];
}

/** A repository whose work tree moves `acme/TYPE` from the registry's first release to its second. */
function upgrade(registry: Registry, type: string, main: string, hashes = registry.hashes): string {
  const directory = scratchDirectory();
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: directory });
  const pin = (version = ""): void => {
    const requirement = `${type} = { source = "acme/${type}", version = "${version}" }`;
    const entry = `version = "${version}"\n  hashes = ${JSON.stringify(hashes(version))}`;
    writeFileSync(
      path.join(directory, "versions.tf"),
      `terraform {\n  required_providers {\n    ${requirement}\n  }\n}\n`,
    );
    writeFileSync(
      path.join(directory, ".terraform.lock.hcl"),
      `provider "registry.terraform.io/acme/${type}" {\n  ${entry}\n}\n`,
    );
  };
  const [from, to] = Object.keys(registry.zips);
  writeFileSync(path.join(directory, "main.tf"), main);
  pin(from);
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--quiet", "--no-gpg-sign", "--message", "Base");
  pin(to);
  return directory;
}

function start(directory: string, env: Record<string, string>, flags = ["--probe", "acme/*"]) {
  const args = [packageFile("dist", "cli.js"), "--base", "HEAD", "--root", ".", "--format", "json", ...flags];
  let finish: (output: { stdout: string; stderr: string }) => void;
  const output = new Promise<Parameters<typeof finish>[0]>((resolve) => (finish = resolve));
  const options = { cwd: directory, env: { PATH: process.env.PATH, ...env } };
  return {
    output,
    child: execFile(process.execPath, args, options, (_, stdout, stderr) => finish({ stdout, stderr })),
  };
}

async function check(...args: Parameters<typeof start>) {
  const { child, output } = start(...args);
  const { stdout, stderr } = await output;
  const { findings, gaps, risk } = JSON.parse(stdout) as Report;
  const impacts = findings.filter(({ rule }) => rule.startsWith("upgrade-"));
  return { status: child.exitCode, stderr, risk, impacts, gaps: gaps.map(({ message }) => message).join("\n") };
}

function serveTls(context: TestContext): Promise<Registry> {
  return serveProvider("acme/tls", {
    "3.1.0": realBuild(context, "tls", "3.1.0"),
    "4.0.4": realBuild(context, "tls", "4.0.4"),
  });
}

const downloads = ({ requests }: Registry): string[] =>
  requests.map(({ path }) => path).filter((path) => path.endsWith(".zip"));

test("finds the line that an upgrade breaks, shows progress, and downloads once", async (context) => {
  const registry = await serveTls(context);
  const directory = upgrade(registry, "tls", REQUEST);
  const first = await check(directory, registry.env);
  expect(first).toMatchObject({ status: 1, impacts: [{ rule: "upgrade-breaks", line: 2, argument: "key_algorithm" }] });
  expect(first.stderr).toContain("Downloading registry.terraform.io/acme/tls 4.0.4");
  expect((await check(directory, registry.env)).impacts).toEqual(first.impacts);
  expect(downloads(registry)).toEqual(["/3.1.0.zip", "/4.0.4.zip"]);
});

test("finds the resource that an upgrade replaces", async (context) => {
  const registry = await serveProvider("acme/kubernetes", {
    "1.13.3": realBuild(context, "kubernetes", "1.13.3"),
    "2.0.3": realBuild(context, "kubernetes", "2.0.3"),
  });
  const { impacts } = await check(upgrade(registry, "kubernetes", POD), registry.env);
  expect(impacts).toContainEqual(
    expect.objectContaining({ rule: "upgrade-replaces", line: 5, argument: "spec.automount_service_account_token" }),
  );
});

test("a package that the lock does not list is a gap, and does not run", async () => {
  const hanging = hangingBinary();
  const registry = await serveProvider("acme/tls", { "3.1.0": hanging.binary, "4.0.4": hanging.binary });
  const result = await check(
    upgrade(registry, "tls", REQUEST, (version) => [`zh:${sha256(version)}`]),
    registry.env,
  );
  expect(result).toMatchObject({ risk: "high", impacts: [], gaps: expect.stringContaining("`zh:` hashes") });
  expect(hanging.started()).toEqual([]);
});

test("a cancelled run ends the provider and does not pass", async () => {
  const hanging = hangingBinary();
  const registry = await serveProvider("acme/tls", { "3.1.0": hanging.binary, "4.0.4": hanging.binary });
  const { child } = start(upgrade(registry, "tls", REQUEST), registry.env);
  await expect.poll(hanging.started, { timeout: 60_000 }).toHaveLength(2);
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([null, "SIGTERM"]);
  await expectAllEnded(hanging);
});

test("nothing is downloaded unless --probe names the provider, nor offline", async () => {
  const { binary } = hangingBinary();
  const registry = await serveProvider("acme/tls", { "3.1.0": binary, "4.0.4": binary });
  const directory = upgrade(registry, "tls", REQUEST);
  for (const flags of [[], ["--probe", "hashicorp/*"], ["--probe", "acme/*", "--offline"]]) {
    expect((await check(directory, registry.env, flags)).gaps).toContain("no provider facts");
  }
  expect(downloads(registry)).toEqual([]);
});
