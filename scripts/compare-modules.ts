// Compares `module-breaks` with real `terraform get` and `validate`, on consecutive releases of public modules.
// Usage: npm run compare-modules -- [FLAGS] CLONE..., with terraform on PATH. It needs no network.
//   --others N     Beside every major, the newest N other releases of each module. The default is 25.
//   --only REGEX   Only the pairs whose name matches, such as "eks/aws 19.21.0 20.0.0".
//   --whole DIR    Also gives Terraform the uncut configuration, with the hashicorp/* provider binaries in DIR.
//   --cache DIR    Keeps Terraform's verdicts on the cut ones for the next run.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { withTemporaryDirectory } from "../src/common/cleanup.js";
import { messageOf } from "../src/common/errors.js";
import { parentOf } from "../src/common/paths.js";
import { referencesIn } from "../src/hcl/references.js";
import { attributeOf } from "../src/hcl/syntax.js";
import { type ReportFinding, review } from "../src/index.js";
import { DiskCache } from "../src/net/cache.js";
import { addressOf } from "../src/terraform/module.js";
import type { Tree } from "../src/tree/tree.js";
import { Origin } from "../test/forges/github/mock/origin.js";
import { writeFiles } from "../test/support/files.js";
import { runProgram } from "./locks/programs.js";
import { type Clone, type ModuleRelease, openClone } from "./modules/clones.js";
import { asConfiguration, asRepository, type Example, examplesIn, treeOfRelease } from "./modules/examples.js";
import { startHosts } from "./modules/hosts.js";
import { blocksIn } from "./modules/reduce.js";
import { Judge, type TerraformVerdict } from "./modules/verdict.js";

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { others: { ...text, default: "25" }, only: text, whole: text, cache: text },
});
if (!positionals.length || !(Number(values.others) >= 0)) throw new Error("Name clones, and give --others a number.");

interface Pair {
  name: string;
  clone: Clone;
  releases: [ModuleRelease, ModuleRelease];
  isMajor: boolean;
}

const tally = new Map<string, number>();
function count(what: string, detail?: string): void {
  tally.set(what, (tally.get(what) ?? 0) + 1);
  if (detail) console.log(`${what}: ${detail}`);
}

const clones = await Promise.all(positionals.map(openClone));
const pairs = clones.flatMap(pairsOf).filter(({ name }) => new RegExp(values.only ?? "").test(name));
await withTemporaryDirectory("tflockguard-modules-", async (scratch) => {
  const hosts = await startHosts(clones, scratch);
  Object.assign(process.env, hosts.env);
  const about = await runProgram(["terraform", "version", "-json"], scratch, hosts.env);
  const core = (JSON.parse(about.stdout) as { terraform_version: string }).terraform_version;
  console.log(`Terraform ${core}, ${pairs.length} pairs`);
  const cut = new Judge(scratch, hosts.env, new DiskCache(path.join(values.cache ?? scratch, core)));
  const whole =
    values.whole && new Judge(scratch, withProviders(values.whole, scratch, hosts.env), new DiskCache(scratch));

  for (const pair of pairs) {
    const { name, clone, releases, isMajor } = pair;
    const trees = await Promise.all([treeOfRelease(clone, releases[0]), treeOfRelease(clone, releases[1])]).catch(
      (error: unknown) => count("pairs left out", `${name}: ${messageOf(error)}`),
    );
    if (!trees) continue;
    const examples = examplesIn(trees[0], clone);
    const findings = examples.length ? await ourFindings(pair, trees[0], examples, core, scratch) : [];
    let compared = 0;
    for (const example of examples) {
      const ours = findings.filter(({ file }) => parentOf(file) === example.directory);
      if (await compare(`${name} ${example.directory}`, example, trees, ours, cut)) compared++;
      if (whole) await checkCut(`${name} ${example.directory}`, example, trees[1], cut, whole);
    }
    if (!compared) count("pairs left out", `${name}: it has no example that Terraform ${core} reads.`);
    else for (const what of ["pairs", ...(isMajor ? ["pairs that are majors"] : [])]) count(what);
  }
  hosts.close();
});
for (const [what, amount] of [...tally].sort()) console.log(`${String(amount).padStart(6)}  ${what}`);
const [found = 0, missed = 0] = [tally.get("call errors found"), tally.get("call errors missed")];
const isWrong = missed * 19 > found || tally.has("ours alone") || tally.has("examples that differ when uncut");
process.exitCode = isWrong || !tally.has("pairs") ? 1 : 0;

function pairsOf(clone: Clone): Pair[] {
  const all = clone.releases.slice(1).map((next, index): Pair => {
    const old = clone.releases[index] ?? next;
    const name = `${clone.address} ${old.version.text} ${next.version.text}`;
    return { name, clone, releases: [old, next], isMajor: old.version.major !== next.version.major };
  });
  const others = all.filter(({ isMajor }) => !isMajor).reverse();
  return all.filter((pair) => others.indexOf(pair) < Number(values.others));
}

