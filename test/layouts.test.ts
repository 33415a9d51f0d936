import { describe, expect, test } from "vitest";
import { audit, brief, pullRequest } from "./support/scratch.js";
import { lock, root, settings, under } from "./support/terraform.js";

const BACKEND = { "main.tf": settings() };
const PROVIDER = { "main.tf": 'provider "random" {}\n' };
const calling = (source, more = "") => `module "m" {\n  source = "${source}"\n${more}}\n`;
const required = ({ roots }) =>
  roots.flatMap(({ providers }) =>
    providers.map(({ address, constraints }) => `${address.split("/").pop()} ${constraints}`.trim()),
  );

test.for([
  ["live/a", BACKEND, "certain"],
  ["live/a", PROVIDER, "likely"],
  ["live/a", { "main.tf": 'provider "aws" {\n  alias = "proxy"\n}\n' }, undefined],
  ["live/shop-example", BACKEND, "certain"],
  ["envs/test", BACKEND, "likely"],
  ["examples/a", BACKEND, undefined],
  ["examples/a", root(), "certain"],
  ["app-template", BACKEND, undefined],
  ["{{name}}", BACKEND, undefined],
  ["modules/a", BACKEND, undefined],
  ["modules/a", { ...PROVIDER, ".terraform.lock.hcl": lock() }, undefined],
  [".", PROVIDER, "certain"],
])("the directory %s with %j is %s", async ([directory, files, confidence]) => {
  const { roots } = await audit({ ...under(directory, files), "elsewhere/main.tf": "" });
  expect(roots.map((each) => each.confidence)).toEqual(confidence ? [confidence] : []);
});

test("a stray lock does not make a called module a root", async () => {
  const { roots } = await audit({ ...under("a", root({ "main.tf": calling("../b") })), ...under("b", root()) });
  expect(roots.map(({ path }) => path)).toEqual(["a"]);
});

test("a root that its own test module calls is still a root, and no cycle", async () => {
  const files = {
    "a/main.tf": settings(),
    "a/tests/a.tftest.hcl": `run "r" {\n${calling("./tests/setup").replace(' "m"', "")}}\n`,
    "a/tests/setup/main.tf": calling("../.."),
  };
  expect(brief(await audit(files))).toEqual(["lock-missing new a/main.tf:1"]);
});

test("a missing module is an error in an example, and a gap in a fragment or where git ignores it", async () => {
  expect(brief(await audit({ "examples/main.tf": calling("./absent") }))).toEqual([
    "config-invalid new examples/main.tf:2",
  ]);
  expect(await audit({ "test/fixtures/main.tf": calling("./absent") })).toMatchObject({
    findings: [],
    gaps: [{ code: "unresolved-expression" }],
  });
  expect(await audit(root({ "main.tf": calling("./vendor/a"), ".gitignore": "vendor/\n" }))).toMatchObject({
    findings: [],
    gaps: [{ code: "remote-module" }],
  });
});

test("a source from a variable is followed for each caller", async () => {
  const report = await audit({
    "main.tofu":
      settings() + calling("./pick", '  which = "a"\n') + calling("./pick", '  which = "b"\n').replace('"m"', '"n"'),
    "pick/main.tf": `variable "which" {}\n${calling("../${var.which}")}`,
    "a/main.tf": 'resource "tls_private_key" "a" {}\n',
    "b/main.tf": 'resource "null_resource" "b" {}\n',
  });
  expect(required(report)).toEqual(["null", "random ~> 3.6", "tls"]);
});

test.for([
  [{ ".opentofu-version": "1.9.0\n" }, "opentofu"],
  [{ ".tool-versions": "nodejs 24\nopentofu 1.9.0\n" }, "opentofu"],
  [{ "mise.toml": '[tools]\nopentofu = "1.9"\n' }, "opentofu"],
  [{ ".opentofu-version": "1.9.0\n", "a/.terraform.lock.hcl": lock() }, "terraform"],
  [{ "a/x.tofu": "" }, "opentofu"],
  [{ ".tflockguard.yml": "engine: opentofu", "a/.terraform.lock.hcl": lock() }, "opentofu"],
])("with %j the engine is %s", async ([files, engine]) => {
  expect((await audit({ ...under("a", BACKEND), ...files })).roots[0].engine).toBe(engine);
});

test("a lock that the other engine wrote is one finding that says so", async () => {
  const { findings } = await audit(root(), { engine: "opentofu" });
  expect(findings).toMatchObject([
    { rule: "lock-entry-missing", message: expect.stringMatching(/other engine.*tofu providers lock/) },
  ]);
});

describe("old Terraform", () => {
  const COMMA = 'provider "aws" {\n  version = "2.0.0",\n}\n';

  test("its syntax is an error where anything shows a later version", async () => {
    for (const sign of [
      { "x.tf": "locals {\n  a = var.b\n}\n" },
      { ".terraform-version": "0.12.31" },
      { "x.tf": 'terraform {\n  required_version = ">= 0.12"\n}\n' },
    ]) {
      expect(brief(await audit({ "main.tf": COMMA, ...sign }))).toContain("config-invalid new main.tf:2");
    }
  });

  test.for([
    ["~> 0.12.0", 'in a `provider "aws"` block'],
    ["~> 0.13.0", "`required_providers`"],
  ])("on %s the advice is to pin %s", async ([version, advice]) => {
    const { findings } = await audit({
      "main.tf": `terraform {\n  required_version = "${version}"\n}\nprovider "aws" {}\n`,
    });
    expect(findings.map(({ rule }) => rule)).toEqual(["constraint-missing", "core-predates-locks"]);
    expect(findings[0].message).toContain(advice);
  });

  test("a local path without ./ is followed on 0.11, and an error later", async () => {
    const files = {
      "main.tf": `provider "aws" {}\n${calling("net")}`,
      "net/main.tf": 'resource "tls_private_key" "a" {}\n',
    };
    const old = await audit(files);
    expect(required(old)).toEqual(["aws", "tls"]);
    expect(brief(old)).toContain("core-predates-locks new main.tf:3");
    expect(brief(old).join()).not.toContain("config-invalid");
    expect(brief(await audit({ ...files, ".terraform-version": "1.9.0" }))).toContain("config-invalid new main.tf:3");
  });

  test("a version file that the root does not admit says nothing about it", async () => {
    expect(brief(await audit({ ".terraform-version": "0.11.14", ...under("a", root()) }))).toEqual([]);
  });
});

