import path from "node:path";
import { expect, test } from "vitest";
import { review } from "../../src/index.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { settings } from "../support/terraform.js";
import { bumped, call, changesOf, hosts, problemsOf, reviewed, withInputs } from "./support.js";

const MODULES = ".terraform/modules";
const REGISTRY = { Source: "registry.terraform.io/acme/net/aws", Version: "1.2.0" };
const GIT = { Source: "git::https://github.com/acme/net.git//inner?ref=v1.2.0" };
const manifest = (records) => JSON.stringify({ Modules: [{ Key: "", Source: "", Dir: "." }, ...records] });
/** A module that shows in the report when it is read, as a provider of that name. */
const needing = (name) => `terraform {\n  required_providers {\n    ${name} = { source = "acme/${name}" }\n  }\n}\n`;

async function readIn(directory) {
  const { roots } = await review({ path: directory, offline: true });
  return roots[0].providers.map(({ address }) => address.split("/").at(-1)).sort();
}

/** Each call is `[record, source, …lines]`, under a name that its copy gives away. */
function installed(calls) {
  const files = { "versions.tf": settings({}), "main.tf": "" };
  const records = Object.entries(calls).map(([name, [record, ...written]]) => {
    const directory = `${MODULES}/${name}${record.Source.includes("//inner") ? "/inner" : ""}`;
    files["main.tf"] += call(name, ...written);
    files[`${directory}/main.tf`] = needing(name);
    return { Key: name, Dir: directory, ...record };
  });
  return { ...files, [`${MODULES}/modules.json`]: manifest(records) };
}

test("a copy is read where its source agrees and its version fits, and a stale one is not", async () => {
  const bucket = "s3::https://bucket.acme.test/net-1.zip";
  const matching = {
    bucket: [{ Source: bucket }, bucket],
    exact: [REGISTRY, "acme/net/aws", 'version = "1.2.0"'],
    range: [REGISTRY, "acme/net/aws", 'version = "~> 1.0"'],
    shorthand: [GIT, "github.com/acme/net//inner?ref=v1.2.0"],
    ssh: [{ Source: "git::ssh://git@github.com/acme/net.git?ref=v1" }, "git@github.com:acme/net.git?ref=v1"],
  };
  const stale = {
    version: [REGISTRY, "acme/net/aws", 'version = "~> 2.0"'],
    name: [REGISTRY, "acme/other/aws", 'version = "1.2.0"'],
    ref: [GIT, "github.com/acme/net//inner?ref=v1.3.0"],
    directory: [GIT, "github.com/acme/net//other?ref=v1.2.0"],
    object: [{ Source: bucket }, bucket.replace("-1", "-2")],
    query: [{ Source: "https://files.acme.test/net.zip?v=1" }, "https://files.acme.test/net.zip?v=2"],
  };
  expect(await readIn(scratch(installed({ ...matching, ...stale })))).toEqual(Object.keys(matching));
});

test("a module inside a copy is found under its dotted key", async () => {
  const records = ["outer", "outer.leaf"].map((Key) => ({ Key, Dir: `${MODULES}/${Key}`, ...REGISTRY }));
  const directory = scratch({
    "main.tf": settings({}) + call("outer", "acme/net/aws"),
    [`${MODULES}/modules.json`]: manifest(records),
    [`${MODULES}/outer/main.tf`]: call("leaf", "acme/net/aws"),
    [`${MODULES}/outer.leaf/main.tf`]: needing("leaf"),
  });
  expect(await readIn(directory)).toEqual(["leaf"]);
});

test("neither the manifest nor a link leads out of the installed modules", async () => {
  const at = (Dir) => [{ ...REGISTRY, Dir }, "acme/net/aws"];
  const files = installed({
    up: at("../outside"),
    through: at(`${MODULES}/through/../../../../outside`),
    link: at(`${MODULES}/away`),
    sound: [REGISTRY, "acme/net/aws"],
  });
  const directory = scratch({ ...files, [`${MODULES}/away`]: { symlink: "../../../outside" } });
  const outside = { "outside/main.tf": needing("outside"), "outside/modules.json": files[`${MODULES}/modules.json`] };
  writeFiles(path.dirname(directory), outside);
  expect(await readIn(directory)).toEqual(["sound"]);
  for (const content of [{ symlink: "../../../outside/modules.json" }, "{ damaged"]) {
    writeFiles(directory, { [`${MODULES}/modules.json`]: content });
    expect(await readIn(directory)).toEqual([]);
  }
});

test("a copy stands in for the side of an upgrade that cannot be fetched", async () => {
  await hosts({ "acme/net/aws": { "1.1.0": withInputs("size") } });
  const at = (version) => call("net", "acme/net/aws", `version = "${version}"`, "size = 1");
  const report = await reviewed(
    bumped(at("1.1.0"), at("1.2.0")),
    {},
    {
      [`${MODULES}/modules.json`]: manifest([{ Key: "net", Dir: `${MODULES}/net`, ...REGISTRY }]),
      [`${MODULES}/net/main.tf`]: "",
    },
  );
  expect(changesOf(report)).toEqual(["module.net minor 1.1.0 1.2.0 full high"]);
  expect(problemsOf(report)).toEqual(["module-breaks module.net size"]);
});
