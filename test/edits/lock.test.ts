import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { compareLocks } from "../../scripts/locks/compare.js";
import { CATALOGUE, samplesOf } from "../../scripts/locks/samples.js";
import { git, repository, scratch, writeFiles } from "../support/scratch.js";
import { under } from "../support/terraform.js";
import { requireTool } from "../support/tools.js";
import { calling, gitApply, LOCK, read, requiring, rootOf, run, serveRegistry, unitOf } from "./support.js";

const WIDGETS = { "acme/widget": ["1.2.0", "1.10.0", "1.11.0-rc.1", "2.0.0"] };
const MAIN = rootOf({ "acme/widget": "~> 1.2" });
const OLD = ["acme/widget", "1.2.0", "~> 1.2"];
const NEWEST = ["acme/widget", "1.10.0", "~> 1.2"];
const lock = (directory, ...flags) => run("lock", directory, "--platform", "linux_amd64", ...flags);

test.for([
  ["terraform", "terraform"],
  ["opentofu", "tofu"],
])("on random roots it writes what %s does", async ([engine, binary], context) => {
  requireTool(context, binary);
  const registry = await serveRegistry(CATALOGUE.providers, CATALOGUE.modules);
  const outcomes = await Promise.all(samplesOf(7, 4).map((sample) => compareLocks(sample, engine, registry)));
  expect(outcomes).toContain("same bytes");
});

test("each package is downloaded once for all roots, and a second run changes nothing", async () => {
  const registry = await serveRegistry(WIDGETS);
  const directory = scratch({ "a/main.tf": MAIN, "b/main.tf": MAIN, "c/main.tf": MAIN });
  expect(await lock(directory, "--platform", "darwin_arm64")).toMatchObject({ status: 0 });
  for (const root of "abc")
    expect(read(directory, `${root}/${LOCK}`)).toBe(registry.lockOf([NEWEST], ["linux_amd64", "darwin_arm64"]));
  expect((await lock(directory)).output).toContain("Nothing was changed.");
  expect(registry.downloads()).toHaveLength(2);
});

test("it drops stale and unused entries, says so, and moves nothing that fits", async () => {
  const registry = await serveRegistry({ ...WIDGETS, "acme-labs/zeta": ["1.0.0", "2.0.0"] });
  const directory = scratch({
    "main.tf": rootOf({ "acme/widget": "~> 1.2", "acme-labs/zeta": "~> 2.0" }),
    [LOCK]: registry.lockOf([["acme/gone", "1.0.0", "1.0.0"], OLD, ["acme-labs/zeta", "1.0.0", "~> 1.0"]]),
  });
  const { output } = await lock(directory);
  expect(read(directory)).toBe(registry.lockOf([OLD, ["acme-labs/zeta", "2.0.0", "~> 2.0"]]));
  expect(output).toMatch(/zeta` 1\.0\.0 .*unpinned.*2\.0\.0[^]*gone` 1\.0\.0 is dropped.*unpins/);
});

test("an unused entry that the policy ignores stays", async () => {
  const registry = await serveRegistry(WIDGETS);
  const text = registry.lockOf([["acme/gone", "1.0.0", "1.0.0"], OLD]);
  const policy = "ignore:\n  - { rule: lock-entry-unused, reason: still in the state }\n";
  const directory = scratch({ "main.tf": MAIN, [LOCK]: text, ".tflockguard.yml": policy });
  expect(await lock(directory)).toMatchObject({ status: 0 });
  expect(read(directory)).toBe(text);
});

test("a move to OpenTofu keeps the version, downloads nothing, and says where no key signs", async () => {
  const registry = await serveRegistry({ "acme/widget": { "1.2.0": { flaw: "no key" }, "1.10.0": {} } });
  const directory = scratch({ "main.tf": MAIN, [LOCK]: registry.lockOf([OLD]) });
  expect((await lock(directory, "--engine", "opentofu")).output).toContain("taken unsigned");
  expect(read(directory)).toBe(registry.lockOf([OLD], undefined, "registry.opentofu.org"));
  expect(registry.downloads()).toEqual([]);
});

