import { describe, expect, it } from "vitest";
import { signalsOf } from "../../src/evidence/releases/signals.js";
import { API, CHANGELOG, failures, hosts, ISSUES, listOf, MAIN, RAW, upgrade } from "./hosts.js";
import { findingsOf, lockedRoot, reviewChange } from "./repository.js";

const SEARCH = "/search/issues";
const issue = (number, title, more = {}) => ({ number, title, created_at: "2024-05-02T00:00:00Z", ...more });
const fullPage = Array.from({ length: 100 }, (_, n) => issue(1000 + n, "Something else"));
const asked = (requests, path) => requests.filter((request) => request.path.startsWith(path)).map(({ path }) => path);

describe("release-withdrawn", () => {
  it("names the nearest release that can be installed", async () => {
    await hosts({ [`${API}/versions`]: listOf("2.0.0", "2.2.0", "2.3.0"), [`${API}/2.1.0`]: 404 });
    const report = await upgrade("2.0.0", "2.1.0");
    expect(findingsOf(report, "release-withdrawn")).toMatchObject([
      { severity: "error", line: 2, message: expect.stringContaining("Move to 2.2.0") },
    ]);
    expect([report.risk, failures(report)]).toEqual(["high", []]);
  });

  it.each([
    ["has it by now", listOf("2.0.0", "2.1.0", "2.1.2"), 0],
    ["is down", 503, 1],
    ["lists nothing", listOf(), 1],
  ])("does not fire from a stored list when the registry %s", async (_, later, gaps) => {
    const { routes } = await hosts({ [`${API}/versions`]: listOf("2.0.0", "2.1.0") });
    await upgrade("2.0.0", "2.1.0");
    routes[`${API}/versions`] = later;
    const report = await upgrade("2.1.0", "2.1.2");
    expect([findingsOf(report, "release-withdrawn"), failures(report).length]).toEqual([[], gaps]);
  });
});

describe("release-has-reports", () => {
  const BLAMING = issue(7, "zone_record is lost on 2.1.0", { html_url: "https://example.com/elsewhere" });

  it("links the issues that were opened since the release on a type in use, the surest first", async () => {
    const vague = issue(6, "zone_record is slow", { body: "Since upgrading to 2.1.0." });
    const { routes } = await hosts({
      [ISSUES]: [
        vague,
        BLAMING,
        issue(8, "zone_key is lost on 2.1.0"),
        issue(9, "zone_record in 2.1.0", { pull_request: {} }),
        issue(10, "zone_record in 2.1.0", { type: { name: "Feature" } }),
        issue(11, "zone_record in 2.1.0", { created_at: "2024-04-30T00:00:00Z" }),
      ],
    });
    const reports = async () =>
      findingsOf(await upgrade("2.0.0", "2.1.0", { githubToken: "t" }), "release-has-reports");
    const links = new RegExp(`^2 issues blame.*github.com${RAW}/issues/7\\..*/issues/6\\..*not confirmed`);
    expect(await reports()).toMatchObject([{ severity: "warning", message: expect.stringMatching(links) }]);
    routes[ISSUES] = [vague];
    expect(await reports()).toMatchObject([{ severity: "notice" }]);
  });

  it("searches only a busy tracker, oldest first, and by repository and date alone", async () => {
    const { requests } = await hosts({ [ISSUES]: fullPage, [SEARCH]: { items: [BLAMING] } });
    expect(findingsOf(await upgrade("2.0.0", "2.1.0"), "release-has-reports")).toHaveLength(1);
    expect(asked(requests, SEARCH).map((path) => Object.fromEntries(new URL(path, "http://a").searchParams))).toEqual([
      {
        q: `repo:${RAW.slice(1)} is:issue created:>=2024-05-01`,
        sort: "created",
        order: "asc",
        page: "1",
        per_page: "100",
      },
    ]);
  });

  it("keeps what it has read when the search gives up, beside a gap", async () => {
    await hosts({ [ISSUES]: [BLAMING, ...fullPage], [SEARCH]: { items: [], incomplete_results: true } });
    const report = await upgrade("2.0.0", "2.1.0");
    expect(findingsOf(report, "release-has-reports")).toHaveLength(1);
    expect(failures(report)).toEqual([expect.stringContaining("reported faults")]);
  });

  it("stops searching at the rate limit, and says so once", async () => {
    const names = ["a", "b", "c"];
    const { requests } = await hosts({
      ...Object.fromEntries(
        names.flatMap((name) => [
          [`/v1/providers/acme/${name}/versions`, listOf("1.0.0", "1.1.0")],
          [`/v1/providers/acme/${name}/1.1.0`, { published_at: "2024-05-01T10:00:00Z" }],
          [`/repos/acme/terraform-provider-${name}/issues`, fullPage],
        ]),
      ),
      [SEARCH]: (response) => response.writeHead(403, { "x-ratelimit-remaining": "0" }).end(),
    });
    const root = (version) => lockedRoot("app", Object.fromEntries(names.map((name) => [`acme/${name}`, version])));
    expect(failures(await reviewChange(root("1.0.0"), root("1.1.0")))).toEqual([
      expect.stringMatching(/acme\/a.*acme\/b.*acme\/c.*GITHUB_TOKEN/),
    ]);
    expect(asked(requests, SEARCH)).toHaveLength(1);
  });
});

