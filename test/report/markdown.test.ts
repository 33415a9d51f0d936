import fc from "fast-check";
import { marked } from "marked";
import { describe, expect, it } from "vitest";
import type { Change, Review } from "../../src/common/result.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { change, finding, review } from "./markdown-samples.js";

const firstScreen = (markdown: string): string => markdown.split("<details>")[0]!;
const rows = (markdown: string): string[] => markdown.split("\n").filter((line) => /^\| .*(🔴|🟡|🟢)/u.test(line));
const folds = (markdown: string): string[] => [...markdown.matchAll(/<summary>(.*)<\/summary>/g)].map((m) => m[1]!);
const root = (path: string) => ({ path, confidence: "certain", engine: "terraform", lockFile: null, providers: [] });

describe("the heading", () => {
  const roots = [root("a"), root("b")] as Review["roots"];
  it.each<[Partial<Review>, string]>([
    [{}, "no version changes and no new problems"],
    [{ findings: [finding()] }, "high risk, 1 problem blocks this pull request"],
    [{ findings: [finding(), finding()] }, "high risk, 2 problems block this pull request"],
    [{ risk: "low", changes: [change({ risk: "low" })] }, "low risk, nothing blocks this pull request"],
    [
      { risk: "medium", coverage: "none", changes: [change()] },
      "medium risk, nothing blocks this pull request; the upgrade was not checked",
    ],
    [{ mode: "audit", roots }, "no problems in 2 roots"],
    [{ mode: "audit" }, "no Terraform roots found"],
    [{ mode: "audit", roots, findings: [finding()] }, "high risk, 1 problem fails the check"],
    [{ mode: "preview", findings: [finding()] }, "high risk, 1 problem to fix before this upgrade"],
  ])("case %#", (overrides, words) => {
    expect(renderMarkdown(review(overrides)).split("\n")[0]).toBe(`### tflockguard: ${words}`);
  });
});

describe("the table of changes", () => {
  it("has one row for an upgrade that many roots share, and names the riskiest root", () => {
    const quiet = Array.from({ length: 11 }, (_, n) => change({ root: `live/r${n}`, risk: "medium", why: "" }));
    const patch = { address: "registry.terraform.io/hashicorp/random", kind: "patch", risk: "low", why: "" } as const;
    const changes = [change({ ...patch, from: "3.6.2", to: "3.6.3" }), ...quiet, change({ root: "live/aks" })];
    expect(rows(renderMarkdown(review({ changes })))).toEqual([
      "| hashicorp/azurerm | 1.44.0 → **2.88.0** (major) | 🔴\u00a0high | `live/aks` and 11 more | replaces 1 resource (in `live/aks`) |",
      "| hashicorp/random | 3.6.2 → 3.6.3 (patch) | 🟢\u00a0low | `live/app` |  |",
    ]);
  });

  it("keeps one row when roots start from different versions", () => {
    const changes = ["1.1.0", "1.2.0", "1.3.0"].map((from) => change({ root: from, from }));
    expect(rows(renderMarkdown(review({ changes })))).toEqual([expect.stringContaining("1.1.0, 1.2.0 and 1 more →")]);
  });

  it.each<[Partial<Change>, string]>([
    [{ kind: "added", from: null }, "added at 2.88.0"],
    [{ kind: "removed", to: null }, "removed, was 1.44.0"],
    [{ kind: "locked", from: null }, "now locked at 2.88.0"],
    [{ kind: "unlocked", to: null }, "no longer locked, was 1.44.0"],
    [{ kind: "hashes" }, "checksums of 2.88.0 changed"],
    [{ kind: "renamed", subject: "root", fromRoot: "old" }, "renamed from `old`"],
    [{ kind: "constraint", fromConstraint: "~> 1.0", toConstraint: "" }, "`~> 1.0` → any (constraint)"],
    [{ from: null, to: null, fromConstraint: "~> 1.0", toConstraint: "~> 2.0" }, "`~> 1.0` → `~> 2.0` (major)"],
    [{ kind: "source", address: "h/b/x", fromAddress: "h/a/x" }, "`h/a/x` → `h/b/x` (source)"],
  ])("words %o", (overrides, words) => {
    const changes = [change({ risk: "low", ...overrides })];
    expect(renderMarkdown(review({ changes }), { isComplete: true })).toContain(`| ${words} |`);
  });

  it("gives bookkeeping a sentence in a comment, and no row", () => {
    const markdown = renderMarkdown(review({ changes: [change({ risk: "low", kind: "added", from: null })] }));
    expect(rows(markdown)).toEqual([]);
    expect(markdown).toContain("hashicorp/azurerm added in `live/app`");
  });

  it("has one row for ranges that select the same release, however they are written", () => {
    const range = { kind: "constraint", from: null, to: null, fromNewest: "6.44.0", toNewest: "6.45.0" } as const;
    const changes = ["< 6.45.1", "~> 6.45.0"].map((toConstraint) =>
      change({ ...range, root: toConstraint, toConstraint }),
    );
    expect(rows(renderMarkdown(review({ changes })))).toEqual([expect.stringContaining("6.44.0 → **6.45.0** (minor)")]);
  });

  it("has one row for a module that many calls move", () => {
    const bump = { subject: "module", source: "git::https://github.com/acme/vpc.git" } as const;
    const changes = ["a", "b", "c"].map((name) => change({ ...bump, address: `module.${name}` }));
    expect(rows(renderMarkdown(review({ changes })))).toEqual([expect.stringMatching(/^\| acme\/vpc \|/)]);
  });

  it("folds the rows that would push findings off the first screen", () => {
    const changes = Array.from({ length: 25 }, (_, n) => change({ address: `h/acme/p${n}` }));
    expect(folds(renderMarkdown(review({ changes })))).toEqual(["15 more changes"]);
  });

  it("lists a preview's roots in the order given, with their work", () => {
    const markdown = renderMarkdown(
      review({
        mode: "preview",
        roots: [root("z"), root("a")] as Review["roots"],
        changes: [change({ root: "a" }), change({ root: "z" })],
        findings: [finding({ roots: ["z"] })],
      }),
    );
    expect(rows(markdown).slice(1)).toEqual([
      expect.stringMatching(/^\| `z` .* 1 error \|$/),
      expect.stringMatching(/^\| `a` .* nothing found \|$/),
    ]);
  });
});