test("line ends and a byte order mark stay", async () => {
  const registry = await serveRegistry(WIDGETS);
  const saved = (platforms) => `\ufeff${registry.lockOf([OLD], platforms).replaceAll("\n", "\r\n")}`;
  const directory = scratch({ "main.tf": MAIN, [LOCK]: saved(["darwin_arm64"]) });
  await lock(directory);
  expect(read(directory)).toBe(saved(["darwin_arm64", "linux_amd64"]));
});

test("a lock that git ignores keeps its version, and an ignored file adds its providers", async () => {
  const registry = await serveRegistry({ ...WIDGETS, "hashicorp/null": ["3.0.0"] });
  const directory = repository({ "main.tf": MAIN, ".gitignore": `${LOCK}\n*_override.tf\n` });
  writeFiles(directory, { [LOCK]: registry.lockOf([OLD]), "a_override.tf": requiring({ "hashicorp/null": "3.0.0" }) });
  expect((await lock(directory)).output).toContain("keeps the lock out of git");
  expect(read(directory)).toBe(registry.lockOf([OLD, ["hashicorp/null", "3.0.0", "3.0.0"]]));
});

const DECLINED = [
  ["a bad signature", { "1.2.0": { flaw: "bad signature" } }, {}, /signature.*publisher/],
  ["no key", { "1.2.0": { flaw: "no key" } }, {}, /no signing key/],
  ["a package that is not the signed one", { "1.2.0": { flaw: "other package" } }, {}, /does not match/],
  ["a missing platform", { "1.2.0": { platforms: ["darwin_arm64"] } }, {}, /no package .* for `linux_amd64`/],
  ["no release that fits", ["2.0.0"], {}, /satisfies `~> 1.2` \(bad\/main.tf:3\).*newest release is 2.0.0/],
  ["a withdrawn version", ["1.10.0"], { hashes: ["1.2.0"] }, /does not list .* 1.2.0/],
  ["a version edited by hand", ["1.2.0", "2.0.0"], { hashes: ["2.0.0"] }, /not those of the registry/],
  ["a foreign h1: alone", ["1.2.0"], { hashes: ["2.0.0", "h1"] }, /not those of the registry/],
  ["a conflict in the lock", ["1.2.0"], { files: { [LOCK]: "<<<<<<< HEAD\n" } }, /lock.hcl:1: .*Restore/],
  ["a syntax error", ["1.2.0"], { files: { "b.tf": "resource {{" } }, /b.tf:1: .*cannot be read/],
  ["a bad constraint", ["1.2.0"], { files: { "main.tf": rootOf({ "acme/widget": "^1" }) } }, /is no constraint/],
  ["an unread module", ["1.2.0"], { files: { "b.tf": calling("acme/gone/aws") } }, /b.tf:2: .*was not read/],
  [
    "a private host",
    ["1.2.0"],
    { files: { "main.tf": rootOf({ "a.invalid/a/b": "1" }) } },
    /--registry-host a.invalid/,
  ],
  ["a symlink for a lock", ["1.2.0"], { files: { [LOCK]: { symlink: "shared" }, shared: "" } }, /is a symlink/],
];

test.for(DECLINED)("a root with %s is declined, and the other is written", async ([, releases, given, reason]) => {
  const registry = await serveRegistry({ "acme/widget": releases, "acme/sound": ["1.0.0"] });
  const [version, scheme = ""] = given.hashes ?? [];
  const hashes =
    version && registry.hashes("acme/widget", version, ["linux_amd64"]).filter((h) => h.startsWith(scheme));
  const directory = repository({
    ...under("bad", { "main.tf": MAIN, [LOCK]: hashes ? registry.lockOf([[...OLD, hashes]]) : null, ...given.files }),
    "good/main.tf": rootOf({ "acme/sound": "1.0.0" }),
  });
  const { output, status } = await lock(directory);
  expect(output.split(/^Declined, .*\n {2}Root bad\n/m)[1]).toMatch(reason);
  expect(status).toBe(1);
  expect(git(directory, "status", "--short")).toBe(`?? good/${LOCK}`);
});

