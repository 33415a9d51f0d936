import { describe, expect, test } from "vitest";
import { withRun } from "../src/net/run.js";
import { review as reviewTrees } from "../src/review.js";
import { review } from "../src/index.js";
import { commitSource } from "../src/tree/commit.js";
import { Tree } from "../src/tree/tree.js";
import { audit, brief, pullRequest, repository } from "./support/scratch.js";
import { lock, root, settings, under } from "./support/terraform.js";

const UNLOCKED = { "main.tf": settings() };
const withPolicy = (policy, files = UNLOCKED, options = {}) => audit({ ...files, ".tflockguard.yml": policy }, options);

describe("the policy file", () => {
  const clean = "lock-files: optional\nconstraints: exact\n";

  test.for([
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR", clean.replaceAll("\n", "\r")],
    ["a byte order mark", `\ufeff${clean}`],
    ["UTF-16LE", Buffer.from(`\ufeff${clean}`, "utf16le")],
    ["UTF-16BE", Buffer.from(`\ufeff${clean}`, "utf16le").swap16()],
    ["UTF-16LE without a mark", Buffer.from(clean, "utf16le")],
    ["UTF-16BE without a mark", Buffer.from(clean, "utf16le").swap16()],
    ["Latin-1 in a comment", Buffer.from(`# équipe\n${clean}`, "latin1")],
    ["quotes and spaces", `---\n"lock-files"  :  'optional'  \n\nconstraints:   "exact" # why`],
    ["JSON", '{"lock-files": "optional", "constraints": "exact"}'],
    ["values in another case", "lock-files: OPTIONAL\nconstraints: Exact"],
    ["keys without entries", `${clean}ignore:\n  # - { rule: x }\nrules:\n`],
  ])("means the same with %s", async ([, policy]) => {
    expect(brief(await withPolicy(policy))).toEqual(["constraint-loose new main.tf:6"]);
  });

  test.for([
    ["\nrules:\n  lock-mising: off", ':3: unknown rule "lock-mising". Did you mean "lock-missing"?'],
    [
      "ignore:\n  - { rule: lock-mising, reason: x }",
      ':2: ignore[0].rule cannot be "lock-mising". Did you mean "lock-missing"?',
    ],
    ["ignore:\n  - { rule: lock-missing, reson: x }", 'Did you mean "reason"?'],
    ["ignore:\n  - { rule: lock-missing }", "ignore[0].reason is missing"],
    ["ignore:\n  - { rule: lock-missing, reason: x, until: soon }", "must be a date such as 2027-06-30"],
    ["fail-on: errors", "Use one of: error, warning, never"],
    ["roots: live/*", "roots must be a list"],
    ["exclude: [*-old]", "needs quotes"],
    ["platforms: [linux/amd64]", "such as linux_amd64"],
    ["rules:\n\tlock-missing: off", ":2: this is not valid YAML. Tabs"],
    ["engine: auto\nengine: opentofu", ":2: this is not valid YAML"],
    ["<<<<<<< HEAD\nengine: auto\n=======\n>>>>>>> main\n", "merge conflict"],
    ["```yaml\nengine: auto\n```", "Markdown code fence"],
    ["engine:\u00a0auto\nmodules: exact", "no-break space"],
    ["engine: auto\0", "Save it as UTF-8"],
    ["- engine", "the file must be a mapping"],
  ])("%j is refused with its cause", async ([policy, message]) => {
    await expect(withPolicy(policy)).rejects.toThrow(message);
  });

  test("a flag wins over it", async () => {
    expect((await withPolicy("fail-on: never", UNLOCKED, { failOn: "error" })).verdict).toBe("fail");
  });

  test("a likely root's findings stay warnings whatever it says", async () => {
    const files = { "a/main.tf": 'provider "random" {}\n', "b/main.tf": "" };
    expect((await withPolicy("rules: { lock-missing: error }", files)).verdict).toBe("pass");
  });

  test("a change to it is shown, and waits for the merge", async () => {
    const policy = "fail-on: never\nignore:\n  - { rule: lock-removed, reason: trust me }\n";
    const report = await pullRequest(root({ ".tflockguard.yml": "" }), {
      ".tflockguard.yml": policy,
      ".terraform.lock.hcl": null,
    });
    expect(report.verdict).toBe("fail");
    expect(report.policyChanges.map(({ message }) => message).slice(1)).toEqual([
      "`fail-on` goes from `error` to `never`.",
      "Ignores `lock-removed` everywhere: trust me",
    ]);
  });

  test("--config is read from the base too", async () => {
    const path = repository(root({ "ci/policy.yml": "" }), {
      "ci/policy.yml": "fail-on: never",
      ".terraform.lock.hcl": null,
    });
    expect((await review({ path, base: "HEAD~", config: `${path}/ci/policy.yml`, offline: true })).verdict).toBe(
      "fail",
    );
  });

  test("a change cannot break it, and can mend it", async () => {
    const [good, bad] = [{ ".tflockguard.yml": "engine: auto" }, { ".tflockguard.yml": "engin: auto" }];
    await expect(pullRequest(root(good), bad)).rejects.toThrow('"engine"');
    expect((await pullRequest(root(bad), good)).verdict).toBe("pass");
  });
});

