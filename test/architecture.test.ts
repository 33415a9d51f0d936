import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { packageFile } from "../src/common/package.js";
import { catalog } from "../src/rules/catalog.js";
import * as lists from "../src/rules/index.js";

/** A part may import only itself and those before it. */
const ORDER =
  `common tree net hcl terraform registry modules changes providers impact evidence rules policy verdict review
  history estate edits report forges commands index cli action`.split(/\s+/);

const sources = readdirSync(packageFile("src"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .map((name) => {
    const text = readFileSync(packageFile("src", name), "utf8");
    return {
      file: name.replaceAll("\\", "/"),
      text,
      imports: ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName),
    };
  });
const rank = (file) => ORDER.indexOf(file.split(/[/.]/)[0]);
const filesWhere = (predicate) =>
  sources
    .filter(predicate)
    .map(({ file }) => file)
    .sort();

test("imports flow one way", () => {
  expect(filesWhere(({ file }) => rank(file) < 0)).toEqual([]);
  const against = ({ file, imports }) =>
    imports.some((name) => name.startsWith(".") && rank(posix.join(posix.dirname(file), name)) > rank(file));
  expect(filesWhere(against)).toEqual([]);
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
