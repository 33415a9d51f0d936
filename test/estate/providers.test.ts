import { execFileSync } from "node:child_process";
import { marked } from "marked";
import { describe, expect, test } from "vitest";
import { scratch } from "../support/scratch.js";
import { call, moves, obstacles, outdated, rootAt, run, services, states } from "./estate.js";

const providers = {
  aws: { "5.95.0": 90, "5.100.0": 60, "5.101.0": 1, "6.0.0": 30, "6.1.0": 1, "7.0.0-beta1": 20 },
  random: { "3.6.3": 90, "3.7.2": 60, "3.8.1": 30 },
  time: { "0.9.1": 90, "0.9.2": 60 },
  tls: { "4.1.0": 90 },
};
const BROKEN = 'resource "aws_eip" "out" {\n  vpc = true\n}\n';
const ESTATE = {
  ...rootAt("a", { aws: ["~> 5.0", "5.95.0"], random: ["~> 3.6", "3.6.3"] }, BROKEN),
  ...rootAt("b", { aws: ["~> 5.0", "5.100.0"], time: ["~> 0.9.1", "0.9.1"], random: ["~> 3.7.0", "3.7.2"] }),
  ...rootAt("c", { aws: ["~> 6.0", "6.1.0"], tls: ["~> 4.0", "4.1.0"] }),
};

