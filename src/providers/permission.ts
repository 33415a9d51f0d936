import { globMatcher } from "../common/globs.js";
import { REGISTRIES } from "../common/registries.js";

/**
 * Whether a provider's binaries may run: `named` by one of the `probe` globs, or by `default`. A glob without a host
 * stands for the public registries alone, since anyone can call a namespace on their own host `hashicorp`.
 */
export function mayProbe(address: string, globs: readonly string[] = []): "named" | "default" | "no" {
  const wanted = globs.map((glob) => glob.toLowerCase());
  if (wanted.includes("none")) return "no";
  const [host = "", namespace, type] = address.toLowerCase().split("/");
  const isPublic = Object.values(REGISTRIES).includes(host);
  const names = [address.toLowerCase(), ...(isPublic ? [`${namespace}/${type}`] : [])];
  if (names.some(globMatcher(wanted))) return "named";
  return isPublic && namespace === "hashicorp" ? "default" : "no";
}
