import { expect, test } from "vitest";
import { laterReleases, versionInRef } from "../../src/terraform/module-source.js";
import { call, daysAgo, gitHost, moves, obstacles, outdated, rootAt, services, states } from "./estate.js";

const providers = { aws: { "5.95.0": 90, "5.100.0": 60 } };
const AWS = { aws: ["~> 5.0", "5.100.0"] };
const main = (text = "") => ({ "main.tf": text });
const needs = (range) => main(`terraform {\n  required_providers {\n    aws = "${range}"\n  }\n}\n`);

test("a registry module goes by its versions, its constraint and its registry's dates", async () => {
  const named = main('variable "name" {}\n');
  const releases = { "1.0.0": named, "1.1.0": named, "2.0.0": main(), "2.1.0": main(), "3.0.0-rc1": main() };
  await services({
    modules: { "acme/net/aws": releases },
    routes: {
      "/m/acme/net/aws/2.1.0": { published_at: daysAgo(1) },
      "/registry/docs/modules/acme/net/aws/index.json": { versions: [{ id: "v2.1.0", published: daysAgo(2) }] },
    },
  });
  const files = {
    ...rootAt("pin", {}, call("net", "acme/net/aws", 'version = "1.0.0"', 'name = "x"')),
    ...rootAt("range", {}, call("net", "acme/net/aws", 'version = "~> 1.0"', 'name = "x"')),
    ...rootAt("young", {}, call("net", "acme/net/aws", 'version = "2.1.0"')),
    "unit/terragrunt.hcl": 'terraform {\n  source = "tfr:///acme/net/aws?version=1.1.0"\n}\n',
  };
  for (const engine of ["terraform", "opentofu"]) {
    const report = await outdated(files, "--engine", engine);
    expect(moves(report).sort()).toEqual([
      "pin module.net 1.0.0 1.0.0 2.0.0",
      "range module.net null 1.1.0 2.0.0",
      "unit terraform.source 1.1.0 1.1.0 2.0.0",
    ]);
    expect(obstacles(report)).toEqual(["module-breaks pin/main.tf:4", "module-breaks range/main.tf:4"]);
    expect(report.inventory[0].between).toBe("nothing found (1 root); rejects 2 calls (2 roots)");
    expect(report.current).toEqual(["young"]);
  }
});

test("a module's new provider floor stands in its way, and not in the provider's", async () => {
  const modules = {
    "acme/six/aws": { "1.0.0": needs(">= 5.0"), "2.0.0": needs(">= 6.0") },
    "acme/late/aws": { "1.0.0": needs(">= 5.0"), "1.1.0": needs(">= 5.99") },
    "acme/easy/aws": { "1.0.0": needs(">= 5.0"), "1.0.1": needs(">= 5.90") },
  };
  await services({ providers, modules });
  const calls = ["six", "late", "easy"].map((name) => call(name, `acme/${name}/aws`, 'version = "1.0.0"'));
  const report = await outdated(rootAt("a", { aws: ["~> 5.0", "5.95.0"] }, calls.join("")));
  expect(obstacles(report)).toEqual(["constraint-conflict a/main.tf:3", "lock-version-mismatch a/main.tf:7"]);
  expect(report.inventory.map(({ name, risk, between }) => `${name} ${risk} ${between}`)).toEqual([
    "acme/easy/aws low nothing found",
    "hashicorp/aws low nothing found",
    "acme/late/aws high needs another version of `hashicorp/aws`",
    "acme/six/aws high needs another version of `hashicorp/aws`",
  ]);
});

test("a new precondition rejects the calls whose inputs are known to fail it", async () => {
  const bucket = (body) =>
    main(`variable "key" {\n  default = ""\n}\nresource "terraform_data" "bucket" {\n${body}}\n`);
  const check = 'lifecycle {\nprecondition {\ncondition = var.key != ""\nerror_message = "Give a key."\n}\n}\n';
  await services({
    modules: { "acme/s3/aws": { "1.0.0": bucket(""), "1.1.0": bucket(check), "1.2.0": bucket(check) } },
  });
  const root = (name, version, ...lines) =>
    rootAt(name, {}, call("s3", "acme/s3/aws", `version = "${version}"`, ...lines));
  const report = await outdated({
    ...root("unset", "1.0.0"),
    ...root("set", "1.0.0", 'key = "k"'),
    ...root("unknown", "1.0.0", "key = timestamp()"),
    ...root("absent", "1.0.0", "count = 0"),
    ...root("already", "1.1.0"),
  });
  expect(obstacles(report)).toEqual(["module-breaks unset/main.tf:1"]);
  expect(report.findings[0].message).toContain("Give a key.");
});

test("a call inside a remote module is not listed, and a directory that is gone is a finding and no gap", async () => {
  const outer = { "sub/main.tf": call("inner", "acme/inner/aws", 'version = "1.0.0"') };
  const modules = {
    "acme/outer/aws": { "1.0.0": outer, "2.0.0": main() },
    "acme/inner/aws": { "1.0.0": main(), "2.0.0": main() },
  };
  await services({ modules });
  const report = await outdated(rootAt("a", {}, call("outer", "acme/outer/aws//sub", 'version = "1.0.0"')));
  expect(states(report)).toEqual(["acme/outer/aws//sub behind"]);
  expect([obstacles(report), report.gaps]).toEqual([["module-breaks a/main.tf:2"], []]);
});