describe("outdated", () => {
  test("gives each root's lag, what stands between and what to run, easiest first", async () => {
    const { requests } = await services({ providers });
    const report = await outdated(ESTATE);

    expect(moves(report)).toEqual([
      "a aws 5.95.0 5.100.0 6.0.0",
      "a random 3.6.3 3.8.1 3.8.1",
      "b aws 5.100.0 5.100.0 6.0.0",
      "b random 3.7.2 3.7.2 3.8.1",
      "b time 0.9.1 0.9.2 0.9.2",
    ]);
    expect(report).toMatchObject({ verdict: "pass", risk: "high", current: ["c"] });
    expect(report.roots.map(({ path }) => path)).toEqual(["a", "b", "c"]);
    expect(obstacles(report)).toEqual(["upgrade-breaks a/main.tf:2"]);
    expect(report.changes.map(({ findings }) => findings.includes(report.findings[0].fingerprint))).toEqual([
      true,
      false,
      false,
      false,
      false,
    ]);
    expect(report.inventory.slice(0, 3)).toMatchObject([
      { name: "hashicorp/random", between: "nothing found", next: ["tflockguard upgrade hashicorp/random 3.8.1 DIR"] },
      { name: "hashicorp/time", between: "not checked", next: ["tflockguard preview hashicorp/time 0.9.2 DIR"] },
      {
        ...{ name: "hashicorp/aws", roots: ["a", "b"], between: "nothing found (1 root); breaks 1 block (1 root)" },
        next: ["preview hashicorp/aws 6.0.0", "upgrade hashicorp/aws 6.0.0", "upgrade hashicorp/aws 5.100.0"].map(
          (words) => `tflockguard ${words} DIR`,
        ),
      },
    ]);
    expect(requests.filter(({ path }) => path.includes("/download/"))).toEqual([]);
  });

  test("follows the policy's release age and ignores", async () => {
    await services({ providers });
    const policy = "min-release-age-days: 0\nignore: [{ rule: upgrade-breaks, reason: going away }]\n";
    const report = await outdated({
      ...rootAt("a", { aws: ["~> 5.0", "5.95.0"] }, BROKEN),
      ".tflockguard.yml": policy,
    });
    expect(moves(report)).toEqual(["a aws 5.95.0 5.101.0 6.1.0"]);
    expect(report.inventory[0].between).toBe("nothing found");
  });

  test("takes a range without a lock to run what init would take", async () => {
    await services({ providers });
    const report = await outdated({ ...rootAt("a", { aws: ["~> 5.0"] }), ...rootAt("b", { aws: [">= 5.0"] }) });
    expect(report.changes).toMatchObject([{ root: "a", kind: "major", from: null, to: "6.0.0", behind: 1 }]);
    expect(report.inventory).toMatchObject([{ inUse: ["5.101.0"] }, { state: "current", roots: ["b"] }]);
  });

  test("makes the same requests for 60 roots as for one", async () => {
    const modules = { "acme/net/aws": { "1.0.0": { "main.tf": "" }, "2.0.0": { "main.tf": "" } } };
    const requestsFor = async (length) => {
      const { requests } = await services({ providers, modules });
      const main = call("net", "acme/net/aws", 'version = "1.0.0"');
      const roots = Array.from({ length }, (_, index) => rootAt(`r${index}`, { aws: ["~> 5.0", "5.95.0"] }, main));
      const { inventory } = await outdated(Object.assign({}, ...roots));
      expect(inventory.map((row) => row.roots.length)).toEqual([length, length]);
      return requests.map(({ path }) => path).sort();
    };
    expect(await requestsFor(60)).toEqual(await requestsFor(1));
  });

  test.for([
    ["a list that fails", rootAt("a", { null: ["~> 3.0", "3.2.4"] }), "a request failed"],
    ["a version that is not listed", rootAt("a", { tls: ["~> 4.0", "4.9.0"] }), "does not list"],
    ["a range that nothing fits", rootAt("a", { tls: ["~> 3.0"] }), "no release fits"],
    [
      "a range that an unread module may cap",
      rootAt("a", { tls: ["~> 4.0"] }, call("m", "acme/gone/aws")),
      "may hold it back",
    ],
    [
      "a broken lock",
      { ...rootAt("a", { tls: ["~> 4.0"] }), "a/.terraform.lock.hcl": "provider {" },
      "lock cannot be read",
    ],
  ])("never calls %s current", async ([, files, cause]) => {
    await services({ providers, routes: { "/hashicorp/null/versions": 400 } });
    const report = await outdated(files);
    expect(report.inventory.at(-1)).toMatchObject({ state: "unknown", between: expect.stringContaining(cause) });
    expect(report).toMatchObject({ current: [], coverage: "none" });
    expect(report.gaps).not.toEqual([]);
  });

  test("shows a release whose date could not be had, and says so", async () => {
    await services({ providers, routes: { "/hashicorp/random/3.8.1": 400 } });
    const report = await outdated(rootAt("a", { random: ["~> 3.6", "3.7.2"] }));
    expect(moves(report)).toEqual(["a random 3.7.2 3.8.1 3.8.1"]);
    expect(report.gaps[0]).toMatchObject({ code: "request-failed", message: expect.stringContaining("The age of") });
  });

  test("offline, the cache can show that something is behind, and never that it is current", async () => {
    const { requests } = await services({ providers });
    const files = rootAt("a", { random: ["~> 3.6", "3.7.2"], tls: ["~> 4.0", "4.1.0"] });
    expect(states(await outdated(files, "--offline"))).toEqual(["hashicorp/random unknown", "hashicorp/tls unknown"]);
    expect(requests).toEqual([]);
    expect(states(await outdated(files))).toEqual(["hashicorp/random behind", "hashicorp/tls current"]);
    const again = await outdated(files, "--offline");
    expect(states(again)).toEqual(["hashicorp/random behind", "hashicorp/tls unknown"]);
    expect(again.gaps.map(({ code }) => code)).toContain("offline");
  });

  test("prints one table, and says what could not be read", async () => {
    await services({ providers });
    const directory = scratch({ ...ESTATE, "c/main.tf": "resource {" });
    const { output } = await run("outdated", directory);
    expect(output.split("\n").slice(0, 4)).toEqual([
      "Risk    Provider or module  Roots  In use           Admitted      Newest  Behind     What stands between",
      "low     hashicorp/random    2      3.6.3, 3.7.2     3.7.2, 3.8.1  3.8.1   2 (minor)  nothing found",
      "medium  hashicorp/time      1      0.9.1            0.9.2         0.9.2   1 (patch)  not checked",
      "high    hashicorp/aws       2      5.95.0, 5.100.0  5.100.0       6.0.0   3 (major)  nothing found (1 root); breaks 1 block (1 root)",
    ]);
    expect(output).toContain(
      "Up to date\n  - hashicorp/tls 4.1.0\n\nCould not be read\n  - c/main.tf:1 config-invalid",
    );
    expect(output).toMatch(/Outdated: 3 behind and 1 up to date, in 3 roots.\n$/);
  });

  test("keeps foreign text as text, and advises commands that a shell takes word for word", async () => {
    await services({ providers });
    const name = "::error::<img src=x> @team|`id` $(id)\n##[error]";
    const source = "s3::https://example.invalid/<b>@team|x.zip";
    const top = scratch(rootAt(`${name}/${name}`, { aws: ["~> 5.0", "5.95.0"] }, BROKEN + call("m", source)));
    const directory = `${top}/${name}`;
    const print = async (format) => (await run("outdated", directory, "--format", format, "--root", "*")).output;

    expect(await print("text")).not.toMatch(/^\s*::|##\[/m);
    const markdown = await print("markdown");
    const table = marked.lexer(markdown).find(({ type }) => type === "table");
    expect(table.rows.map((row) => row.at(-1).text.slice(0, 20))).toEqual(["`tflockguard preview", ""]);
    expect(marked.parse(markdown).replace(/<code>.*?<\/code>/g, "")).not.toMatch(/<img|<b>|@team/);
    const [command] = JSON.parse(await print("json")).inventory[0].next;
    const words = execFileSync("sh", ["-c", `tflockguard() { printf '%s\\0' "$@"; }; ${command}`], {
      encoding: "utf8",
    });
    expect(words.split("\0")).toEqual(["preview", "hashicorp/aws", "6.0.0", directory, "--root=*", ""]);
  });
});

describe("preview", () => {
  const preview = async (files, version) => {
    const { output } = await run("preview", "aws", version, scratch(files), "--format", "json", "--probe", "none");
    const { changes, current } = JSON.parse(output);
    return { changes: changes.map(({ root, kind, to }) => `${root} ${kind} ${to}`), current };
  };

  test("sets apart the roots that are at or past the version", async () => {
    await services({ providers });
    expect(await preview({ ...ESTATE, ...rootAt("d", { aws: ["~> 6.0"] }) }, "latest")).toEqual({
      changes: ["a major 6.0.0", "b major 6.0.0"],
      current: ["c", "d"],
    });
    expect(await preview(ESTATE, "5.100.0")).toEqual({ changes: ["a minor 5.100.0"], current: ["b", "c"] });
  });

  test("does not pass a root with a file that it cannot read", async () => {
    await services({ providers });
    const files = rootAt("b", { aws: ["~> 5.0", "5.100.0"] }, "resource {");
    const { output, status } = await run("preview", "aws", "6.0.0", scratch(files), "--offline");
    expect([status, output]).toEqual([1, expect.stringContaining("config-invalid")]);
  });

  test("goes down only to a named version that no root is below", async () => {
    await services({ providers });
    const ahead = rootAt("c", { aws: ["~> 6.0", "6.1.0"] });
    expect(await preview(ahead, "latest")).toEqual({ changes: [], current: ["c"] });
    expect(await preview(ahead, "6.0.0")).toEqual({ changes: ["c downgrade 6.0.0"], current: [] });
  });
});
