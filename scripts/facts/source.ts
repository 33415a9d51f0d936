// Where provider builds come from.
import { withRun } from "../../src/net/run.js";
import { verifiedChecksums } from "../../src/registry/checksums.js";
import { RegistryClient } from "../../src/registry/client.js";
import { PLATFORM, unpackBinary } from "../../src/registry/packages.js";
import { typeOf } from "./catalogue.js";
import { conda } from "./conda.js";

export interface BuildSource {
  /** `provider` is `namespace/type`. */
  versions(provider: string): Promise<string[]>;
  /** Puts the build somewhere under `directory`, and returns the path of its binary. */
  fetch(provider: string, version: string, directory: string): Promise<string>;
}

/** `conda-forge`, or the host of a provider registry. */
export function openSource(name: string): BuildSource {
  if (name === "conda-forge") return conda;
  const options = { registryHosts: [name] };
  return {
    versions: (provider) =>
      withRun(options, async (run) => (await new RegistryClient(run).versions(`${name}/${provider}`)).versions),
    fetch: (provider, version, directory) =>
      withRun(options, async (run) => {
        const checksums = await verifiedChecksums(`${name}/${provider}`, version, PLATFORM, run);
        return unpackBinary(checksums, typeOf(provider), directory, run);
      }),
  };
}