test("a call that breaks in several files counts once", async () => {
  const outputs = main('output "id" {\n  value = 1\n}\n');
  await services({ modules: { "acme/net/aws": { "1.0.0": outputs, "2.0.0": main() } } });
  const reader = (name) => ({ [`a/${name}.tf`]: `output "${name}" {\n  value = module.net.id\n}\n` });
  const files = rootAt("a", {}, call("net", "acme/net/aws", 'version = "1.0.0"', "gone = 1"));
  const { inventory } = await outdated({ ...files, ...reader("one"), ...reader("two") });
  expect(inventory[0].between).toBe("rejects 1 call");
});

test("a root with a file that cannot be read is only partly checked", async () => {
  await services({ modules: { "acme/net/aws": { "1.0.0": main(), "1.0.1": main() } } });
  const files = { ...rootAt("a", {}, call("net", "acme/net/aws", 'version = "1.0.0"')), "a/other.tf": "output {" };
  expect((await outdated(files)).inventory).toMatchObject([{ risk: "medium", between: "partly checked" }]);
});

test("a newest version that cannot be fetched is behind and not checked", async () => {
  const { routes } = await services({ modules: { "acme/net/aws": { "1.0.0": main(), "2.0.0": main() } } });
  routes["/m/acme/net/aws/2.0.0/download"] = 403;
  const report = await outdated(rootAt("a", {}, call("net", "acme/net/aws", 'version = "1.0.0"')));
  expect(report.inventory).toMatchObject([{ state: "behind", risk: "high", between: "not checked" }]);
  expect(report.gaps.map(({ code }) => code)).toEqual(["remote-module"]);
});

test("git modules go by their own family of tags, and a commit by its tag", async () => {
  await services({ providers });
  const host = await gitHost();
  const first = host.release({ "vpc/main.tf": "", "database/main.tf": "" }, "vpc-v1.0.0", "database-v4.0.0");
  const untagged = host.release({ "vpc/main.tf": "# 1" });
  host.release({ "vpc/main.tf": "# 2" }, "vpc-v1.1.0", "vpc-v1");
  host.release({ "database/main.tf": "# 3" }, "database-v5.0.0", "vpc-v2.0.0-rc1");
  const at = (name, directory, ref) => call(name, `github.com/acme/modules//${directory}?ref=${ref}`);
  const report = await outdated({
    ...rootAt("a", AWS, at("tag", "vpc", "vpc-v1.0.0") + at("commit", "vpc", first) + at("db", "database", first)),
    ...rootAt("floating", AWS, at("m", "vpc", "vpc-v1")),
    ...rootAt("branch", AWS, at("m", "vpc", "main")),
    ...rootAt("untagged", AWS, at("m", "vpc", untagged)),
    ...rootAt("miscalled", AWS, at("m", "vpc", untagged).replace(`${untagged}"`, "$& # vpc-v1.1.0")),
  });
  expect(moves(report)).toEqual([
    "a module.tag vpc-v1.0.0 vpc-v1.0.0 vpc-v1.1.0",
    "a module.commit vpc-v1.0.0 vpc-v1.0.0 vpc-v1.1.0",
    "a module.db database-v4.0.0 database-v4.0.0 database-v5.0.0",
  ]);
  expect(report.current).toEqual(["floating"]);
  const unknown = report.inventory.filter(({ state }) => state === "unknown");
  expect(unknown.map(({ roots }) => roots)).toEqual([["branch"], ["miscalled", "untagged"]]);
});

test("a tag is as old as its annotation, else as its GitHub release", async () => {
  await services({ routes: { "/repos/acme/modules/releases/tags/v1.2.0": { published_at: daysAgo(1) } } });
  const host = await gitHost();
  host.release(main(), "v1.0.0");
  host.release(main("# 1"));
  host.annotate("v1.1.0", 10);
  host.release(main("# 2"), "v1.2.0");
  const last = host.release(main("# 3"));
  host.annotate("v1.3.0", 1);
  const files = {
    ...rootAt("a", {}, call("m", "github.com/acme/modules?ref=v1.0.0")),
    // Its files are then known without the tag.
    ...rootAt("b", {}, call("m", `github.com/acme/modules?ref=${last}`)),
  };
  expect(moves(await outdated(files))).toEqual(["a module.m v1.0.0 v1.0.0 v1.1.0"]);
  expect(moves(await outdated(files, "--offline"))).toEqual(["a module.m v1.0.0 v1.0.0 v1.1.0"]);
});

test.for([
  ["v1.0.0", ["1.1.0", "v1.2.0"]],
  ["ec2-v1.0.0", ["ec2-v1.1.0"]],
  ["ec2/v1.0.0", ["ec2/v3.0.0"]],
  ["v1.0.0-vpc", ["v1.5.0-vpc"]],
  ["2023.12.01", ["2024.01.05"]],
])("the releases after %s are %j", ([tag, expected]) => {
  const tags = "v1.2.0 1.1.0 v2.0.0-rc1 ec2-v1.1.0 ec-v2.0.0 ec3-v2.0.0 ec2/v3.0.0 v1.5.0-vpc 2024.01.05".split(" ");
  expect(laterReleases(tags, versionInRef(tag), tag).map(({ name }) => name)).toEqual(expected);
});
