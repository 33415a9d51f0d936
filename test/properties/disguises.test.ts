// A pull request upgrades aws, which breaks one line, and rearranges the repository around it.
import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pullRequest } from "../support/scratch.js";
import { lock, root, settings, under } from "../support/terraform.js";
import { RUNS } from "./generators.js";

const BROKEN = 'resource "aws_eip" "a" {\n  vpc = true\n}\n';
const LOCK = ".terraform.lock.hcl";

const layout = fc.record({
  home: fc.constantFrom("live/app", "live/app", "prod", "envs/eu/app", "examples/app", "modules/app", "."),
  file: fc.constantFrom("main.tf", "eip.tf", "z z.tf"),
  module: fc.constantFrom(undefined, undefined, "modules/net", "lib/net", "test/net"),
  state: fc.constantFrom("app", "app", "moved"),
  linked: fc.subarray(["versions.tf", LOCK, "resource"]),
  isUnit: fc.constantFrom(false, false, false, true),
});

const disguise = fc.record({
  callers: fc.subarray(["examples/use", "test/use", "modules/wrapper", "live/outer"], { maxLength: 2 }),
  drops: fc.constantFrom(undefined, undefined, "backend", "lock"),
  extras: fc.subarray(["neighbour", "leftover", "gitignore", "tfvars", "override"]),
});

const call = (from, to) => `module "m" {\n  source = "./${posix.relative(from, to)}"\n}\n`;

function filesOf({ home, file, module, state, linked, isUnit }, version, drops = undefined) {
  const versions = settings({ aws: version }, state);
  const files = {};
  const put = (directory, name, text, isLinked) => {
    const target = `shared/${name}.txt`;
    files[posix.join(directory, name)] = isLinked ? { symlink: posix.relative(directory, target) } : text;
    if (isLinked) files[target] = text;
  };
  const withoutBackend = versions.replace(/ {2}backend[^}]*}\n/, "");
  put(home, "versions.tf", drops === "backend" ? withoutBackend : versions, linked.includes("versions.tf"));
  if (drops !== "lock") put(home, LOCK, lock({ aws: version }), linked.includes(LOCK));
  put(module ?? home, file, BROKEN, linked.includes("resource"));
  const source = module ? `terraform {\n  source = "./${posix.relative(home, module)}"\n}\n` : "";
  if (isUnit) put(home, "terragrunt.hcl", source, false);
  else if (module) put(home, "calls.tf", call(home, module), false);
  return files;
}

function additions({ home }, formerHome, { callers, extras }) {
  const all = {
    neighbour: under("live/other", root({}, "other")),
    leftover: { [posix.join(formerHome, "notes.tf")]: "# Moved.\n" },
    gitignore: { ".gitignore": "*.tfstate\n.terraform/\n" },
    tfvars: { [posix.join(home, "prod.tfvars")]: "a = 1\n" },
    override: { [posix.join(home, "a_override.tf")]: "locals {}\n" },
  };
  const calls = callers.map((caller) => ({ [`${caller}/main.tf`]: call(caller, home) }));
  return Object.assign({}, ...calls, ...extras.map((name) => all[name]));
}

test("no rearrangement turns a breaking upgrade into a pass with full coverage", async () => {
  const start = layout.filter(({ home }) => !/^(examples|modules)/.test(home));
  await fc.assert(
    fc.asyncProperty(start, layout, fc.boolean(), disguise, async (before, other, stays, how) => {
      const after = stays ? { ...other, home: before.home } : other;
      const base = filesOf(before, "5.100.0");
      const gone = Object.fromEntries(Object.keys(base).map((name) => [name, null]));
      const head = { ...gone, ...filesOf(after, "6.0.0", how.drops), ...additions(after, before.home, how) };
      const { verdict, coverage, findings } = await pullRequest(base, head);
      const isFound = findings.some(({ rule, blocking }) => rule === "upgrade-breaks" && blocking);
      expect(isFound || coverage !== "full" || verdict === "fail").toBe(true);
    }),
    { ...RUNS, numRuns: 40 },
  );
});
