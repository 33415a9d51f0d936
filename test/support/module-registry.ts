import { zipSync } from "fflate";
import { vi } from "vitest";
import { scratchDirectory, serve } from "./server.js";

/** Stands in for the public services while the test runs. `modules` holds files by module and version. */
export async function serveModules(modules, routes = {}) {
  const server = await serve({
    "/.well-known/terraform.json": { "providers.v1": "/", "modules.v1": "/m/" },
    ...routes,
  });
  for (const [name, releases] of Object.entries(modules)) {
    const versions = Object.keys(releases).map((version) => ({ version }));
    server.routes[`/m/${name}/versions`] = { modules: [{ versions }] };
    for (const [version, files] of Object.entries(releases)) {
      const zip = zipSync(Object.fromEntries(Object.entries(files).map(([file, text]) => [file, Buffer.from(text)])));
      const archive = `/archives/${name}/${version}.zip`;
      server.routes[`/m/${name}/${version}/download`] = (response) =>
        response.writeHead(204, { "x-terraform-get": archive }).end();
      server.routes[archive] = (response) => response.end(zip);
    }
  }
  for (const name of ["TERRAFORM_REGISTRY", "OPENTOFU_REGISTRY", "GITHUB_RAW", "GITHUB_API"])
    vi.stubEnv(`TFLOCKGUARD_${name}_URL`, server.url);
  vi.stubEnv("TFLOCKGUARD_CACHE_DIR", scratchDirectory());
  return server;
}
