// The upgrade rules on bundled facts. fixtures/cases/impact holds one case for each kind of change in a provider;
// these are the ways in which a configuration meets them.
import { describe, expect, test } from "vitest";
import { audit, pullRequest } from "./support/scratch.js";
import { lock, pinnedTo, settings, under } from "./support/terraform.js";

const impacts = ({ findings }) =>
  findings
    .filter(({ rule, severity }) => rule.startsWith("upgrade-") && severity !== "notice")
    .map(({ rule, address, line }) => `${rule} ${address} ${line}`);

const upgrade =
  (name, from, to) =>
  async (files, change = {}) =>
    impacts(await pullRequest({ ...pinnedTo(name, from), ...files }, { ...pinnedTo(name, to), ...change }));

describe("a default that forces replacement", () => {
  const azurerm = upgrade("azurerm", "3.62.1", "4.59.0");
  const address = (body = "", name = "a") => `resource "azurerm_public_ip" "${name}" {\n${body}\n}\n`;
  const REPLACED = ["upgrade-replaces azurerm_public_ip.a 1"];

  test.for([
    ["", REPLACED],
    ["sku = null", REPLACED],
    ["lifecycle { ignore_changes = [tags] }", REPLACED],
    ["sku = var.sku", []],
    ["lifecycle { ignore_changes = [sku] }", []],
    ["lifecycle { ignore_changes = all }", []],
    ["count = 0", []],
  ])("with %j gives %j", async ([body, expected]) => {
    expect(await azurerm({ "main.tf": address(body) })).toEqual(expected);
  });

  test("is not relied on if an override file sets it, or if the base did", async () => {
    expect(await azurerm({ "main.tf": address(), "override.tf": address('sku = "Basic"') })).toEqual([]);
    expect(await azurerm({ "main.tf": address('sku = "Standard"') }, { "main.tf": address() })).toEqual([]);
  });

  test("follows a resource that is moved, and not one that is merely renamed", async () => {
    const moved = "moved {\n  from = azurerm_public_ip.old\n  to   = azurerm_public_ip.a\n}\n";
    expect(await azurerm({ "main.tf": address("", "old") }, { "main.tf": address() + moved })).toEqual(REPLACED);
    expect(await azurerm({ "main.tf": address("", "old") }, { "main.tf": address() })).toEqual([]);
  });

  test("is found in JSON", async () => {
    expect(await azurerm({ "main.tf.json": '{"resource": {"azurerm_public_ip": {"a": {}}}}' })).toEqual(REPLACED);
  });
});

describe("a nested default", () => {
  const azurerm = upgrade("azurerm", "1.44.0", "2.98.0");
  const cluster = (body) => ({
    "main.tf": `resource "azurerm_kubernetes_cluster" "a" {\n${body}\ndefault_node_pool {}\n}\nprovider "azurerm" {\n  features {}\n}\n`,
  });

  test("matters in a dynamic block, and not where the block is absent or new", async () => {
    const dynamic = 'dynamic "network_profile" {\nfor_each = var.x\ncontent {}\n}';
    expect(await azurerm(cluster(dynamic))).toEqual(["upgrade-replaces azurerm_kubernetes_cluster.a 2"]);
    expect(await azurerm(cluster(""))).toEqual([]);
    expect(await azurerm(cluster(""), cluster("network_profile {}"))).toEqual([]);
  });

  test("a provider block that becomes necessary is asked for", async () => {
    expect(await azurerm({ "main.tf": 'data "azurerm_client_config" "a" {}\n' })).toEqual([
      "upgrade-breaks provider.azurerm 4",
    ]);
  });
});

describe("references", () => {
  const aws = upgrade("aws", "5.100.0", "6.0.0");

  test.for([
    ["aws_eip.a.vpc", true],
    ["aws_eip.a[count.index].vpc", true],
    ["aws_eip.a[*].vpc", true],
    ['"${aws_eip.a.0.vpc ? 1 : 2}"', true],
    ['[for x in [1] : { a = aws_eip.a["k"].vpc }]', true],
    ["aws_eip.a.tags.vpc", false],
    ["aws_eip.a.never_existed", false],
    ["try(aws_eip.a[var.key].vpc, null)", false],
    ['"aws_eip.a.vpc"', false],
    ["var.aws_eip.a.vpc", false],
  ])("%s breaks: %s", async ([expression, breaks]) => {
    const found = await aws({ "main.tf": `resource "aws_eip" "a" {}\nlocals {\n  x = ${expression}\n}\n` });
    expect(found).toEqual(breaks ? ["upgrade-breaks aws_eip.a 3"] : []);
  });

  test("a provider is followed through a module's output, a local and a data source to the resource", async () => {
    const found = await aws({
      "main.tf":
        'provider "helm" {\n  kubernetes {\n    host = data.aws_eks_cluster.a.endpoint\n  }\n}\ndata "aws_eks_cluster" "a" {\n  name = local.name\n}\nlocals {\n  name = module.eks.name\n}\nmodule "eks" {\n  source = "./eks"\n}\n',
      "eks/main.tf": 'resource "aws_eks_cluster" "a" {}\noutput "name" {\n  value = aws_eks_cluster.a.name\n}\n',
    });
    expect(found).toEqual(["upgrade-stacked-provider provider.helm 1"]);
  });
});