test("the lone h1: of another platform is recognised", async () => {
  const registry = await serveRegistry(WIDGETS);
  const [lone] = registry.hashes("acme/widget", "1.2.0", ["darwin_amd64"]);
  const directory = scratch({ "main.tf": MAIN, [LOCK]: registry.lockOf([[...OLD, [lone]]]) });
  await lock(directory);
  expect(read(directory)).toBe(registry.lockOf([OLD], ["darwin_amd64", "linux_amd64"]));
});

test("a Terragrunt unit starts from its module's lock and gets its own, unless it keeps none", async () => {
  const registry = await serveRegistry(WIDGETS);
  const directory = repository({
    ...under("modules/a", { "main.tf": MAIN, [LOCK]: registry.lockOf([OLD], ["darwin_arm64"]) }),
    "modules/b/main.tf": MAIN,
    "a/terragrunt.hcl": unitOf("../modules/a"),
    "b/terragrunt.hcl": unitOf("../modules/b", "  copy_terraform_lock_file = false\n"),
  });
  expect(await lock(directory)).toMatchObject({ status: 0, output: expect.stringContaining("keeps no lock") });
  expect(git(directory, "status", "--short")).toBe(`?? a/${LOCK}`);
  expect(read(directory, `a/${LOCK}`)).toBe(registry.lockOf([OLD], ["darwin_arm64", "linux_amd64"]));
});

test("--dry-run writes nothing, and git applies its diff whatever the directories are called", async () => {
  const registry = await serveRegistry(WIDGETS);
  const names = ["a b", 'é "q"\\', "line\nbreak"];
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  const directory = repository({
    ...Object.fromEntries(names.map((name) => [`${name}/main.tf`, MAIN])),
    ...under("crlf", { "main.tf": MAIN, [LOCK]: crlf(registry.lockOf([["acme/widget", "2.0.0", "2.0.0"]]).trim()) }),
  });
  const { output } = await lock(directory, "--dry-run");
  expect(git(directory, "status", "--short")).toBe("");
  expect(gitApply(directory, output)).toBe(0);
  for (const name of names) expect(read(directory, `${name}/${LOCK}`)).toBe(registry.lockOf([NEWEST]));
  expect(read(directory, `crlf/${LOCK}`)).toBe(crlf(registry.lockOf([NEWEST])));
});

test("a root outside a sparse checkout is declined", async () => {
  await serveRegistry(WIDGETS);
  const directory = repository({ "in/main.tf": MAIN, "out/main.tf": MAIN });
  git(directory, "sparse-checkout", "set", "in");
  expect(await lock(directory)).toMatchObject({ status: 1, output: expect.stringContaining("sparse checkout") });
  expect(existsSync(path.join(directory, "in", LOCK))).toBe(true);
});

test("a platform that is none is refused", async () => {
  await expect(run("lock", scratch(), "--platform", "linux/amd64")).rejects.toThrow("such as linux_amd64");
});

test("a unit with a generated file that is not known is locked, and loses no entry", async () => {
  const registry = await serveRegistry(WIDGETS);
  const other = ["acme/other", "1.0.0", "1.0.0"];
  const generate = 'generate "p" {\n  path     = "provider.tf"\n  contents = run_cmd("./providers")\n}\n';
  const directory = scratch({ "terragrunt.hcl": generate, "main.tf": MAIN, [LOCK]: registry.lockOf([other]) });
  expect(await lock(directory)).toMatchObject({
    status: 0,
    output: expect.stringContaining("could not be worked out"),
  });
  expect(read(directory)).toBe(registry.lockOf([other, NEWEST]));
});