describe("a fault that a later changelog blames on a release", () => {
  const notes = (entry) => `## 2.2.0\nBUG FIXES:\n* ${entry}\n## 2.1.0\n* Other\n## 2.0.0\n* Other\n`;
  const faults = async (entry, files = {}, listed = ["2.0.0", "2.1.0", "2.2.0"]) => {
    await hosts({ [CHANGELOG]: notes(entry), [`${API}/versions`]: listOf(...listed) });
    return findingsOf(await upgrade("2.0.0", "2.1.0", {}, files), "known-bad-release");
  };
  const ENTRY = "resource/zone_record: Fix a regression introduced in 2.1.0";

  it("is a warning on the resource, with the entry, its link and the fix", async () => {
    expect(await faults(ENTRY)).toMatchObject([
      {
        severity: "warning",
        address: "zone_record.www",
        message: expect.stringMatching(
          /Fix a regression.*Only its changelog.*Move to 2\.2\.0.*blob\/HEAD\/CHANGELOG\.md/,
        ),
      },
    ]);
  });

  it("is a notice for another type, and nothing for an argument of a service that is not set", async () => {
    expect(await faults(ENTRY.replace("record", "key"))).toMatchObject([{ severity: "notice" }]);
    const files = { "app/main.tf": MAIN.replace("zone_record", "zone_edge_rule") };
    expect(await faults("edge: fixed a crash on `ttl` in 2.1.0", files)).toMatchObject([{ severity: "warning" }]);
    expect(await faults("edge: fixed a crash on `weight` in 2.1.0", files)).toEqual([]);
  });

  it("advises no fix that is not released", async () => {
    expect((await faults(ENTRY, {}, ["2.0.0", "2.1.0"]))[0]?.message).toContain("!= 2.1.0");
  });

  it("gives way to a listed entry, which knows its conditions", async () => {
    const config = `known-bad-releases: [{ provider: acme/zone, versions: [2.1.0], fixed: 2.2.0, only-if-provider-sets: batching, summary: Crashes }]`;
    expect(await faults("provider: Fix a crash in 2.1.0", { ".tflockguard.yml": config })).toMatchObject([
      { severity: "notice" },
    ]);
  });
});

it("finds who names an argument of a type: a later fix, else a report", () => {
  const entry = (version, section, text) => ({ version, section, text });
  const facts = {
    releases: new Set(),
    urls: new Map([["2.2.0", "notes"]]),
    sinceEntries: [
      entry("2.1.0", "BUG FIXES", "resource/zone_record: Add `tier`"),
      entry("2.2.0", "ENHANCEMENTS", "resource/zone_record: `tier` takes more values"),
      entry("2.2.0", "BUG FIXES", "resource/zone_record: `disk.size` keeps its value"),
    ],
    issues: [{ url: "issue", title: "zone_record is replaced over max_age", body: "", labels: [] }],
  };
  const target = { provider: "registry.terraform.io/acme/zone", from: "2.0.0", to: "2.1.0" };
  const { mentions } = signalsOf(target, facts, { types: new Map(), providerArguments: new Set() });
  expect(mentions("resource.zone_record", "disk.size")).toEqual({ url: "notes", source: "changelog" });
  expect(mentions("zone_record", "max_age")).toEqual({ url: "issue", source: "report" });
  expect([mentions("zone_record", "tier"), mentions("zone_key", "size"), mentions("zone_key", "max_age")]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});
