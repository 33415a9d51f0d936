import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { scratchDirectory } from "../support/directory.js";
import { type Files, findingsOf, lockedRoot, reviewChange } from "./repository.js";

describe("with a plan that Terraform made", () => {
  const fixture = (name: string) => readFileSync(`fixtures/plans/upgrade/${name}`, "utf8");
  const base = {
    ...lockedRoot("app", { "hashicorp/local": "1.3.0", "hashicorp/random": "3.1.0" }),
    "app/main.tf": fixture("main.tf"),
    "app/greeting/main.tf": fixture("greeting/main.tf"),
  };
  const run = (random: string, root = "./app/") =>
    reviewChange(
      base,
      {
        ...lockedRoot("app", { "hashicorp/local": "2.5.3", "hashicorp/random": random }),
        "app/prod.tfvars": 'release = "two"\n',
      },
      { offline: true, plans: { [root]: "fixtures/plans/upgrade.json" } },
    );

  it("reports what the upgrades replace, not what a variable or a flag does, and no value", async () => {
    const report = await run("3.4.1");
    const findings = findingsOf(report, "plan-replaces");
    expect(findings.map(({ file, address, argument }) => [file, address, argument]).sort()).toEqual([
      ["app/greeting/main.tf", "module.greeting.local_file.hello", expect.stringContaining("_permission")],
      ["app/main.tf", "local_file.motd", expect.stringContaining("_permission")],
      ["app/main.tf", "random_pet.upgraded", "keepers"],
    ]);
    expect(report.verdict).toBe("fail");
    expect(JSON.stringify(report)).not.toContain("secret");
  });

  it("does not blame a provider that stayed where it was", async () => {
    expect(findingsOf(await run("3.1.0"), "plan-replaces").map(({ provider }) => provider)).toEqual(
      Array(2).fill("registry.terraform.io/hashicorp/local"),
    );
  });

  it("refuses a plan for a directory that is no root", async () => {
    await expect(run("3.4.1", "apps")).rejects.toThrow(/`apps`, which is not a root/);
  });
});

describe("an edit in the same pull request", () => {
  const disk = (body: string) => `resource "zone_disk" "a" {\n${body}\n}\n`;
  const replace = { actions: ["delete", "create"], replace_paths: [["size"]] };

  async function review(
    before: Files,
    after: Files,
    address = "zone_disk.a",
    change: object = replace,
    plan: object = {},
  ) {
    const file = path.join(scratchDirectory(), "plan.json");
    const resource_changes = [{ address, provider_name: "registry.terraform.io/acme/zone", change }];
    writeFileSync(file, JSON.stringify({ format_version: "1.2", resource_changes, ...plan }));
    const root = (version: string) => lockedRoot("app", { "acme/zone": version });
    return reviewChange(
      { ...root("1.0.0"), ...before },
      { ...root("1.1.0"), ...after },
      { offline: true, plans: { app: file } },
    );
  }

  /** Whether the upgrade is blamed without an edit, and with one that turns each `OLD` into `NEW`. */
  async function blamed(files: Record<string, string>, address?: string, change?: object): Promise<boolean[]> {
    const edited = Object.fromEntries(
      Object.entries(files).map(([name, text]) => [name, text.replaceAll("OLD", "NEW")]),
    );
    const reports = [await review(files, {}, address, change), await review(files, edited, address, change)];
    return reports.map((report) => findingsOf(report, "plan-replaces").length > 0);
  }

  it.each<[string, Record<string, string>]>([
    ["the resource", { "app/main.tf": disk('name = "OLD"') }],
    ["a local", { "app/main.tf": `${disk("size = local.a")}locals {\n  a = local.b\n  b = "OLD"\n}\n` }],
    ["a default", { "app/main.tf": `${disk("size = var.a")}variable "a" {\n  default = "OLD"\n}\n` }],
    ["a variables file", { "app/main.tf": disk("size = var.a"), "envs/prod.tfvars": 'a = "OLD"\n' }],
    [
      "another resource",
      { "app/main.tf": `${disk("size = data.zone_plan.a.size")}data "zone_plan" "a" {\n  name = "OLD"\n}\n` },
    ],
    [
      "for_each's values",
      { "app/main.tf": `${disk("for_each = local.a\nsize = each.value")}locals {\n  a = { x = "OLD" }\n}\n` },
    ],
    ["a template", { "app/main.tf": disk('size = file("${path.module}/size.txt")'), "app/size.txt": "OLD" }],
    [
      "a module's output",
      {
        "app/main.tf": `${disk("size = module.m.a")}module "m" {\n  source = "./m"\n}\n`,
        "app/m/main.tf": 'output "a" {\n  value = "OLD"\n}\n',
      },
    ],
    [
      "Terragrunt's inputs",
      { "app/main.tf": `${disk("size = var.a")}variable "a" {}\n`, "app/terragrunt.hcl": 'inputs = { a = "OLD" }\n' },
    ],
  ])("to %s explains the replacement", async (_, files) => {
    expect(await blamed(files)).toEqual([true, false]);
  });

  it.each<[string, Record<string, string>]>([
    ["a comment", { "app/main.tf": disk("# OLD\nsize = 1") }],
    ["what feeds another argument", { "app/main.tf": `${disk("size = 1\ntags = local.a")}locals {\n  a = "OLD"\n}\n` }],
    ["another file than the one read", { "app/main.tf": disk('size = file("size.txt")'), "app/README.md": "OLD" }],
    ["another variable", { "app/main.tf": disk("size = var.a"), "app/prod.tfvars": 'a = 1\nb = "OLD"\n' }],
  ])("to %s does not", async (_, files) => {
    expect(await blamed(files)).toEqual([true, true]);
  });

  it("counts only for the call of a module that it changes", async () => {
    const call = (name: string, value: string) => `module "${name}" {\n  source = "./m"\n  a = "${value}"\n}\n`;
    const files = { "app/main.tf": call("one", "same") + call("two", "OLD"), "app/m/main.tf": disk("size = var.a") };
    expect(await blamed(files, "module.one.zone_disk.a")).toEqual([true, true]);
    expect(await blamed(files, 'module.two["k.]"].zone_disk.a')).toEqual([true, false]);
  });

  it("counts at the call of a remote module", async () => {
    const files = { "app/main.tf": 'module "m" {\n  source = "acme/disk/zone"\n  version = "1.0.0"\n  a = "OLD"\n}\n' };
    expect(await blamed(files, "module.m.module.inner.zone_disk.a")).toEqual([true, false]);
  });

  it("to the count explains an instance that is destroyed", async () => {
    const files = { "app/main.tf": `${disk("count = length(local.a)")}locals {\n  a = "OLD"\n}\n` };
    expect(await blamed(files, "zone_disk.a[1]", { actions: ["delete"] })).toEqual([true, false]);
  });

  it("leaves a gap for a plan that failed, or is of other code", async () => {
    const { gaps } = await review({}, {}, "zone_disk.other", replace, { errored: true });
    expect(gaps.map(({ message }) => message).join()).toMatch(/failed or covers only.*does not declare/);
  });
});