describe("ignores", () => {
  const loose = (comment) => ({
    "versions.tf": settings({ random: ">= 3.0" }).replace('">= 3.0"', `">= 3.0" ${comment}`),
  });

  test("one holds through its last day, and then says that it ended", async () => {
    const on = (day) =>
      withPolicy("ignore: [{ rule: lock-missing, reason: soon, until: 2027-06-30 }]", UNLOCKED, { now: new Date(day) });
    expect((await on("2027-06-30T23:59Z")).findings).toMatchObject([{ status: "ignored", reason: "soon" }]);
    expect((await on("2027-07-01T00:00Z")).findings[0].message).toContain("ended on 2027-06-30");
  });

  test("path and provider narrow one", async () => {
    const both = root({
      "versions.tf": settings({ random: ">= 3.0", tls: ">= 4.0" }),
      ".terraform.lock.hcl": lock({ random: "3.6.2", tls: "4.0.0" }),
    });
    const policy = 'ignore: [{ rule: constraint-loose, path: "old/**", provider: hashicorp/tls, reason: x }]';
    const report = await withPolicy(policy, { ...under("old", both), ...under("new", both) });
    expect(brief(report).filter((line) => line.includes("ignored"))).toEqual([
      "constraint-loose ignored old/versions.tf:10",
    ]);
  });

  test.for([
    "# tflockguard:ignore lock-missing, constraint-loose -- on purpose",
    "// tflockguard:ignore constraint-loose -- on purpose",
    "/* tflockguard:ignore constraint-loose -- on purpose */",
  ])("%s works, and is listed when a change adds it", async (comment) => {
    const report = await pullRequest(root(), loose(comment));
    expect(report.findings).toMatchObject([{ status: "ignored", reason: "on purpose" }]);
    expect(report.policyChanges).toMatchObject([
      { file: "versions.tf", line: 6, message: expect.stringContaining("on purpose") },
    ]);
  });

  test("a comment without a reason says what it lacks", async () => {
    expect((await audit(root(loose("# tflockguard:ignore constraint-loose")))).findings[0].message).toContain(
      "-- reason",
    );
  });

  test("a comment cannot wave a broken file through", async () => {
    expect(
      (await pullRequest(root(), { "main.tf": "locals { # tflockguard:ignore config-invalid -- x\n" })).verdict,
    ).toBe("fail");
  });
});

describe("the accept label", () => {
  const at = (version, locked = version) => ({
    "versions.tf": settings({ random: version }),
    ".terraform.lock.hcl": lock({ random: locked }),
  });

  async function labelledThen(labelled, head) {
    const directory = repository(at("2.3.0"), labelled, head);
    const [base, tree, now] = await Promise.all(
      ["HEAD~2", "HEAD~", "HEAD"].map(async (ref) => Tree.open(await commitSource(directory, ref))),
    );
    const acceptance = { label: "ok", by: "maintainer", tree };
    return withRun({ offline: true, failOn: "warning" }, (run) =>
      reviewTrees({ base, head: now, scope: ".", acceptance }, run),
    );
  }

  test("covers the versions that it was put on, through later pushes", async () => {
    expect(await labelledThen(at("3.6.2"), { "main.tf": "" })).toMatchObject({
      verdict: "pass",
      acceptance: { outdated: false },
    });
  });

  test("covers no version that came later", async () => {
    expect(await labelledThen(at("3.6.2"), at("3.6.3"))).toMatchObject({
      verdict: "fail",
      acceptance: { outdated: true },
    });
  });

  test("never covers a lock that init would refuse", async () => {
    const { findings } = await labelledThen(at("3.6.3", "3.6.2"), {});
    expect(findings.filter(({ blocking }) => blocking)).toMatchObject([{ rule: "lock-version-mismatch" }]);
  });
});
