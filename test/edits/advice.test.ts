// Each lock finding advises a command. Running just that must clear it.
import path from "node:path";
import { expect, test } from "vitest";
import { review } from "../../src/index.js";
import { commit, repository } from "../support/scratch.js";
import { under } from "../support/terraform.js";
import { LOCK, requiring, rootOf, run, serveRegistry, unitOf } from "./support.js";

const NEEDS = { "acme/gadget": "1.0.0", "acme/widget": "~> 1.2" };
const GADGET = ["acme/gadget", "1.0.0", "1.0.0"];
const WIDGET = ["acme/widget", "1.2.0", "~> 1.2"];
const BOTH = [GADGET, WIDGET];
const THREE = ["linux_amd64", "darwin_arm64", "windows_amd64"];

/** Each gives the lock of the base and that of the head. */
const FAULTS = [
  ["lock-missing", () => [null, null]],
  ["lock-entry-missing", ({ lockOf }) => [null, lockOf([GADGET])]],
  ["lock-entry-unused", ({ lockOf }) => [null, lockOf([...BOTH, ["acme/zeta", "1.0.0", "1.0.0"]])]],
  ["lock-version-mismatch", ({ lockOf }) => [null, lockOf([GADGET, ["acme/widget", "2.0.0", "2.0.0"]])]],
  ["lock-platforms", ({ lockOf }) => [null, lockOf(BOTH).replace(/.*"zh:.*\n/g, "")]],
  ["lock-platforms", ({ lockOf }) => [null, lockOf(BOTH)], `platforms: [${THREE}]\n`],
  ["lock-hashes-dropped", ({ lockOf }) => [lockOf(BOTH, THREE), lockOf(BOTH)]],
  // Its message says to delete the hashes first, which leaves this.
  ["lock-platforms", ({ lockOf }) => [lockOf(BOTH), lockOf(BOTH).replace(/ {2}hashes = [^\]]*\]\n/g, "")]],
];

const stack = (name) => `unit "${name}" {\n  source = "../units/app"\n  path   = "${name}"\n}\n`;
const LAYOUTS = {
  "two roots": (lock) => ({
    ...under("live/a", { "main.tf": rootOf(NEEDS), [LOCK]: lock }),
    ...under("live/b", { "main.tf": rootOf(NEEDS), [LOCK]: lock }),
  }),
  "a Terragrunt unit": (lock) => ({
    "modules/app/main.tf": requiring(NEEDS),
    ...under("live/a", { "terragrunt.hcl": unitOf("../../modules//app"), [LOCK]: lock }),
  }),
  "a Terragrunt stack": (lock) => ({
    "live/terragrunt.stack.hcl": stack("a") + stack("b"),
    ...under("units/app", { "terragrunt.hcl": "", "main.tf": requiring(NEEDS), [LOCK]: lock }),
  }),
};

for (const [layout, filesWith] of Object.entries(LAYOUTS)) {
  test.for(FAULTS)(`the advice of %s clears it in ${layout}`, async ([rule, locksOf, policy = ""]) => {
    const registry = await serveRegistry({ "acme/gadget": ["1.0.0"], "acme/widget": ["1.2.0", "1.3.0", "2.0.0"] });
    const [base, head] = locksOf(registry);
    const directory = repository({ ".tflockguard.yml": policy, ...(base && filesWith(base)) });
    commit(directory, filesWith(head));
    const lockFindings = async () =>
      (await review({ path: directory, base: "HEAD~", offline: true })).findings.filter((finding) =>
        finding.rule.startsWith("lock-"),
      );

    const messages = (await lockFindings()).filter((found) => found.rule === rule).map(({ message }) => message);
    expect(messages).not.toEqual([]);
    for (const words of new Set(messages.map((message) => /`tflockguard lock (.*?)`/.exec(message)[1]))) {
      const [place, ...flags] = words.split(" ");
      expect(await run("lock", path.join(directory, place), ...flags)).toMatchObject({ status: 0 });
    }
    expect(await lockFindings()).toEqual([]);
  });
}
