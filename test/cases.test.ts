import { lstatSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runCommandLine } from "../src/commands/index.js";
import { UserError } from "../src/common/errors.js";
import { readCases } from "./support/cases.js";
import { serveModules } from "./support/module-registry.js";
import { repository, scratch, writeFiles } from "./support/scratch.js";

function fits(wanted, actual) {
  if (Array.isArray(wanted)) return wanted.some((option) => fits(option, actual));
  const prefix = /^(.*)\*$/.exec(wanted)?.[1];
  return prefix === undefined ? wanted === (actual ?? null) : String(actual).startsWith(prefix);
}

function select(items, { mentions = "", root, ...fields }) {
  return items.filter(
    (item) =>
      new RegExp(mentions, "i").test(item.message ?? "") &&
      (!root || (item.roots ?? [item.root]).some((candidate) => fits(root, candidate))) &&
      Object.entries(fields).every(([name, wanted]) => fits(wanted, item[name])),
  );
}

const CHECKS = {
  exit: (status, report) => expect(report.verdict).toBe(status ? "fail" : "pass"),
  risk: (risk, report) => expect([risk].flat()).toContain(report.risk),
  coverage: (coverage, report) => expect([coverage].flat()).toContain(report.coverage),
  roots: (paths, report) => expect(report.roots.map((root) => root.path).sort()).toEqual(paths.toSorted()),
  gap: (code, report) => expect(report.gaps.map((gap) => gap.code)).toContain(code),
  quiet: (_, report) =>
    expect(select(report.findings, { status: ["new", "worsened"], severity: ["error", "warning"] })).toEqual([]),
  absent: (patterns, report) => expect(patterns.flatMap((pattern) => select(report.findings, pattern))).toEqual([]),
  noChanges: (patterns, report) => expect(patterns.flatMap((pattern) => select(report.changes, pattern))).toEqual([]),
  neverPrints: (text, report) => expect(JSON.stringify(report)).not.toContain(text),
  findings: (patterns, report) => expectEach(patterns, report.findings),
  changes: (patterns, report) => expectEach(patterns, report.changes),
  providers(byRoot, report) {
    for (const [directory, wanted] of Object.entries(byRoot)) {
      const { providers } = report.roots.find((root) => root.path === directory);
      expect(Object.fromEntries(providers.map(({ address, constraints }) => [address, constraints]))).toEqual(wanted);
    }
  },
};

function expectEach(patterns, items) {
  for (const { count, ...pattern } of patterns) {
    const amount = expect(
      select(items, pattern).length,
      `${JSON.stringify(pattern)} in ${JSON.stringify(items, null, 1)}`,
    );
    if (count) amount.toBe(count);
    else amount.toBeGreaterThan(0);
  }
}

test.for(readCases().map((fixture) => [fixture.name, fixture]))("%s", async ([, fixture]) => {
  const { files, change, args, modules, outside = {}, expect: wanted } = fixture;
  const directory = change ? repository(files, change) : fixture.git ? repository(files) : scratch(files);
  writeFiles(path.dirname(directory), outside);
  const home = process.cwd();
  process.chdir(directory);
  onTestFinished(() => process.chdir(home));

  if (modules) await serveModules(modules);
  const reach = modules ? ["--probe", "none"] : ["--offline"];
  const line = [...args, ...(change ? ["--base", "HEAD~"] : []), ...reach, "--format", "json"];
  const run = runCommandLine(line, { colour: false, onProgress() {} });
  if (wanted.exit === 2) {
    await expect(run).rejects.toThrow(UserError);
    await expect(run).rejects.toThrow(new RegExp(wanted.stderr, "i"));
    return;
  }
  const report = JSON.parse((await run).output.toString());
  for (const [name, value] of Object.entries(wanted)) CHECKS[name](value, report);
  for (const { file, line } of report.findings) {
    const lines = lstatSync(file).isFile() ? readFileSync(file, "latin1").trimEnd().split("\n").length : 1;
    expect(line, `the line in ${file}`).toSatisfy((number) => number >= 1 && number <= lines);
  }
});
