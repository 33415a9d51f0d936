// Small, well-formatted configurations.

export function settings(providers = { random: "~> 3.6" }, state = "state") {
  const entries = Object.entries(providers).map(
    ([name, version]) => `    ${name} = {\n      source  = "hashicorp/${name}"\n      version = "${version}"\n    }\n`,
  );
  return `terraform {
  required_version = "~> 1.9"
  required_providers {
${entries.join("")}  }
  backend "local" {
    path = "${state}.tfstate"
  }
}
`;
}

export function lock(versions = { random: "3.6.2" }, host = "registry.terraform.io") {
  const entry = ([name, version]) =>
    `provider "${host}/hashicorp/${name}" {\n  version = "${version}"\n  hashes = [\n    "h1:${name}${version}",\n    "zh:${name}${version}",\n    "zh:${name}${version}z",\n  ]\n}\n`;
  return Object.entries(versions).map(entry).join("\n");
}

/** The files, placed in a directory. */
export function under(directory, files) {
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [`${directory}/${name}`, content]));
}

/** A root with nothing to report, unless `files` gives it something. */
export function root(files = {}, state = "state") {
  return { "versions.tf": settings(undefined, state), ".terraform.lock.hcl": lock(), ...files };
}

/** The two files that put a root on exactly one version of a provider. */
export function pinnedTo(name, version) {
  return { "versions.tf": settings({ [name]: version }), ".terraform.lock.hcl": lock({ [name]: version }) };
}
