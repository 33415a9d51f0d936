// The module registry protocol.
import { asList, asText, objectsIn, parseObject, required } from "../net/json.js";
import { DAY_MS, type RegistryClient } from "./client.js";

export interface ModuleName {
  host: string;
  namespace: string;
  name: string;
  system: string;
}

/** As the registry writes them, in no order. A list on disk that fails `isCurrent` is fetched anew. */
export function moduleVersions(
  registry: RegistryClient,
  module: ModuleName,
  isCurrent?: (versions: string[]) => boolean,
): Promise<string[]> {
  return registry.ask(module.host, "modules.v1", [...pathOf(module), "versions"], {
    parse: (text) => {
      const [first] = objectsIn(required(asList(parseObject(text).modules)));
      return objectsIn(first?.versions).flatMap(({ version }) => asText(version) ?? []);
    },
    isCurrent,
  });
}

/** The source that holds a version. Terraform's registry gives it in a header, and OpenTofu's in the body. */
export function moduleLocation(registry: RegistryClient, module: ModuleName, version: string): Promise<string> {
  return registry.ask(module.host, "modules.v1", [...pathOf(module), version, "download"], {
    header: "x-terraform-get",
    parse: (text, url) => {
      const given = asText(/^\s*\{/.test(text) ? parseObject(text).location : text.trim());
      // A proxy's page is no source, and must not be kept as one.
      const location = required(given && !/[\s<]/.test(given) ? given : undefined);
      return /^\.{0,2}\//.test(location) ? new URL(location, url).href : location;
    },
    maxAgeMs: DAY_MS,
  });
}

function pathOf({ namespace, name, system }: ModuleName): string[] {
  return [namespace, name, system];
}