describe("what is open and what is folded", () => {
  const quiet = { blocking: false };
  const markdown = renderMarkdown(
    review({
      findings: [
        finding(),
        finding({ title: "Unreadable from before", status: "existing" }),
        finding({ ...quiet, title: "A warning", severity: "warning" }),
        finding({ ...quiet, title: "An accepted one", status: "accepted" }),
        finding({ ...quiet, title: "An ignored one", status: "ignored", reason: "retired in May" }),
        finding({ ...quiet, title: "An older one", status: "existing" }),
      ],
      gaps: [{ code: "offline", message: "Release dates were not read." }],
      notes: [
        {
          provider: "registry.terraform.io/hashicorp/dns",
          from: "3.2.4",
          to: "3.3.0",
          entries: [
            { version: "3.3.0", section: "NOTES", text: "**Rewritten** ([#284](https://github.com/h/d/pull/2))" },
          ],
          total: 3,
          advisories: ["3.3.1 exists, see https://github.com/h/d/issues/9."],
        },
      ],
      policyChanges: [{ file: "main.tf", line: 4, message: "Ignores `lock-missing`" }],
      acceptance: { label: "ok", by: "reviewer", outdated: true },
    }),
    { linkTo: ({ file, line }) => `https://git.example/${file}#L${line}` },
  );

  it("shows all that blocks, policy changes and who accepted what, without a click", () => {
    const open = firstScreen(markdown);
    expect(open).toContain("([`live/app/main.tf:3`](https://git.example/live/app/main.tf#L3))");
    expect(open).toContain("Run `terraform providers lock` and commit the file.");
    expect(open).toContain("Unreadable from before");
    expect(open).toContain("- Ignores `lock-missing`");
    expect(open).toContain("`reviewer` accepted 1 finding with the `ok` label.");
    expect(open).toContain("remove the label and add it again");
  });

  it("folds the rest", () => {
    expect(folds(markdown)).toEqual([
      "1 warning",
      "Release notes that mention what you use, and 1 advisory",
      "Not checked (1)",
      "1 accepted finding",
      "1 ignored finding",
      "1 older problem in these roots",
    ]);
    expect(markdown).toContain("retired in May");
    expect(markdown).toContain("- 3.3.0, notes: Rewritten\n- and 2 more");
  });

  it("links to other people's issues without leaving a trace there", () => {
    expect(markdown).toContain("(https://redirect.github.com/h/d/issues/9).");
  });

  it("shows an error in full even when it does not block", () => {
    expect(firstScreen(renderMarkdown(review({ findings: [finding(quiet)] })))).toContain("has no lock file");
  });
});

