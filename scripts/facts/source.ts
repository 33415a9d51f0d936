// Where provider builds come from.
import { HttpClient } from "../../src/evidence/http/client.js";
import { downloadBuild } from "../../src/evidence/probe/download.js";
import { RegistryClient } from "../../src/evidence/registry/client.js";
import { RegistryHosts } from "../../src/evidence/registry/hosts.js";
import { conda } from "./conda.js";

const DEADLINE_MS = 15 * 60_000;

export interface Source {
  /** `provider` is `namespace/type`. */
  versions(provider: string): Promise<string[]>;
  /** Puts the build somewhere under `directory`, and returns the path of its binary. */
  fetch(provider: string, version: string, directory: string): Promise<string>;
}

/** `conda-forge`, or the host of a provider registry. */
export function openSource(name: string): Source {
  if (name === "conda-forge") return conda;
  const hosts = new RegistryHosts([name]);
  return {
    async versions(provider) {
      const http = new HttpClient({ deadlineMs: DEADLINE_MS });
      const list = await new RegistryClient(http, hosts).versions(`${name}/${provider}`).finally(() => http.close());
      return list.versions;
    },
    async fetch(provider, version, directory) {
      const options = { directory, hosts, deadlineMs: DEADLINE_MS };
      return (await downloadBuild(`${name}/${provider}`, { version, hashes: [] }, options)).binary;
    },
  };
}