describe("what was checked", () => {
  const report = (main, to = "6.0.0") =>
    pullRequest({ ...pinnedTo("aws", "5.100.0"), "main.tf": main }, pinnedTo("aws", to));
  const QUEUE = 'resource "aws_sqs_queue" "a" {}\n';

  test("a major upgrade that changes nothing in use is a medium risk, and says so", async () => {
    expect((await report(QUEUE)).changes).toMatchObject([
      { risk: "medium", why: "same schema and defaults in the type you use" },
    ]);
  });

  test.for([
    ["an unknown type", `${QUEUE}resource "aws_made_up" "a" {}\n`, "no-provider-facts"],
    [
      "nothing but a remote module",
      'module "m" {\n  source  = "acme/m/aws"\n  version = "1.0.0"\n}\n',
      "remote-module",
    ],
  ])("with %s it stays a high risk", async ([, main, code]) => {
    const { changes, gaps } = await report(main);
    expect(changes).toMatchObject([{ risk: "high" }]);
    expect(gaps.map((gap) => gap.code)).toContain(code);
  });

  test("past the newest facts of a major, a known break stays one, and the rest is a gap", async () => {
    const { findings, gaps } = await report('resource "aws_eip" "a" {\n  vpc = true\n}\n', "6.999.0");
    expect(findings).toContainEqual(expect.objectContaining({ rule: "upgrade-breaks", severity: "error" }));
    expect(gaps.map((gap) => gap.code)).toContain("no-provider-facts");
  });

  test("deleting the lock is judged as a move to the newest version allowed", async () => {
    const files = {
      ...pinnedTo("aws", "5.100.0"),
      "versions.tf": settings({ aws: ">= 5.0" }),
      "main.tf": 'resource "aws_eip" "a" {\n  vpc = true\n}\n',
    };
    expect(impacts(await pullRequest(files, { ".terraform.lock.hcl": null }))).toEqual(["upgrade-breaks aws_eip.a 2"]);
  });

  test("a move within a major is not blamed for what the next major does", async () => {
    const found = await upgrade(
      "azurerm",
      "3.100.0",
      "3.110.0",
    )({ "main.tf": 'resource "azurerm_public_ip" "a" {}\n' });
    expect(found).toEqual([]);
  });
});

test("a preview lists the roots by their work, and reports nothing but the upgrade", async () => {
  const eip = (name) => `resource "aws_eip" "${name}" {\n  vpc = true\n}\n`;
  const files = {
    ...under("a", pinnedTo("aws", "5.100.0")),
    ...under("b", { "versions.tf": settings({ aws: "~> 5.0" }), "main.tf": eip("x") }),
    ...under("c", { ...pinnedTo("aws", "5.100.0"), "main.tf": eip("x") + eip("y") }),
    ...under("done", pinnedTo("aws", "6.0.0")),
    ...under("other", { "versions.tf": settings(), ".terraform.lock.hcl": lock() }),
  };
  const { roots, findings } = await audit(files, { preview: { provider: "aws", version: "6.0.0" } });
  expect(roots.map(({ path }) => path)).toEqual(["c", "b", "a"]);
  expect(new Set(findings.map(({ rule }) => rule))).toEqual(new Set(["upgrade-breaks", "provider-major-upgrade"]));
});

test("a map whose elements change shape breaks the old elements only", async () => {
  const aws = upgrade("aws", "5.100.0", "6.0.0");
  const blueprint = (value) => ({
    "main.tf": `resource "aws_datazone_environment_blueprint_configuration" "a" {\nregional_parameters = ${value}\n}\n`,
  });
  expect(await aws(blueprint('{ a = { b = "c" } }'))).toEqual([
    "upgrade-breaks aws_datazone_environment_blueprint_configuration.a 2",
  ]);
  expect(await aws(blueprint("{ a = var.a }"))).toEqual([]);
});

describe("an upgrade from a release that is later than any probed in its major", () => {
  const group = { "main.tf": 'resource "azurerm_resource_group" "a" {\n  gained_since = true\n}\n' };
  const check = (from, files) => pullRequest({ ...pinnedTo("azurerm", from), ...files }, pinnedTo("azurerm", "4.59.0"));

  test("breaks on an argument that neither probed release has", async () => {
    expect(impacts(await check("3.116.0", group))).toEqual(["upgrade-breaks azurerm_resource_group.a 2"]);
    expect(impacts(await check("3.62.1", group))).toEqual([]);
  });

  test("checks a type that only the target's facts know, and says that its defaults were not", async () => {
    const report = await check("3.116.0", { "main.tf": 'resource "azurerm_dev_center" "a" {\n}\n' });
    expect(report.findings).toContainEqual(expect.objectContaining({ rule: "upgrade-breaks", argument: "location" }));
    expect(report.gaps.map(({ message }) => message).join()).toMatch(/defaults of `azurerm_dev_center` are unknown/);
  });

  test("is not called examined", async () => {
    const { changes } = await check("3.116.0", { "main.tf": 'data "azurerm_client_config" "a" {}\n' });
    expect(changes).toMatchObject([{ risk: "high", coverage: "partial" }]);
  });
});
