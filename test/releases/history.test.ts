import { symlinkSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { history } from "../../src/commands/history.js";
import type { History } from "../../src/history/history.js";
import { scratchDirectory } from "../support/directory.js";
import { lockedRoot, Scratch, settings } from "./repository.js";

const terminal = { colour: false, onProgress: () => undefined };
const dns = (version: string, directory = "app", host?: string) =>
  lockedRoot(directory, { "hashicorp/dns": version }, host);

async function text({ directory }: { directory: string }, ...args: string[]): Promise<string> {
  return (await history([directory, ...args], terminal)).output.toString();
}

async function json(repository: { directory: string }, ...args: string[]): Promise<History> {
  return JSON.parse(await text(repository, "--format", "json", ...args));
}

/** The periods of the first root's first provider, as "day status version-or-range". */
async function periods(repository: { directory: string }, ...args: string[]): Promise<string[] | undefined> {
  return (await json(repository, ...args)).roots[0]?.providers[0]?.periods.map(
    ({ from, status, version, constraints }) =>
      `${from?.date.slice(8, 10) ?? "--"} ${status} ${version ?? constraints ?? ""}`.trim(),
  );
}

describe("a root that went from nothing to a lock", () => {
  function story() {
    const repository = new Scratch();
    repository.commit({ "app/main.tf": 'provider "dns" {}\n' });
    repository.commit({ "app/versions.tf": settings({ "hashicorp/dns": "~> 3.0" }) });
    repository.commit({ "app/versions.tf": settings({ "hashicorp/dns": "3.2.4" }) });
    const good = repository.commit(dns("3.2.4"));
    repository.commit({ "app/other.tf": 'resource "dns_ptr_record" "a" {}\n' });
    const bad = repository.commit(dns("3.3.0"), "Bump ##[error]dns");
    repository.commit({ "README.md": "" });
    return { ...repository, good, bad };
  }

  it("has a period for each, with the commits that began and ended it", async () => {
    const repository = story();
    expect(await periods(repository)).toEqual([
      "01 unpinned",
      "02 unpinned ~> 3.0",
      "03 pinned 3.2.4",
      "04 locked 3.2.4",
      "06 locked 3.3.0",
    ]);
    expect((await json(repository)).roots[0]?.providers[0]?.periods.slice(-2)).toMatchObject([
      { from: { sha: repository.good }, until: { sha: repository.bad }, change: null },
      { from: { date: "2024-01-06T12:00:00Z" }, until: null, change: "minor" },
    ]);
    const output = await text(repository);
    expect(output).toMatch(/2024-01-06 12:00 {2}\w{8} {2}3\.3\.0 locked \(minor\) +Bump ## \[error]dns/);
    expect(output).toMatch(/1 version change[^]*was unpinned/);
  });

  it("answers whether anything changed since a date or a commit", async () => {
    const repository = story();
    expect(await periods(repository, "--since", repository.good)).toEqual(["-- locked 3.2.4", "06 locked 3.3.0"]);
    expect(await periods(repository, "--since", "2024-01-06T14:00+03:00")).toEqual([
      "-- locked 3.2.4",
      "06 locked 3.3.0",
    ]);
    expect(await periods(repository, "--since", "2024-01-05", "--head", "HEAD~2")).toEqual(["-- locked 3.2.4"]);
    const output = await text(repository, "--since", "2024-01-07");
    expect(output).toContain("no version change");
    expect(output).not.toContain("unpinned");
    await expect(text(repository, "--since", "2024-02-30")).rejects.toThrow(/neither a date/);
  });

  it("says that a shallow clone cannot tell", async () => {
    const directory = scratchDirectory();
    new Scratch().git("clone", "--depth=1", pathToFileURL(story().directory).href, directory);
    expect(await text({ directory })).toContain("git fetch --unshallow");
  });
});

it("dates a change by its merge, and leaves out what the branch only tried", async () => {
  const repository = new Scratch();
  repository.commit(dns("3.2.4"));
  repository.git("checkout", "-b", "bump");
  repository.commit(dns("3.3.0"));
  repository.commit(dns("3.3.1"));
  repository.git("checkout", "main");
  repository.commit({});
  repository.git("merge", "--no-ff", "--no-edit", "bump");
  expect(await periods(repository)).toEqual(["01 locked 3.2.4", "04 locked 3.3.1"]);
});

it("follows roots through a rename and a move to OpenTofu", async () => {
  const repository = new Scratch();
  repository.commit({ ...dns("3.2.4", "old/dev"), ...dns("3.3.1", "old/prod") });
  repository.commit({ ...dns("3.3.1", "old/dev"), ...dns("3.3.1", "old/prod") });
  repository.commit({ old: null, ...dns("3.3.1", "live/dev"), ...dns("3.3.1", "live/prod") });
  repository.commit(dns("3.3.1", "live/dev", "registry.opentofu.org"));
  expect((await json(repository)).roots.map(({ providers }) => providers)).toMatchObject([
    [
      {
        address: "registry.opentofu.org/hashicorp/dns",
        periods: [{ version: "3.2.4", path: "old/dev" }, { version: "3.3.1" }],
      },
    ],
    [{ periods: [{ version: "3.3.1", path: "old/prod" }] }],
  ]);
});

it("sees constraints in modules that are gone since, and behind symlinks", async () => {
  const repository = new Scratch();
  const module = (version: string) =>
    `terraform {\n  required_providers {\n    dns = { version = "${version}" }\n  }\n}\n`;
  const main = (source: string) => `provider "dns" {}\nmodule "m" {\n  source = "${source}"\n}\n`;
  repository.commit({
    "app/main.tf": main("../lib/a"),
    "lib/a/main.tf": 'module "b" {\n  source = "../b"\n}\n',
    "lib/b/main.tf": module("3.0.0"),
  });
  repository.commit({ "lib/b/main.tf": module("3.1.0") });
  symlinkSync("modules/c", path.join(repository.directory, "link"));
  repository.commit({ lib: null, "app/main.tf": main("../link"), "modules/c/main.tf": module("3.1.0") });
  repository.commit({ "modules/c/main.tf": module("3.2.0") });
  expect(await periods(repository)).toEqual(["01 pinned 3.0.0", "02 pinned 3.1.0", "04 pinned 3.2.0"]);
});

it("guesses nothing for a commit whose lock is broken", async () => {
  const repository = new Scratch();
  repository.commit(dns("3.2.4"));
  repository.commit({ "app/.terraform.lock.hcl": "<<<<<<< HEAD\n" });
  repository.commit(dns("3.3.1"));
  expect(await periods(repository)).toEqual(["01 locked 3.2.4", "02 unreadable", "03 locked 3.3.1"]);
});

it("filters by provider and directory, and refuses a name that matches nothing", async () => {
  const repository = new Scratch();
  repository.commit({
    ...lockedRoot("a", { "hashicorp/dns": "3.2.4", "hashicorp/tls": "4.0.0" }),
    ...dns("3.2.4", "b"),
  });
  for (const name of ["tls", "HashiCorp/t*", "registry.terraform.io/hashicorp/tls"]) {
    expect((await json(repository, "--provider", name)).roots).toMatchObject([
      { path: "a", providers: [{ address: expect.stringContaining("tls") }] },
    ]);
  }
  expect((await json({ directory: path.join(repository.directory, "b") })).roots).toMatchObject([{ path: "b" }]);
  await expect(text(repository, "--provider", "dsn")).rejects.toThrow(/matches no provider.*hashicorp\/dns/);
  await expect(text({ directory: scratchDirectory() })).rejects.toThrow(/not tracked in git/);
});
