import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { packageFile } from "../src/common/package.js";
import { catalog } from "../src/rules/catalog.js";
import * as lists from "../src/rules/index.js";

/**
 * What each part may import beside `common`. `type:` allows types alone, a path allows those files alone, and `above`
 * is every part listed before.
 */
const MAY_IMPORT = {
  common: "",
  tree: "",
  net: "",
  hcl: "tree",
  terraform: "tree hcl",
  registry: "net terraform",
  modules: "above",
  changes: "tree hcl terraform",
  providers: "net registry",
  impact: "hcl terraform changes providers/facts/types",
  evidence: "above",
  rules: `hcl terraform changes impact type:above
    evidence/known-bad/lookup evidence/releases/usage evidence/pipeline/files`,
  policy: "tree hcl terraform rules type:above changes/changed-lines evidence/pipelines evidence/known-bad/schema",
  verdict: "hcl terraform changes rules policy type:above",
  review: "above",
  history: "above",
  estate: "above",
  edits: "above",
  report: "terraform/provider-address terraform/version rules/catalog type:above",
  forges: "above",
  commands: "above",
  index: "above",
  cli: "commands",
  action: "commands forges",
};

const sources = readdirSync(packageFile("src"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .map((name) => {
    const text = readFileSync(packageFile("src", name), "utf8");
    const file = name.replaceAll("\\", "/");
    const imports = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
    const own = imports
      .filter((specifier) => specifier.startsWith("."))
      .map((specifier) => ({
        target: posix.join(posix.dirname(file), specifier).replace(/\.js$/, ".ts"),
        isType: new RegExp(`^(import|export) type [^;]*"${specifier}"`, "m").test(text),
      }));
    return { file, text, imports, own };
  });
const partOf = (file) => file.split(/[/.]/)[0];
const filesWhere = (predicate) =>
  sources
    .filter(predicate)
    .map(({ file }) => file)
    .sort();

test("each part imports only what it may", () => {
  const order = Object.keys(MAY_IMPORT);
  const allows = (part, { target, isType }) =>
    ["common", part, ...MAY_IMPORT[part].split(/\s+/)].some((entry) => {
      const name = isType ? entry.replace("type:", "") : entry;
      if (name === "above") return order.indexOf(partOf(target)) < order.indexOf(part);
      return target === `${name}.ts` || target.startsWith(`${name}/`);
    });
  const strays = sources.flatMap(({ file, own }) =>
    own.filter((each) => !allows(partOf(file), each)).map(({ target }) => `${file} imports ${target}`),
  );
  expect(strays).toEqual([]);
});

test("no import closes a cycle, not even one of types", () => {
  const left = new Map(sources.map(({ file, own }) => [file, own.map(({ target }) => target)]));
  for (let size = Infinity; left.size < size;) {
    size = left.size;
    for (const [file, targets] of left) if (!targets.some((target) => left.has(target))) left.delete(file);
  }
  expect([...left.keys()]).toEqual([]);
});

test("no part holds more than a fifth of the source", () => {
  const size = (files) => files.reduce((sum, { text }) => sum + text.length, 0);
  const isLarge = (part) => size(sources.filter(({ file }) => partOf(file) === part)) > size(sources) / 5;
  expect(Object.keys(MAY_IMPORT).filter(isLarge)).toEqual([]);
});

test("no two types have one name", () => {
  const names = sources.flatMap(({ text }) => text.match(/(?<=^(export )?(interface|type|class) )\w+/gm) ?? []);
  expect(names.filter((name, index) => names.indexOf(name) < index)).toEqual([]);
});

test("only the entry points print", () => {
  const prints = ({ text }) => /\bconsole\.|process\.std(out|err)|^import (?!type).*"@actions\/core"/m.test(text);
  expect(filesWhere(prints)).toEqual(["action.ts", "cli.ts"]);
});

test("hcl2json stays behind one file", () => {
  expect(filesWhere(({ imports }) => imports.includes("@cdktf/hcl2json"))).toEqual(["hcl/hcl2json-worker.ts"]);
});

test("rules import no library and wait for nothing", () => {
  const isImpure = ({ text, imports }) => /\bawait\b/.test(text) || imports.some((name) => !name.startsWith("."));
  expect(filesWhere((source) => source.file.startsWith("rules/") && isImpure(source))).toEqual([]);
});

test("each rule in the catalog has a file of its name, and is registered", () => {
  const ids = Object.keys(catalog).sort();
  expect([...new Set(Object.values(lists).flatMap(Object.keys))].sort()).toEqual(ids);
  expect(ids.filter((id) => !sources.some(({ file }) => file === `rules/${id}.ts`))).toEqual([]);
});
