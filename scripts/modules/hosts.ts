// Terraform's registry and GitHub on loopback, serving clones. As the real registry does, it names a commit on GitHub.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { gitRedirection, serveGit } from "../../test/support/git-host.js";
import type { Clone } from "./clones.js";

export interface ModuleHosts {
  /** Leads tflockguard, Terraform and git there. */
  env: Record<string, string>;
  /** The path of every request so far. */
  requests: string[];
  close(): void;
}

export async function startHosts(clones: Clone[], scratch: string): Promise<ModuleHosts> {
  const byAddress = new Map(clones.map((clone) => [clone.address, clone]));
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const target = request.url ?? "";
    requests.push(target);
    const [, service, address = "", rest] = /^\/(modules|github\.com)\/((?:[^/]+\/){2}[^/]+)\/(.*)/.exec(target) ?? [];
    const clone = byAddress.get(address);
    const release = clone?.releases.find(({ version }) => rest === `${version.text}/download`);
    const json = (body: object): unknown =>
      response.setHeader("content-type", "application/json").end(JSON.stringify(body));
    if (target === "/.well-known/terraform.json") json({ "modules.v1": "/modules/", "providers.v1": "/providers/" });
    else if (clone && service === "github.com") serveGit(clone.directory, response, request);
    else if (clone && rest === "versions")
      json({ modules: [{ versions: clone.releases.map(({ version }) => ({ version: version.text })) }] });
    else if (release)
      response.writeHead(204, { "x-terraform-get": `git::https://github.com/${address}?ref=${release.commit}` }).end();
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const settings = path.join(scratch, "hosts.tfrc");
  writeFileSync(settings, `host "registry.terraform.io" {\n  services = { "modules.v1" = "${url}/modules/" }\n}\n`);
  const services = ["TERRAFORM_REGISTRY", "OPENTOFU_REGISTRY", "OPENTOFU_API", "GITHUB_RAW", "GITHUB_API"];
  return {
    env: {
      ...Object.fromEntries(services.map((name) => [`TFLOCKGUARD_${name}_URL`, url])),
      ...gitRedirection(url),
      TFLOCKGUARD_CACHE_DIR: path.join(scratch, "cache"),
      TF_CLI_CONFIG_FILE: settings,
      CHECKPOINT_DISABLE: "1",
      no_proxy: "127.0.0.1",
    },
    requests,
    close: () => void server.close().closeAllConnections(),
  };
}