describe("Terragrunt", () => {
  const APP = { "modules/app/main.tf": 'resource "random_pet" "a" {}\n' };
  const INCLUDE = 'include "root" {\n  path   = find_in_parent_folders("root.hcl")\n  expose = true\n}\n';
  const source = (text, more = "") => `terraform {\n  source = "${text}"\n${more}}\n`;
  const generate = (contents, more = "") =>
    `generate "g" {\n  path = "g.tf"\n${more}  contents = <<-EOF\n${contents}\n  EOF\n}\n`;
  const unit = (text, parent = 'locals {\n  modules = "${get_parent_terragrunt_dir()}/../modules"\n}\n', files = {}) =>
    audit({ ...APP, "live/root.hcl": parent, "live/eu/app/terragrunt.hcl": INCLUDE + text, ...files });
  const SOURCE = source("../../../modules//app");

  test.for([
    "${get_repo_root()}/modules//app",
    "${get_path_to_repo_root()}//modules/app",
    "${get_terragrunt_dir()}/../../../modules/${basename(get_terragrunt_dir())}",
    '${dirname(find_in_parent_folders("root.hcl"))}/../modules/app',
    '${find_in_parent_folders("modules")}//app',
    "${path_relative_from_include()}/../modules/${basename(path_relative_to_include())}",
    "${include.root.locals.modules}//app",
    '${read_terragrunt_config(find_in_parent_folders("root.hcl")).locals.modules}/app',
  ])("the source %s is found", async (text) => {
    const report = await unit(source(text));
    expect([required(report), report.gaps]).toEqual([["random"], []]);
  });

  test.for([
    ['${get_env("MODULES")}/app', "unresolved-expression"],
    ["git::https://example.com/modules.git//app?ref=v1.0.0", "remote-module"],
    ["${get_repo_root()}/../app", "outside-repository"],
  ])("the source %s is a gap, and no alarm", async ([text, code]) => {
    const report = await unit(source(text), generate('provider "random" {}'), {
      "live/eu/app/.terraform.lock.hcl": lock({ random: "3.6.2", tls: "4.0.0" }),
    });
    expect(report).toMatchObject({ findings: [], gaps: [{ code }] });
  });

  test("a finding in generated text points at the line that generates it", async () => {
    const report = await unit(
      SOURCE,
      generate('provider "random" {\n  region  = "${get_env("R")}"\n  version = ">= 3.0"\n}'),
    );
    expect(brief(report)).toContain("constraint-loose new live/root.hcl:6");
  });

  test.for([
    '${run_cmd("x")}',
    '%{ if run_cmd("x") == "" }provider "random" { version = "3.6.2" }%{ endif }',
    'provider "random" {\n  version = "${get_env("V")}"\n}',
  ])("generating %j is a gap, and no missing constraint", async (contents) => {
    const report = await unit(SOURCE, generate(contents));
    expect(report.gaps).toMatchObject([{ code: "unresolved-expression" }]);
    expect(report.findings.filter(({ rule, severity }) => severity !== "notice" && rule !== "lock-missing")).toEqual(
      [],
    );
  });

  test("an unknown part of generated text is not taken for a syntax error", async () => {
    const files = { ...APP, "live/root.hcl": "", "live/eu/app/terragrunt.hcl": INCLUDE + SOURCE };
    const report = await pullRequest(files, {
      "live/root.hcl": generate('locals {\n  tags = {\n    ${get_env("MORE")}\n  }\n}'),
    });
    expect(report.verdict).toBe("pass");
  });

  test("a unit's generate block replaces the included one, and may be switched off", async () => {
    expect(required(await unit(SOURCE + generate('provider "tls" {}'), generate('provider "aws" {}')))).toEqual([
      "random",
      "tls",
    ]);
    expect(required(await unit(SOURCE, generate('provider "aws" {}', "  disable = true\n")))).toEqual(["random"]);
  });

  test("no lock is asked of a unit that keeps none, or whose source brings one", async () => {
    const rules = async (report) => (await report).findings.map(({ rule }) => rule);
    expect(await rules(unit(SOURCE))).toContain("lock-missing");
    expect(await rules(unit(source("../../../modules//app", "  copy_terraform_lock_file = false\n")))).not.toContain(
      "lock-missing",
    );
    expect(await rules(unit(SOURCE, "", { "modules/app/.terraform.lock.hcl": lock() }))).not.toContain("lock-missing");
  });

  test("a parent terragrunt.hcl is no unit, and a change to it affects those below", async () => {
    const files = {
      ...APP,
      "live/terragrunt.hcl": "",
      "live/a/terragrunt.hcl": `include {\n  path = find_in_parent_folders()\n}\n${source("../../modules/app")}`,
    };
    const { roots } = await pullRequest(files, { "live/terragrunt.hcl": generate('provider "tls" {}') });
    expect(roots.map(({ path }) => path)).toEqual(["live/a"]);
  });
});
