// Where a module source leads. A pull request writes the source, so nothing of it is used but the parts parsed here.
import { REGISTRIES } from "../common/registries.js";
import type { Engine } from "../common/result.js";
import { code } from "../common/wording.js";
import { RequestFailure } from "../net/failure.js";
import type { ModuleName } from "../registry/modules.js";
import { parseModuleSource } from "../terraform/module-source.js";

export interface GitAddress {
  kind: "git";
  host: string;
  /** Without a leading slash. */
  path: string;
  ref?: string;
  /** Set where the source asks for SSH. */
  ssh?: { user: string; port: string };
}

export interface ArchiveAddress {
  kind: "archive";
  url: URL;
  format: "zip" | "tar";
}

type PackageAddress = GitAddress | ArchiveAddress | ({ kind: "registry" } & ModuleName);

export type ModuleAddress = PackageAddress & {
  /** "." for the top of the package. `*` stands for its only directory. */
  subdirectory: string;
};

const GIT =
  /^(?:git::)?(?:(https|ssh):\/\/)?(?:([^@/]+)@)?([a-z\d][a-z\d.-]*)(?::(\d+)(?=\/))?[:/]\/?([\w.~%][\w.~%+/-]*)$/i;
const REF = /^[\w][\w./+@-]*$/;

/** Throws a `RequestFailure` for a source that is not fetched, whatever its host. */
export function parseAddress(text: string, engine: Engine, defaultRegistry = REGISTRIES[engine]): ModuleAddress {
  const [whole = "", query = ""] = text.split(/\?(.*)/s);
  const [location = "", inside = ""] = whole.replace(/^tfr:\/\/\//, "").split(/(?<!:)\/\/(.*)/s);
  const options = new URLSearchParams(query);
  const subdirectory = inside.replace(/^\/+|\/+$/g, "") || ".";
  const { kind } = parseModuleSource(text);
  if (kind === "registry") {
    const [system = "", name = "", namespace = "", host] = location.replace("tfr://", "").split("/").reverse();
    // Only a tfr:// address can get here with other parts, and they would go into a URL.
    if (![namespace, name, system].every((part) => /^[\w-]+$/.test(part)))
      throw notFetched("Its address is not a namespace, a name and a system.");
    const usual = text.startsWith("tfr:") ? defaultRegistry : REGISTRIES[engine];
    return { kind, host: host?.toLowerCase() ?? usual, namespace, name, system, subdirectory };
  }
  const getter = /^(\w+)(?=::)/.exec(text)?.[1] ?? (kind === "oci" ? kind : undefined);
  if (getter && getter !== "git" && getter !== "https") throw notFetched(`${code(getter)} sources are not fetched.`);
  if (kind === "repository") return gitAddress(location, options, subdirectory);

  const target = location.replace(/^https::/, "");
  const format = options.get("archive") ?? /\.(zip|tgz|tar\.gz|tar)$/.exec(target)?.[1] ?? "";
  if (!/^https?:\/\//.test(target) || !URL.canParse(target) || !/^(zip|tgz|tar\.gz|tar)$/.test(format))
    throw notFetched("Only registry addresses, git repositories, and zip or tar archives over HTTPS are fetched.");
  const url = new URL(`${target}?${query.replace(/(^|&)archive=[^&]*&?/, "$1")}`.replace(/[?&]$/, ""));
  url.username = url.password = "";
  return { kind: "archive", url, format: format === "zip" ? "zip" : "tar", subdirectory };
}

function gitAddress(location: string, options: URLSearchParams, inside: string): ModuleAddress {
  const [, scheme, user, host = "", port, written = ""] = GIT.exec(location) ?? [];
  // In a query, "+" reads as a space, and no ref holds one.
  const ref =
    options
      .get("ref")
      ?.replaceAll(" ", "+")
      .replace(/^HEAD$/, "") || undefined;
  const segments = written.split("/").filter(Boolean);
  if (
    !host ||
    segments.some((segment) => /^(\.\.$|-)/.test(segment)) ||
    (ref && (!REF.test(ref) || ref.includes("..")))
  )
    throw notFetched("Its address is not a plain git address over HTTPS or SSH.");
  if (options.has("sshkey")) throw notFetched(`Sources that carry an ${code("sshkey")} are not fetched.`);
  const isSsh = scheme === "ssh" || (!scheme && user !== undefined);
  // GitHub's shorthand takes a subdirectory after a single slash too.
  const beyond = location.startsWith("github.com/") ? segments.splice(2) : [];
  return {
    kind: "git",
    host: host.toLowerCase() + (port && !isSsh && port !== "443" ? `:${port}` : ""),
    path: segments.join("/"),
    ref,
    ssh: isSsh ? { user: /^\w[\w.-]*$/.exec(user ?? "")?.[0] ?? "git", port: port ? `:${port}` : "" } : undefined,
    subdirectory: [...beyond, inside].join("/"),
  };
}

function notFetched(cause: string): RequestFailure {
  const remedy = `Run ${code("terraform get")} before the check, so that the installed copy is read.`;
  return new RequestFailure("unsupported", cause, remedy);
}

/** The same for every way to write one package's address, and safe to print. */
export function packageName(address: PackageAddress): string {
  if (address.kind === "archive") return address.url.host + address.url.pathname.replace(/\/+/g, "/");
  if (address.kind === "git") return `${address.host}/${address.path.replace(/\.git$/, "")}`;
  const { host, namespace, name, system } = address;
  return `${Object.values(REGISTRIES).includes(host) ? "" : `${host}/`}${namespace}/${name}/${system}`;
}
