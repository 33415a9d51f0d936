import type { Files } from "./mock/origin.js";

/** The `version` is on line 8. The provider is made up, so that no bundled facts about a real one apply. */
export function configuration(constraint: string): string {
  return `terraform {
  required_version = "~> 1.9"
  backend "s3" {}

  required_providers {
    widget = {
      source  = "acme/widget"
      version = "${constraint}"
    }
  }
}
`;
}

export function lock(version: string): string {
  return `provider "registry.terraform.io/acme/widget" {
  version = "${version}"
  hashes = [
    "h1:${Buffer.from(version.padEnd(32)).toString("base64")}",
    "zh:${Buffer.from(version.padEnd(32)).toString("hex")}",
  ]
}
`;
}

/** A root with nothing wrong. */
export function root(directory: string, version = "1.2.0"): Files {
  return {
    [`${directory}/main.tf`]: configuration(`~> ${version.split(".")[0]}.0`),
    [`${directory}/.terraform.lock.hcl`]: lock(version),
  };
}

/** A root whose one problem is `lock-missing`. */
export function unlockedRoot(directory: string): Files {
  return { [`${directory}/main.tf`]: configuration("~> 1.0") };
}

export function many(amount: number, make: (directory: string) => Files, prefix = "live/r"): Files {
  return Object.assign({}, ...Array.from({ length: amount }, (_, index) => make(`${prefix}${index}`)));
}
