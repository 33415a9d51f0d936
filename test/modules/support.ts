// Registries and git hosts on loopback. Every https:// address that git is given leads there, and SSH leads nowhere.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { vi } from "vitest";
import { review } from "../../src/index.js";
import { ModuleLibrary } from "../../src/modules/library.js";
import { attempt, RequestFailure } from "../../src/net/failure.js";
import { withRun } from "../../src/net/run.js";
import { parseModuleSource } from "../../src/terraform/module-source.js";
import { Origin } from "../forges/github/mock/origin.js";
import { GIT_ROUTES, gitRedirection, serveGit } from "../support/git-host.js";
import { serveModules } from "../support/module-registry.js";
import { repository, writeFiles } from "../support/scratch.js";
import { scratchDirectory } from "../support/server.js";
import { settings } from "../support/terraform.js";

export { call } from "../estate/estate.js";

export async function hosts(modules = {}, routes = {}) {
  const server = await serveModules(modules, routes);
  const env = { ...gitRedirection(server.url), GIT_SSH_COMMAND: "false", TFLOCKGUARD_OPENTOFU_API_URL: server.url };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return {
    ...server,
    /** Serves a repository at `HOST/PATH`. Each key of `history` is a ref below `refs/`, and a commit on the one before. */
    publish(address, history) {
      const origin = new Origin(scratchDirectory());
      const commits = {};
      let parent;
      for (const [ref, files] of Object.entries(history)) {
        parent = commits[ref.split("/").at(-1)] = origin.commit("draft", parent, files);
        mkdirSync(path.dirname(path.join(origin.directory, "refs", ref)), { recursive: true });
        writeFileSync(path.join(origin.directory, "refs", ref), `${parent}\n`);
      }
      rmSync(path.join(origin.directory, "refs/heads/draft"));
      const backend = (response, request) => serveGit(origin.directory, response, request);
      for (const route of GIT_ROUTES)
        for (const name of [address, `${address}.git`]) server.routes[`/${name}${route}`] = backend;
      return { origin, commits, backend };
    },
    /** The paths that were asked for since it was last called. */
    asked: () => server.requests.splice(0).map((request) => request.path),
  };
}

/** A module that says which one it is. */
export const saying = (text, file = "main.tf") => ({ [file]: `# ${text}` });
export const withInputs = (...names) => ({
  "main.tf": names.map((name) => `variable "${name}" {\n  default = null\n}\n`).join(""),
});

/** Fetches each `source` or `[source, version]` in one run. Gives "VERSION: what it says", or "KIND: the failure". */
export function fetched(sources, { engine = "terraform", ...options } = {}) {
  return withRun(options, (run) => {
    const library = new ModuleLibrary(run);
    const fetchOne = async ([source, text]) => {
      const mount = await attempt(library.fetch({ source: parseModuleSource(source), version: { text } }, engine));
      if (mount instanceof RequestFailure) return `${mount.kind}: ${mount.message}`;
      const said = mount.tree.text(path.posix.join(mount.directory, "main.tf"))?.slice(2);
      return `${[mount.ref, mount.version].filter(Boolean).join(" ")}: ${said}`;
    };
    return Promise.all(sources.map((each) => fetchOne([each].flat())));
  });
}

export const kinds = (outcomes) => outcomes.map((outcome) => outcome.split(":")[0]);

/** A repository whose last commit changes a root's `main.tf` from one text to the other. */
export const bumped = (before, after) =>
  repository({ "versions.tf": settings({}), "main.tf": before }, { "main.tf": after });

export function reviewed(directory, options = {}, untracked = {}) {
  writeFiles(directory, untracked);
  return review({ path: directory, base: "HEAD~", probe: ["none"], ...options });
}

export const changesOf = ({ changes }) =>
  changes.map(({ address, kind, from, to, coverage, risk }) => `${address} ${kind} ${from} ${to} ${coverage} ${risk}`);

export const problemsOf = ({ findings }) =>
  findings
    .filter(({ rule, severity }) => severity !== "notice" && rule !== "module-upgrade")
    .map(({ rule, address, argument }) => [rule, address, argument].filter(Boolean).join(" "));

export const gapsOf = ({ gaps }) => gaps.map(({ code, message }) => `${code}: ${message}`);
