import type { Engine } from "./result.js";

/** The public registry of each engine. */
export const REGISTRIES: Record<Engine, string> = {
  terraform: "registry.terraform.io",
  opentofu: "registry.opentofu.org",
};
