import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { expect, it } from "vitest";
import { UserError } from "../../src/common/errors.js";
import { readPlan } from "../../src/evidence/plans/read.js";
import { scratchDirectory } from "../support/directory.js";

// Made by Terraform: see scripts/record-plan.ts. Every value and key in it that must stay private says "secret".
const RECORDED = "fixtures/plans/upgrade.json";
const text = readFileSync(RECORDED, "utf8");
const recorded = JSON.parse(text);

function read(content: string | Uint8Array): ReturnType<typeof readPlan> {
  const file = path.join(scratchDirectory(), "plan.json");
  writeFileSync(file, content);
  return readPlan(file);
}

const planWith = (change: object, resource: object = {}) =>
  read(
    JSON.stringify({
      resource_changes: [{ address: "a_b.c", change: { actions: ["delete", "create"], ...change }, ...resource }],
    }),
  );

it("keeps what is replaced and why, and no value or key", async () => {
  const plan = await readPlan(RECORDED);
  expect(plan.losses.map((loss) => [loss.address, loss.instances, loss.arguments.toSorted()])).toEqual([
    ["local_file.motd", 1, ["directory_permission", "file_permission"]],
    ["random_id.rotated", 1, ["keepers"]],
    ["random_pet.upgraded", 2, ["keepers"]],
    ["module.greeting.local_file.hello", 1, ["directory_permission", "file_permission"]],
  ]);
  expect(JSON.stringify(plan)).not.toContain("secret");
});

it("stops a path before a map's key or a set's element", async () => {
  const replace_paths = [
    ["tags", "secret"],
    ["rule", { id: "secret" }, "port"],
    ["disk", 0, "size"],
  ];
  expect((await planWith({ replace_paths })).losses[0]?.arguments).toEqual(["tags", "rule", "disk.size"]);
});

it.each([
  { action_reason: "replace_because_tainted" },
  { action_reason: "delete_because_no_resource_config" },
  { action_reason: "delete_because_enabled_false" },
  { deposed: "0a" },
])("does not blame a provider for %j", async (resource) => {
  expect((await planWith({}, resource)).losses).toEqual([]);
});

it("takes a forgotten object for replaced only where another is created", async () => {
  expect((await planWith({ actions: ["forget", "create"] })).losses).toMatchObject([{ action: "replace" }]);
  expect((await planWith({ actions: ["create", "forget"] })).losses).toMatchObject([{ action: "replace" }]);
  expect((await planWith({ actions: ["forget"] })).losses).toEqual([]);
});

// OpenTofu 1.11.5 made both from one state, the second with -target.
it("knows a targeted plan of OpenTofu's, which does not say that it is one", async () => {
  expect(await readPlan("fixtures/plans/opentofu-whole.json")).toMatchObject({
    incomplete: false,
    deliberate: ["terraform_data.e"],
  });
  expect((await readPlan("fixtures/plans/opentofu-targeted.json")).incomplete).toBe(true);
});

it("refuses a plan past the limit without reading it", async () => {
  const file = path.join(scratchDirectory(), "plan.json");
  writeFileSync(file, text);
  truncateSync(file, 200 * 2 ** 20 + 1);
  await expect(readPlan(file)).rejects.toThrow("larger than 200 MB");
});

it("reads a plan with no changes, and knows one that failed", async () => {
  expect(await read('{"format_version":"1.2","planned_values":{}}')).toMatchObject({ losses: [], incomplete: false });
  expect(await read('{"format_version":"1.2","errored":true}')).toMatchObject({ losses: [], incomplete: true });
});

it.each<[string, string | Buffer]>([
  ["UTF-8 with a byte order mark", `\ufeff${text}`],
  ["UTF-16 as PowerShell writes it", Buffer.from(`\ufeff${text.trim()}\r\n`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ["indented, with CRLF", JSON.stringify(recorded, null, 2).replaceAll("\n", "\r\n")],
  ["between a wrapper's log lines", `[command]terraform-bin show -json\n${text}::debug::exitcode: 0\n`],
  ["after log lines that start with a brace", `{"level":"info"}\n{not JSON}\n${text}`],
  ["with a value that spans many reads", JSON.stringify({ variables: { a: "é€".repeat(100_000) }, ...recorded })],
])("reads the same plan in %s", async (_, content) => {
  expect(await read(content)).toEqual(await readPlan(RECORDED));
});

it.each<[string, string | Uint8Array]>([
  ["is a binary plan", zipSync({ tfplan: Buffer.from("secret") })],
  ["gzip", gzipSync(text)],
  ["is empty", "\n"],
  ["byte order mark", Buffer.from(text, "utf16le")],
  ["not valid JSON, in line 2", '{"format_version":"1.2",\n"a":secret,\n"resource_changes":[],"b":1}'],
  ["nests deeper than 1,000", `{"secret":${"[".repeat(2000)}`],
  ["is cut short", text.slice(0, 3000)],
  ["is not a JSON plan", "secret = 1"],
  ["log of `plan -json`", '{"@level":"info","@message":"secret"}\n{"@level":"info"}\n'],
  ["is a state", JSON.stringify(recorded.prior_state)],
  ["is a state", '{"version":4,"lineage":"secret","resources":[]}'],
  ["not a plan", '{"secret":1}'],
  ["several documents", text + text],
  ["newer format", '{"format_version":"2.0","resource_changes":[]}'],
  ["not as Terraform writes them", '{"resource_changes":[{"address":"secret"}]}'],
])("says that a file %s, without quoting it", async (cause, content) => {
  const error = await read(content).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(String(error)).toContain(cause);
  expect(String(error)).not.toContain("secret");
});
