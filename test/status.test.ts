import { expect, test } from "vitest";
import { audit, brief, pullRequest } from "./support/scratch.js";
import { lock, pinnedTo, root, settings, under } from "./support/terraform.js";

const requiring = (version) => `terraform {\n  required_providers {\n    random = { version = "${version}" }\n  }\n}\n`;
const calling = (source) => `module "m" {\n  source = "${source}"\n}\n`;
const callers = (amount, files = {}) =>
  Object.assign(
    {},
    ...Array.from({ length: amount }, (_, index) =>
      under(`live/r${index}`, root({ "main.tf": calling("../../shared"), ...files }, `r${index}`)),
    ),
  );
const without = (files) => Object.fromEntries(Object.keys(files).map((name) => [name, null]));

test("a change to a shared module is judged in every root, and reported once", async () => {
  const report = await pullRequest(
    { ...callers(12), ...under("other", root()), "shared/main.tf": requiring(">= 3.0") },
    { "shared/main.tf": requiring(">= 3.6.3") },
  );
  expect(brief(report)).toEqual(["lock-version-mismatch new shared/main.tf:3"]);
  expect(report.findings[0].roots).toHaveLength(12);
  expect(report.findings[0].message).toContain("Do likewise in the 11 other roots");
  expect(report.roots).toHaveLength(12);
});

test("deleting a file or the whole of a module affects its callers", async () => {
  const files = { ...callers(1), "shared/main.tf": "", "shared/more.tf": "" };
  expect((await pullRequest(files, { "shared/more.tf": null })).roots).toHaveLength(1);
  expect(brief(await pullRequest(files, { shared: null }))).toEqual(["config-invalid new live/r0/main.tf:2"]);
});

test("a finding points at the line that the change wrote", async () => {
  const report = await pullRequest(root(), { ".terraform.lock.hcl": lock({ random: "4.0.0" }) });
  expect(brief(report)).toContain("lock-version-mismatch new .terraform.lock.hcl:2");
});

test("a finding is worsened when its severity rises", async () => {
  const files = root({ "versions.tf": settings({ random: ">= 3.0" }), ".tflockguard.yml": "lock-files: optional" });
  expect(brief(await pullRequest(files, { ".terraform.lock.hcl": null }))).toEqual([
    "constraint-loose worsened versions.tf:6",
  ]);
});

test("an old error in one root does not make a new warning in another block", async () => {
  const bare = (state) => ({
    "main.tf": `terraform {\n  required_version = "~> 1.9"\n  backend "${state}" {}\n}\n${calling("../shared")}`,
  });
  const report = await pullRequest(
    { ...under("a", bare("s3")), "shared/main.tf": requiring(">= 3.0") },
    { ...under("b", { ...bare("gcs"), ".terraform.lock.hcl": lock() }), "shared/outputs.tf": "" },
  );
  expect(report.verdict).toBe("pass");
  expect(report.findings[0]).toMatchObject({
    rule: "constraint-loose",
    status: "worsened",
    severity: "warning",
    roots: ["a", "b"],
  });
});

test("the change that mends a broken file is not blamed for the debt behind it", async () => {
  const files = { "versions.tf": settings({ random: ">= 3.0" }), "main.tf": "locals {\n" };
  expect((await pullRequest(files, { "main.tf": "locals {}\n" })).verdict).toBe("pass");
});

test("a root whose backend lies behind a new syntax error stays a root", async () => {
  const report = await pullRequest({ "a/main.tf": settings(), "b/main.tf": "" }, { "a/main.tf": `}\n${settings()}` });
  expect(report.findings[0]).toMatchObject({ rule: "config-invalid", roots: ["a"] });
});

test("a .gitignore or version file affects only the roots whose verdict it moves", async () => {
  const files = {
    "a/main.tf": settings(),
    ...under("b", root()),
    ".gitignore": "",
    ".tool-versions": "terraform 1.9.0\nnodejs 20\n",
  };
  expect(
    (await pullRequest(files, { ".gitignore": "*.log\n", ".tool-versions": "terraform 1.9.0\nnodejs 24\n" })).roots,
  ).toEqual([]);
  expect(brief(await pullRequest(files, { ".gitignore": "*.log\n*.lock.hcl\n" }))).toEqual([
    "lock-ignored new .gitignore:2",
  ]);
});