it("says once what a warning says in many roots", () => {
  const same = { blocking: false, severity: "warning", title: "A major upgrade" } as const;
  const findings = ["a", "b", "c", "d", "e", "f"].map((file) => finding({ ...same, file }));
  const markdown = renderMarkdown(review({ findings }));
  expect(folds(markdown)).toEqual(["6 warnings"]);
  expect(markdown.match(/A major upgrade/g)).toHaveLength(1);
  expect(markdown).toContain("likewise at `b:3`, `c:3` and 3 more");
});

it("names what else one call loses", () => {
  const lost = (name) => finding({ rule: "module-destroys", title: `\`${name}\` goes`, address: name });
  const findings = ["module.m.aws_vpc.a", "module.m.module.n.aws_eip.b"].map(lost);
  expect(renderMarkdown(review({ findings }))).toContain("likewise `aws_eip.b`</sub>");
});

it("fits a limit by cutting folded parts first, and says so", () => {
  const findings = [
    ...Array.from({ length: 40 }, (_, n) => finding({ title: `Blocker ${n} ✂` })),
    ...Array.from({ length: 5000 }, () => finding({ blocking: false, status: "existing" })),
  ];
  const markdown = renderMarkdown(review({ findings }), {
    isComplete: true,
    limit: { bytes: 20_000, whereToLook: "See the log." },
  });
  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(20_000);
  expect(markdown).toContain("Blocker 39");
  expect(folds(markdown)).toEqual(["5000 older problems in these roots"]);
  expect(markdown).toMatch(/_And 49\d\d more\. See the log\._\n\n<\/details>\n$/);
});

it("keeps a comment short, however much there is to say", () => {
  const many = Array.from({ length: 300 }, (_, n) => n);
  const markdown = renderMarkdown(
    review({
      changes: many.map((n) => change({ address: `h/acme/p${n}` })),
      findings: many.flatMap((n) => [true, false].map((blocking) => finding({ title: `Problem ${n}`, blocking }))),
      gaps: many.map((n) => ({ code: "offline", message: `Gap ${n}` })),
    }),
  );
  expect(Buffer.byteLength(markdown)).toBeLessThan(12_000);
  expect(rows(firstScreen(markdown))).toHaveLength(10);
  expect(markdown).toContain("300 problems block");
});

it("keeps any text as text", () => {
  const parts = ["`", "``", "\\", "|", "\n", "\r", " ", "<img src=x>", "</details>", "<!--", "@team", "#12", "&#64;a"];
  const more = ["[a](http://e.example)", "![a](x)", "www.e.example", "::error::x", "##[error]", "**", "- ", "x", "("];
  const text = fc.array(fc.constantFrom(...parts, ...more), { maxLength: 8 }).map((list) => list.join(""));
  fc.assert(
    fc.property(text, text, (a, b) => {
      const markdown = renderMarkdown(
        review({
          findings: [
            finding({ title: a, problem: b, remedy: a, file: b, roots: [a, b] }),
            finding({ blocking: false, status: "ignored", title: b, reason: a }),
          ],
          changes: [change({ root: a, address: b, from: a, to: b, why: a })],
          gaps: [{ code: "offline", message: a, roots: [b] }],
          policyChanges: [{ file: a, line: 1, message: b }],
          notes: [
            { provider: a, from: b, to: a, entries: [{ version: a, section: b, text: a }], total: 1, advisories: [] },
          ],
        }),
        { scope: a },
      );
      const html = marked.parse(markdown, { async: false });
      expect(markdown).not.toMatch(/^\s*::|##\[/m);
      expect(html).not.toMatch(/<(img|a|!--|pre)\b/);
      expect(html.match(/<\/details>/g)).toHaveLength(3);
      expect(html.match(/<td>/g)).toHaveLength(5);
      expect(html.replace(/<code>.*?<\/code>/g, "").replaceAll("&#39;", "'")).not.toMatch(/@|#\d/);
    }),
    { numRuns: 500, seed: 1 },
  );
});
