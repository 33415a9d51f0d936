import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { runCommandLine } from "../src/commands/index.js";
import { writeChanges } from "../src/edits/write.js";
import { git, repository, scratch, writeFiles } from "./support/scratch.js";
import { lock, pinnedTo, root, settings, under } from "./support/terraform.js";
import { requireTool } from "./support/tools.js";

const fix = async (directory, ...args) =>
  (await runCommandLine(["fix", directory, "--offline", ...args], { colour: false })).output.toString();
const read = (directory, name = "main.tf") => readFileSync(path.join(directory, name), "utf8");
const requiring = (...lines) =>
  `terraform {\n  required_providers {\n${lines.map((line) => `    ${line}\n`).join("")}  }\n}\n`;
const PET = 'resource "random_pet" "a" {}\n';
const ENTRY = ["random = {", '  source  = "hashicorp/random"', '  version = "~> 3.6"', "}"];

const EDITS = [
  ["caps a loose constraint", requiring('random = ">= 3.0"'), requiring('random = "~> 3.6"')],
  [
    "keeps the terms that still matter",
    requiring('random = ">= 3.6.1, != 3.7.0, != 2.0.0"'),
    requiring('random = "~> 3.6, >= 3.6.1, != 3.7.0"'),
  ],
  [
    "keeps comments in their column",
    requiring("random = {", '  source  = "hashicorp/random"    # a', '  version = ">= 3.0.0, < 100.0.0" # b', "}"),
    requiring("random = {", '  source  = "hashicorp/random" # a', '  version = "~> 3.6"           # b', "}"),
  ],
  [
    "adds a version and lines it up",
    requiring("random = {", '  source = "hashicorp/random"', "}"),
    requiring(...ENTRY),
  ],
  [
    "adds a version on one line",
    requiring('random = { source = "hashicorp/random" }'),
    requiring('random = { source = "hashicorp/random", version = "~> 3.6" }'),
  ],
  ["fills an empty entry", requiring("random = {}"), requiring('random = { version = "~> 3.6" }')],
  ["declares an implied provider", PET, `${PET}\n${requiring(...ENTRY)}`],
  ["opens an empty block", `terraform {}\n${PET}`, requiring(...ENTRY) + PET],
  [
    "moves a provider block's version",
    `${requiring("random = {", '  source = "hashicorp/random"', "}")}provider "random" {\n  alias   = "a"\n  version = "~> 3.6"\n}\n`,
    `${requiring(...ENTRY)}provider "random" {\n  alias = "a"\n}\n`,
  ],
  [
    "moves it out of a one-line block",
    'provider "random" { version = "~> 3.6" }\n',
    `provider "random" {}\n\n${requiring(...ENTRY)}`,
  ],
  [
    "leaves the comment of a moved version",
    'provider "random" {\n  version = "~> 3.6" # why\n}\n',
    `provider "random" {\n  # why\n}\n\n${requiring(...ENTRY)}`,
  ],
];

