import { describe, expect, it } from "vitest";
import { blameOf } from "../../src/evidence/tracker/blame.js";
import { argumentsReported, isWish, textOf, typesReported } from "../../src/evidence/tracker/text.js";

const releases = new Set(["2.1.0", "2.2.0", "2.3.0", "2.4.0", "2.4.1", "2.5.0", "3.0.0"]);
const issueOf = (title, body = "", labels = []) => ({ url: "", createdAt: 0, title, body, labels });
const form = (version, words) =>
  `### Terraform Core Version\n\n1.9.8\n\n### Zone Provider Version\n\n${version}\n\n### Actual Behavior\n\n${words}`;

function blame(title, body = "", labels = [], to = "2.4.0") {
  const issue = issueOf(title, body, labels);
  return blameOf(issue, textOf(issue), { providerType: "zone", from: "2.2.0", to, releases })?.by;
}

describe("a title", () => {
  it.each([
    "[Bug]: Records vanish on 2.4.0",
    "v2.4 replaces every record",
    "terraform-provider-zone_v2.4.0_x5 plugin crashed",
    "Terraform Zone Provider 2.4.0: error on refresh",
    "Upgrade from 2.3.0 to 2.4.0 fails",
    "2.3.0 -> 2.4.0 loses the TTL",
    "Import no longer works in 2.4.0",
    "Import doesn't work with v2.4.0",
    "Import worked before 2.4.0",
    "Works in 2.3.0, fails in 2.4.0",
    "Had to downgrade from 2.4.0 to 2.3.0",
    "hashicorp/zone v2.4.0 hangs",
  ])("blames 2.4.0: %s", (title) => expect(blame(title)).toBe("title"));

  it.each([
    "Records vanish on 2.4.1",
    "Records vanish on 12.4.0",
    "Records vanish on 2.40",
    "Records vanish on 2.4.0-beta1",
    "Cannot point a record at 10.2.4.0",
    "Upgrade from 2.4.0 to 2.5.0 fails",
    "2.4.0 -> 2.5.0 loses the TTL",
    "Crash after upgrading from v2.4.0",
    "Fails on 2.5.0, works with 2.4.0",
    "Fails on 2.5.0 but not 2.4.0",
    "Crash on 2.5.0 (2.4.0 is fine)",
    "Crash in versions newer than 2.4.0",
    "Error with Terraform 2.4.0",
    "engine_version 2.4 is rejected",
  ])("does not blame 2.4.0: %s", (title) => expect(blame(title)).toBeUndefined());

  it("may name a major alone", () => {
    expect(blame("Version 3 rejects old records", "", [], "3.0.0")).toBe("title");
    expect(blame("The v3 API is slow", "", [], "3.0.0")).toBeUndefined();
  });
});

describe("a body", () => {
  it.each([
    "After upgrading to 2.4.0 the plan fails.",
    "This started with v2.4.",
    "Going back to 2.3.0 helps.",
    "No such problem with 2.3.0.",
    "It came with 2.3.0, which this upgrade passes.",
    "We updated the provider and now it fails.",
    "Since the upgrade, every plan fails.",
    "This used to work.",
  ])("blames the version in the form: %s", (words) => expect(blame("It fails", form("2.4.0", words))).toBe("words"));

  it.each([
    "The import leaves it empty.",
    "Upgrading the cluster fails.",
    "I ran `terraform init -upgrade` first.",
    "This is not a regression.",
    "It has failed since 2.1.0.",
    "I tried upgrading to 2.4.0, but the error remains.",
    "<!-- Did it start after upgrading the provider? -->",
    "```\nafter upgrading to this version\n```",
  ])("does not: %s", (words) => expect(blame("It fails", form("2.4.0", words))).toBeUndefined());

  it("blames it by a label, unless it is another's version or the one that works", () => {
    const marked = (body) => blame("It fails", body, ["regression"]);
    expect(marked(form("2.4.0", "It fails."))).toBe("mark");
    expect(marked("```\nTerraform v1.9.8\n+ provider registry.terraform.io/acme/zone v2.4.0\n```")).toBe("mark");
    expect(marked("```\n+ provider registry.terraform.io/hashicorp/null v2.4.0\n```")).toBeUndefined();
    expect(marked("### Terraform Version\n\n2.4.0")).toBeUndefined();
    expect(marked(form("2.5.0", "Downgrading to 2.4.0 fixes it."))).toBeUndefined();
    expect(marked(form("2.5.0", "Last working version: 2.4.0"))).toBeUndefined();
    expect(marked(form("2.4.0", "It broke in 2.5.0, so we pinned the provider."))).toBeUndefined();
  });
});

describe("the types reported", () => {
  const types = (title, body) => typesReported(title, textOf(issueOf(title, body)), ["zone_"]);
  const CONFIGURATION = '```hcl\nresource "zone_group" "a" {}\nresource "zone_record" "b" {}\n```\n';

  it.each([
    [
      "the form's field",
      "It fails",
      `### Affected Resource(s)\n\n* zone_record\n\n### More\nzone_key\n${CONFIGURATION}`,
    ],
    ["the title", "zone_record fails", CONFIGURATION],
    ["the prose", "It fails", `A \`zone_record\` is lost.\n${CONFIGURATION}`],
    ["the error", "It fails", `${CONFIGURATION}\`\`\`\nError: no\n  with module.a.zone_record.b["x"],\n\`\`\``],
    ["a lone pasted block", "It fails", '```\nresource "zone_record" "b" {}\n```'],
  ])("come from %s", (_, title, body) => expect(types(title, body)).toEqual(["zone_record"]));

  it("tell a data source from a resource", () => {
    expect(types("data.zone_record is empty", "")).toEqual(["data.zone_record"]);
    expect(types("It fails", CONFIGURATION)).toEqual([]);
  });
});

it("takes arguments from the words and a plan's causes, not from pasted configuration", () => {
  const body = 'The `size` of the environment.\n```\nttl_seconds = 1\n+ tier = "a" # forces replacement\n```';
  expect([...argumentsReported("", textOf(issueOf("", body)))]).toEqual(["size", "tier"]);
});

it("knows a wish by its label or title, unless it is also labelled a fault", () => {
  const wishes = [issueOf("A", "", ["enhancement"]), issueOf("[Feature Request] A"), issueOf("Support for A")];
  const faults = [issueOf("A", "", ["enhancement", "regression"]), issueOf("Features block is ignored")];
  expect([wishes.map(isWish), faults.map(isWish)]).toEqual([
    [true, true, true],
    [false, false],
  ]);
});
