// Compares our requirements and lock verdicts with real `terraform` and `tofu`, on every fixture that they can run.
// Usage: npm run compare-engines [-- PATTERN], with both on PATH. It needs no network.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { type Report, type ReportRoot, review } from "../src/index.js";
import { parseVersion } from "../src/terraform/version.js";
import { readCases } from "../test/support/cases.js";
import { writeFiles } from "../test/support/files.js";
import { acceptsLock, type Place, requirements } from "./engines/init.js";
import { writeMirror } from "./engines/mirror.js";

const REFUSED_CONFIGURATION = ["config-invalid", "constraint-invalid", "constraint-conflict"];
const REFUSED_LOCK = [
  "lock-missing",
  "lock-invalid",
  "lock-entry-missing",
  "lock-entry-unused",
  "lock-version-mismatch",
];
/** These would need a download, an engine from before lock files, Terragrunt, or a policy that hides a verdict. */
const OUT_OF_REACH = /^(legacy|terragrunt|limits|policy)\/|0-11|openstack/;

const pattern = new RegExp(process.argv[2] ?? "");
const tally = { agreed: 0, differed: 0, skipped: 0 };
for (const fixture of readCases().filter(({ name }) => pattern.test(name) && !OUT_OF_REACH.test(name))) {
  const scratch = mkdtempSync(path.join(tmpdir(), "tflockguard-engines-"));
  try {
    const top = path.join(scratch, "repository");
    mkdirSync(top);
    for (const files of [fixture.files, fixture.change ?? {}, { ".gitignore": null }]) writeFiles(top, files);
    const options = { root: { type: "string", multiple: true }, engine: { type: "string" } } as const;
    const { values } = parseArgs({ args: fixture.args, options, strict: false });
    const engine = (["terraform", "opentofu"] as const).find((name) => name === values.engine);
    const report = await review({ path: top, roots: values.root?.map(String), engine, offline: true });

    for (const root of report.roots) {
      if (report.gaps.some(({ roots }) => roots.includes(root.path))) {
        tally.skipped++;
        continue;
      }
      const place = {
        binary: root.engine === "opentofu" ? "tofu" : "terraform",
        directory: path.join(top, root.path),
        mirror: path.join(scratch, "mirror"),
      };
      const text = JSON.stringify([fixture.files, fixture.change]);
      const locked = [...text.matchAll(/registry\.[a-z.]+\/[a-z]+\/[a-z-]+/g)].map(([address]) => address);
      const versions = [...versionsNamedIn(text), ...root.providers.flatMap((provider) => provider.locked ?? [])];
      writeMirror(place.mirror, [...root.providers.map(({ address }) => address), ...locked], versions);
      const differences = compare(report, root, place);
      tally[differences.length ? "differed" : "agreed"]++;
      for (const difference of differences)
        console.log(`${fixture.name}, ${root.path}, ${place.binary}: ${difference}`);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
console.log(`${tally.agreed} roots agreed, ${tally.differed} differed, ${tally.skipped} skipped for a declared gap`);
process.exitCode = tally.differed || !tally.agreed ? 1 : 0;

function compare({ findings }: Report, root: ReportRoot, place: Place): string[] {
  const fired = (rules: string[]): string[] =>
    findings.filter(({ rule, roots }) => rules.includes(rule) && roots.includes(root.path)).map(({ rule }) => rule);
  const lock = acceptsLock(place);
  const theirs = requirements(place);
  const refused = fired(REFUSED_CONFIGURATION);
  if (typeof theirs === "string") return refused.length ? [] : [`it refuses what we accept: ${theirs}`];
  if (refused.length) return [`it accepts what we call ${refused.join()}`];

  const ours = Object.fromEntries(root.providers.map(({ address, constraints }) => [address, constraints]));
  const faults = fired(REFUSED_LOCK);
  return [
    isDeepStrictEqual(ours, theirs) ? [] : `it requires ${JSON.stringify(theirs)}, and we say ${JSON.stringify(ours)}`,
    lock.passed === !faults.length
      ? []
      : `${lock.passed ? "it accepts the lock" : lock.error}, and we say: ${faults.join() || "fine"}`,
  ].flat();
}

/** Every version that a fixture mentions, so that the engine has more to choose from than what we expect. */
function versionsNamedIn(text: string): string[] {
  const named = [...text.matchAll(/(?<=[" =<>])\d+(\.\d+){0,2}(-[a-z]+\d*|\+\w+)?(?=\\|,)/g)].flatMap(
    ([version]) => parseVersion(version)?.text ?? [],
  );
  return [...new Set(["1.0.0", "3.1.0", ...named])];
}