test.for(EDITS)("fix %s, and then finds nothing to do", async ([, before, after]) => {
  for (const save of [(text) => text, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
    const directory = scratch({ "main.tf": save(before), ".terraform.lock.hcl": lock() });
    await fix(directory);
    expect(read(directory)).toBe(save(after));
    expect(await fix(directory)).toContain("Nothing can be fixed");
  }
});

test("terraform fmt accepts those files before and after", (context) => {
  requireTool(context, "terraform");
  const directory = scratch(
    Object.fromEntries(
      EDITS.flatMap(([, ...texts], index) => texts.map((text, side) => [`${index}-${side}.tf`, text])),
    ),
  );
  const { status, stdout } = spawnSync("terraform", ["fmt", "-check", "-diff"], {
    cwd: directory,
    encoding: "utf8",
    env: { ...process.env, CHECKPOINT_DISABLE: "1" },
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});

test("several providers share the one block that is added", async () => {
  const directory = scratch({
    "main.tf": `${PET}resource "tls_private_key" "a" {}\n`,
    ".terraform.lock.hcl": lock({ random: "3.6.2", tls: "4.0.5" }),
  });
  await fix(directory);
  expect(read(directory).match(/required_providers|version = .*/g)).toEqual([
    "required_providers",
    'version = "~> 3.6"',
    'version = "~> 4.0"',
  ]);
});

test("each root caps a shared module's provider, and the module is left alone", async () => {
  const caller = (version) => ({
    "main.tf": 'module "m" {\n  source = "../shared"\n}\n',
    ".terraform.lock.hcl": lock({ random: version }),
  });
  const directory = scratch({
    ...under("a", caller("2.3.0")),
    ...under("b", caller("3.6.2")),
    "shared/main.tf": requiring('random = ">= 2.0"'),
  });
  await fix(directory);
  expect(["a", "b", "shared"].map((name) => /[~>]\S* \d\.\d/.exec(read(directory, `${name}/main.tf`))[0])).toEqual([
    "~> 2.3",
    "~> 3.6",
    ">= 2.0",
  ]);
});

test.for([
  ["3.6.0", '"~> 3.6"'],
  ["2.3.0", '">= 2.0"'],
])("a module that is the source of units locked at 3.6.2 and %s ends with %s", async ([version, constraint]) => {
  const unit = (locked) => ({
    "terragrunt.hcl": 'terraform {\n  source = "../app"\n}\n',
    ".terraform.lock.hcl": lock({ random: locked }),
  });
  const directory = scratch({
    ...under("a", unit("3.6.2")),
    ...under("b", unit(version)),
    "app/main.tf": requiring('random = ">= 2.0"'),
  });
  await fix(directory);
  expect(read(directory, "app/main.tf")).toContain(constraint);
});

test.for([
  ["*.log\n.terraform.lock.hcl\nx\n", "*.log\nx\n"],
  [".terraform*\r\nx", ".terraform*\r\n!.terraform.lock.hcl\r\nx"],
])("the .gitignore %j lets locks in, and a lock that lay on disk is used at once", async ([before, after]) => {
  const directory = repository({
    ".gitignore": before,
    ...under("a", root({ "versions.tf": settings({ random: ">= 3.0" }) })),
    "b/main.tf": settings(),
  });
  const output = await fix(directory);
  expect(read(directory, ".gitignore")).toBe(after);
  expect(read(directory, "a/versions.tf")).toBe(settings());
  expect(output.match(/tflockguard lock.*/g)).toEqual(["tflockguard lock b"]);
});

test("with --base it writes in the default that would replace a resource", async () => {
  const address = (lines) =>
    `resource "azurerm_public_ip" "a" {\n  name              = "a"\n  allocation_method = "Static"\n${lines}}\n`;
  const directory = repository(
    { ...pinnedTo("azurerm", "3.62.1"), "main.tf": address("") },
    pinnedTo("azurerm", "4.59.0"),
  );
  await fix(directory, "--base", "HEAD~");
  expect(read(directory)).toBe(address('  sku               = "Basic"\n'));
});

test("--dry-run writes nothing, and prints a diff that git applies", async () => {
  const directory = repository(under("a b", { "main.tf": PET.trim(), ".terraform.lock.hcl": lock() }));
  const output = await fix(directory, "--dry-run");
  expect(git(directory, "status", "--short")).toBe("");
  expect(spawnSync("git", ["apply"], { cwd: directory, input: output }).status).toBe(0);
  expect(read(directory, "a b/main.tf")).toBe(`${PET}\n${requiring(...ENTRY)}`);
});

test("it keeps file modes and bytes that are not UTF-8", async () => {
  const saved = (version) => Buffer.from(`# équipe\n${settings({ random: version })}`, "latin1");
  const directory = scratch(root({ "versions.tf": saved(">= 3.0") }));
  const file = path.join(directory, "versions.tf");
  chmodSync(file, 0o640);
  await fix(directory);
  expect(readFileSync(file)).toEqual(saved("~> 3.6"));
  expect(lstatSync(file).mode & 0o777).toBe(0o640);
});

test.for([
  ["symlink", { "versions.tf": { symlink: "shared/versions" }, "shared/versions": settings({ random: ">= 3.0" }) }],
  ["generated", { "versions.tf": `# Generated by make. DO NOT EDIT.\n${settings({ random: ">= 3.0" })}` }],
])("it declines a file that is a %s one, and says so", async ([reason, files]) => {
  const directory = repository(root(files));
  expect(await fix(directory)).toMatch(new RegExp(`Not fixed:\\n.*${reason}`));
  expect(git(directory, "status", "--short")).toBe("");
});

test.for([
  ["has no lock to go by", { "main.tf": settings({ random: ">= 3.0" }) }],
  [
    "is ignored",
    root({ "versions.tf": "", "main.tf": requiring('random = ">= 3.0" # tflockguard:ignore constraint-loose -- why') }),
  ],
  ["is locked outside it", root({ "versions.tf": "", "main.tf": requiring('random = ">= 4.0"') })],
])("a constraint that %s is left alone", async ([, files]) => {
  const directory = scratch(files);
  await fix(directory);
  expect(read(directory)).toBe(files["main.tf"]);
});

test("if one file changed meanwhile, none is written", () => {
  const directory = scratch({ a: "1", b: "1" });
  writeFiles(directory, { b: "edited" });
  expect(() =>
    writeChanges(
      directory,
      ["a", "b"].map((name) => ({ path: name, before: "1", after: "2" })),
    ),
  ).toThrow("No file was changed");
  expect(readdirSync(directory).map((name) => read(directory, name))).toEqual(["1", "edited"]);
});

test("an ignored override on this machine does not excuse an edit that breaks the root for everybody else", async () => {
  const directory = repository({
    ".gitignore": "*_override.tf\n",
    "app/versions.tf": requiring('random = ">= 2.0"'),
    "unit/terragrunt.hcl": 'terraform {\n  source = "../app"\n}\n',
    "unit/.terraform.lock.hcl": lock({ random: "2.3.0" }),
    "live/versions.tf": { symlink: "../app/versions.tf" },
    "live/a_override.tf": requiring('random = ">= 1.0"'),
    "live/.terraform.lock.hcl": lock({ random: "3.6.2" }),
  });
  await fix(directory);
  expect(git(directory, "status", "--short")).toBe("");
});