test("roots with identical locks are matched by their state when they move", async () => {
  const before = { ...under("a", root({}, "one")), ...under("b", root({}, "two")) };
  const { changes } = await pullRequest(before, {
    ...without(before),
    ...under("x", root({}, "two")),
    ...under("y", root({}, "one")),
  });
  expect(changes.map(({ kind, fromRoot, root }) => `${kind} ${fromRoot} ${root}`)).toEqual([
    "renamed b x",
    "renamed a y",
  ]);
});

test("a root that loses its lock while it moves is caught", async () => {
  const before = under("a", root());
  expect(brief(await pullRequest(before, { ...without(before), "b/versions.tf": settings() }))).toEqual([
    "lock-removed new b/versions.tf:1",
  ]);
});

test("a move to OpenTofu is a change of source, and makes no old finding new", async () => {
  const files = root({ "versions.tf": settings({ random: ">= 3.0" }) });
  const report = await pullRequest(files, {
    ".terraform.lock.hcl": lock({ random: "3.6.2" }, "registry.opentofu.org"),
  });
  expect(brief(report)).toEqual(["constraint-loose existing versions.tf:6"]);
  expect(report.changes).toMatchObject([
    { kind: "source", fromAddress: "registry.terraform.io/hashicorp/random", risk: "low" },
  ]);
});

test("an OpenTofu root that loses its lock is still an OpenTofu root", async () => {
  const report = await pullRequest(
    root({ ".terraform.lock.hcl": lock({ random: "3.6.2" }, "registry.opentofu.org") }),
    { ".terraform.lock.hcl": null },
  );
  expect(report.changes).toMatchObject([{ kind: "unlocked", address: "registry.opentofu.org/hashicorp/random" }]);
  expect(report.roots).toMatchObject([{ engine: "opentofu" }]);
});

test("a first lock on a later major is still a major upgrade", async () => {
  const report = await pullRequest({ "versions.tf": settings({ random: "~> 2.0" }) }, root());
  expect(report.changes).toMatchObject([{ kind: "locked", to: "3.6.2" }]);
  expect(brief(report)).toContain("provider-major-upgrade new .terraform.lock.hcl:2");
});

test.for([
  ["v1.2.0", "v2.0.0", "major", "warning"],
  ["net-v1.2.0", "net-v1.3.0", "minor", "notice"],
  ["1234567", "7654321", "constraint", "notice"],
])("a module ref from %s to %s is %s", async ([from, to, kind, severity]) => {
  const at = (ref) => ({ "main.tf": calling(`git::https://example.com/net.git?ref=${ref}`) });
  expect(await pullRequest(root(at(from)), at(to))).toMatchObject({
    changes: [{ kind, from, to }],
    findings: [{ rule: "module-upgrade", severity }],
  });
});

test("a change of required_version is listed", async () => {
  const { changes } = await pullRequest(root(), { "versions.tf": settings().replace("~> 1.9", "~> 1.10") });
  expect(changes).toMatchObject([{ subject: "core", kind: "constraint", toConstraint: "~> 1.10" }]);
});

test("each side of a conflict gets a finding, and a bystander none", async () => {
  const report = await audit(
    root({
      "main.tf": calling("./a"),
      "a/main.tf": requiring(">= 1.0") + calling("../b"),
      "b/main.tf": requiring("~> 2.0"),
    }),
  );
  expect(brief(report)).toEqual(["constraint-conflict new b/main.tf:3", "constraint-conflict new versions.tf:6"]);
});

test("a root that moves among the examples, and is called there, is still the same root", async () => {
  const files = (version) => ({
    ...pinnedTo("aws", version),
    "main.tf": 'resource "aws_eip" "a" {\n  vpc = true\n}\n',
  });
  const report = await pullRequest(under("live", files("5.100.0")), {
    ...Object.fromEntries(Object.keys(under("live", files(""))).map((name) => [name, null])),
    ...under("examples/app", files("6.0.0")),
    "examples/use/main.tf": 'module "m" {\n  source = "../app"\n}\n',
  });
  expect(report.changes).toContainEqual(expect.objectContaining({ kind: "renamed", fromRoot: "live" }));
  expect(brief(report)).toContain("upgrade-breaks new examples/app/main.tf:2");
});