/** One pull request moves every call in the whole examples, and the whole releases are fetched. */
async function ourFindings(
  { clone, releases }: Pair,
  tree: Tree,
  examples: Example[],
  core: string,
  scratch: string,
): Promise<ReportFinding[]> {
  const top = mkdtempSync(path.join(scratch, "repository-"));
  const origin = new Origin(top);
  const [before = {}, after = {}] = releases.map(({ version }) =>
    asRepository(tree, examples, clone.address, version.text, core),
  );
  const base = origin.commit("main", undefined, before);
  const head = origin.commit("main", base, after);
  writeFiles(top, { "work/.git": `gitdir: ${origin.directory}\n` });
  origin.git("config", "core.bare", "false");
  const roots = examples.map(({ directory }) => directory);
  const { findings } = await review({ path: path.join(top, "work"), base, head, roots, probe: ["none"] });
  rmSync(top, { recursive: true });
  return findings.filter(({ rule }) => rule === "module-breaks");
}

/** False where Terraform cannot read the example even with the older release. */
async function compare(
  name: string,
  example: Example,
  [old, next]: [Tree, Tree],
  findings: ReportFinding[],
  judge: Judge,
): Promise<boolean> {
  const after = await verdictOn(example, next, judge, false);
  const isClean = after.isComplete && !after.callErrors.length && !after.others.length && !findings.length;
  const before = isClean ? after : await verdictOn(example, old, judge, false);
  const unread = [before, after].find(({ isComplete }) => !isComplete);
  if (unread) {
    count("examples left out", `${name}: ${unread.others.at(-1)}`);
    return false;
  }
  count("examples");
  const ours = new Map(findings.map((finding) => [callErrorOf(finding), finding]));
  for (const error of after.callErrors.filter((each) => !before.callErrors.includes(each))) {
    if (ours.has(error)) count("call errors found");
    else count("call errors missed", `${name}: ${error}`);
  }
  for (const [error, finding] of ours) {
    if (!after.callErrors.includes(error)) count(whyOnlyOurs(finding, example), `${name}: ${finding.message}`);
    else if (before.callErrors.includes(error)) count("ours, and rejected by both releases", `${name}: ${error}`);
  }
  for (const other of after.others.filter((each) => !before.others.includes(each)))
    count("other new errors", `${name}: ${other}`);
  return true;
}

function whyOnlyOurs(finding: ReportFinding, example: Example): string {
  const { message } = finding;
  if (message.includes("An override file")) return "ours, a warning of an input that Terraform ignores";
  if (message.includes("fails a precondition")) return "ours, of a precondition that only plan checks";
  const isOfValue = /another type|rejects the value|does not take null/.test(message);
  return isOfValue && isComputed(example, callErrorOf(finding))
    ? "ours, of a value that validate does not know"
    : "ours alone";
}

function callErrorOf({ address = "", argument, message }: ReportFinding): string {
  const call = address.split(".").slice(-2).join(".");
  if (message.includes("has no directory")) return `${call} directory`;
  return `${call} ${message.includes("has no output") ? "output" : "input"} ${argument}`;
}

/** Only `plan` knows a root's variables and other modules' outputs, so what we say of them is for a person to read. */
function isComputed({ files }: Example, error: string): boolean {
  const [call, , input = ""] = error.split(" ");
  const block = Object.values(files)
    .flatMap(blocksIn)
    .find((each) => addressOf(each) === call);
  const argument = block && attributeOf(block, input);
  return argument !== undefined && referencesIn(argument).some(({ root }) => root === "var" || root === "module");
}

/** A directory that is gone stops `get`, so the other calls are judged without that one. */
async function verdictOn(example: Example, release: Tree, judge: Judge, isWhole: boolean): Promise<TerraformVerdict> {
  const verdict = await judge.verdictOn(asConfiguration(example, release, isWhole), example.directory);
  const calls = new Map(
    [...example.calls].filter(([call]) => !verdict.callErrors.includes(`module.${call} directory`)),
  );
  if (calls.size === example.calls.size) return verdict;
  const rest = await verdictOn({ ...example, calls }, release, judge, isWhole);
  return { ...rest, callErrors: [...verdict.callErrors, ...rest.callErrors] };
}

/** Whether cutting the configuration down changed which call errors the newer release brings. */
async function checkCut(name: string, example: Example, next: Tree, cut: Judge, whole: Judge): Promise<void> {
  const [uncut, usual] = [await verdictOn(example, next, whole, true), await verdictOn(example, next, cut, false)];
  const isSame = isDeepStrictEqual(uncut.callErrors.toSorted(), usual.callErrors.toSorted());
  if (!uncut.isComplete) count("examples that could not be run uncut", `${name}: ${uncut.others.at(-1)}`);
  else if (!isSame) count("examples that differ when uncut", `${name}: ${JSON.stringify([uncut, usual])}`);
  else {
    count("examples that agree when uncut");
    uncut.callErrors.forEach(() => count("call errors that agree when uncut"));
  }
}

/** An override needs no `init`, and so no network. */
function withProviders(directory: string, scratch: string, env: Record<string, string>): Record<string, string> {
  const overrides = readdirSync(directory)
    .flatMap((file) => /^terraform-provider-([a-z\d-]+)/.exec(file)?.[1] ?? [])
    .map((type) => `"hashicorp/${type}" = ${JSON.stringify(path.resolve(directory))}\n`);
  writeFiles(scratch, { "providers.tfrc": `provider_installation {\ndev_overrides {\n${overrides.join("")}}\n}\n` });
  return { ...env, TF_CLI_CONFIG_FILE: path.join(scratch, "providers.tfrc"), GOGC: "400" };
}
