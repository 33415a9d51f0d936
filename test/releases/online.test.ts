import { describe, expect, it, vi } from "vitest";
import { hang, redirect, type Route } from "../support/server.js";
import { API, CHANGELOG, failures, hosts, ISSUES, listOf, MAIN, NOTES, RAW, RELEASES, upgrade } from "./hosts.js";
import { type Files, findingsOf, lockedRoot, reviewChange, settings } from "./repository.js";

describe("release-too-new", () => {
  it("fires until the release is old enough, and says when that is", async () => {
    await hosts();
    const at = async (time: string, files?: Files) =>
      findingsOf(await upgrade("2.0.0", "2.1.0", { now: new Date(time) }, files), "release-too-new");
    expect(await at("2024-05-03T10:00Z")).toMatchObject([
      {
        severity: "warning",
        file: "app/.terraform.lock.hcl",
        line: 2,
        message: expect.stringMatching(/2 days old.*2024-05-04 10:00/),
      },
    ]);
    expect(await at("2024-05-04T10:00Z")).toEqual([]);
    expect(await at("2024-05-01T09:00Z", { ".tflockguard.yml": "min-release-age-days: 0" })).toEqual([]);
  });

  it("asks OpenTofu's hosts for an OpenTofu lock, and ignores their warning about the alias", async () => {
    const { requests } = await hosts({
      "/registry/docs/providers/acme/zone/index.json": {
        versions: [{ id: "v2.1.2", published: "2024-05-31T20:00:00Z" }],
        warnings: ["You are using opentofu/zone instead of acme/zone."],
        link: "",
      },
    });
    const report = await upgrade("2.1.1", "2.1.2", {}, {}, "registry.opentofu.org");
    expect(findingsOf(report, "release-too-new")[0]?.message).toContain("4 hours old");
    expect(report.notes[0]?.advisories).toEqual([]);
    expect(requests.map(({ path }) => path)).not.toContain(`${API}/2.1.2`);
  });
});

describe("release-has-fix", () => {
  it("names the fix, and the latest patch that the registry has", async () => {
    await hosts();
    const [finding] = findingsOf(await upgrade("2.0.0", "2.1.0"), "release-has-fix");
    expect(finding?.message).toMatch(/1 later fix .* 2\.1\.1: .*configured server.* Move to 2\.1\.2/);
  });

  it("is quiet about fixes to types that are not used", async () => {
    await hosts();
    const report = await upgrade("2.0.0", "2.1.0", {}, { "app/main.tf": 'data "zone_record" "www" {}\n' });
    expect(findingsOf(report, "release-has-fix")).toEqual([]);
    expect(report.notes[0]?.advisories).toEqual([expect.stringContaining("2.1.2")]);
  });

  it("does not send anyone to a known bad release", async () => {
    await hosts();
    const config = "known-bad-releases: [{ provider: acme/zone, versions: [2.1.2], summary: Crashes }]";
    const report = await upgrade("2.0.0", "2.1.0", {}, { ".tflockguard.yml": config });
    expect(findingsOf(report, "release-has-fix")[0]?.message).toContain("Move to 2.1.1");
  });
});

describe("release notes", () => {
  it("are those between the versions that concern the configuration", async () => {
    await hosts();
    const report = await upgrade("1.9.0", "2.1.0");
    expect(report.notes).toMatchObject([
      {
        entries: [
          { version: "2.0.0", section: "BREAKING CHANGES", text: "resource/zone_record: `ttl` is in minutes" },
          { version: "2.1.0", text: "resource/zone_record: Add `weight`" },
        ],
        total: 2,
        url: `https://github.com${RAW}/blob/HEAD/CHANGELOG.md`,
        upgradeGuide: `https://github.com${RAW}/blob/HEAD/docs/guides/v2.md`,
      },
    ]);
    expect(failures(report)).toEqual([]);
  });

  it("take the source repository and the guide from the registry", async () => {
    const docs = ["version-1-upgrade", "version-2-upgrade", "0.12-upgrade"].map((slug) => ({
      slug,
      category: "guides",
    }));
    await hosts({
      [`${API}/2.1.0`]: { published_at: "2024-05-01T10:00:00Z", source: "https://github.com/other/zone", docs },
      [CHANGELOG]: 404,
      "/other/zone/HEAD/CHANGELOG.md": NOTES,
    });
    expect((await upgrade("1.9.0", "2.1.0")).notes).toMatchObject([
      {
        total: 2,
        upgradeGuide: "https://registry.terraform.io/providers/acme/zone/2.1.0/docs/guides/version-2-upgrade",
      },
    ]);
  });

  it.each(["HEAD/CHANGELOG-v1.md", "HEAD/CHANGELOG_v1.md", "release/1.x/CHANGELOG.md"])(
    "of an earlier major are found in %s",
    async (place) => {
      await hosts({ [`${RAW}/${place}`]: "## 1.9.0\n* provider: Retry\n## 1.8.0\n* provider: Old" });
      const { notes } = await upgrade("1.8.0", "2.1.0");
      expect(notes[0]?.entries.filter(({ version }) => version < "2")).toMatchObject([{ text: "provider: Retry" }]);
    },
  );

  it("fall back to GitHub releases, and only requests to that API carry the GitHub token", async () => {
    const body = "## What's Changed\r\n* fix(zone_record): keep the TTL by @dev in https://github.com/acme/x/pull/1";
    const { requests } = await hosts({ [CHANGELOG]: 404, [RELEASES]: [{ tag_name: "v2.1.2", body }] });
    const report = await upgrade("2.1.0", "2.1.2", { githubToken: "t" });
    expect(report.notes).toMatchObject([
      { entries: [{ text: "fix(zone_record): keep the TTL" }], advisories: ["No release notes were found for 2.1.1."] },
    ]);
    expect(
      requests
        .filter(({ authorization }) => authorization)
        .map(({ path }) => path.split("?")[0])
        .sort(),
    ).toEqual([ISSUES, RELEASES]);
  });

  it("are read without the token of another GitHub server", async () => {
    const { requests } = await hosts({ [CHANGELOG]: 404, [RELEASES]: [] });
    vi.stubEnv("GITHUB_API_URL", "https://ghes.invalid/api/v3");
    await upgrade("2.1.0", "2.1.2", { githubToken: "t" });
    expect(requests.map(({ path }) => path).join()).toContain(RELEASES);
    expect(requests.filter(({ authorization }) => authorization)).toEqual([]);
  });

  it("are read without the token where an allow list refuses it", async () => {
    const list = JSON.stringify([{ tag_name: "v2.1.2", body: "* zone_record: Keep the TTL" }]);
    await hosts({
      [CHANGELOG]: 404,
      [RELEASES]: (response, { headers }) => response.writeHead(headers.authorization ? 403 : 200).end(list),
    });
    const report = await upgrade("2.1.1", "2.1.2", { githubToken: "t" });
    expect([report.notes[0]?.total, failures(report)]).toEqual([1, []]);
  });

  it.each([404, "See the releases page."])(
    "that do not exist (%s) are an advisory, as is a missing date",
    async (reply) => {
      await hosts({ [CHANGELOG]: reply, [ISSUES]: 404, [`${API}/2.1.2`]: 404 });
      const report = await upgrade("2.1.1", "2.1.2");
      expect(failures(report)).toEqual([]);
      expect(report.notes[0]?.advisories).toEqual([
        expect.stringContaining("no date"),
        expect.stringContaining("No release notes"),
      ]);
    },
  );

  it("without a lock, run between the newest versions that each range admits", async () => {
    await hosts();
    const range = (constraint: string) => ({ "app/versions.tf": settings({ "acme/zone": constraint }) });
    const { notes } = await reviewChange({ ...range("~> 1.8"), "app/main.tf": MAIN }, range("~> 2.0"));
    expect(notes).toMatchObject([{ from: "1.9.0", to: "2.1.2", total: 3 }]);
  });

  it("cost as many requests for 60 roots as for one, and none for a second run", async () => {
    const { requests } = await hosts({ [CHANGELOG]: NOTES.replace("2.1.2 (Unreleased)", "2.1.2") });
    const roots = (version: string): Files =>
      Object.assign({}, ...Array.from({ length: 60 }, (_, n) => lockedRoot(`r${n}`, { "acme/zone": version })));
    expect((await reviewChange(roots("2.0.0"), roots("2.1.0"))).notes).toHaveLength(1);
    expect(requests).toHaveLength(5);
    await upgrade("2.0.0", "2.1.0");
    expect(requests).toHaveLength(5);
  });
});

describe("the registry's word", () => {
  it("on a provider that has moved is quoted", async () => {
    await hosts({ [`${API}/versions`]: { ...listOf("2.0.0", "2.1.0"), warnings: ["Moved to\nother/zone."] } });
    const report = await upgrade("2.0.0", "2.1.0");
    expect(report.changes[0]?.why).toContain("warning");
    expect(report.notes[0]?.advisories).toEqual(["The registry warns: Moved to other/zone."]);
  });

  it("is asked of a private host only when allowed, and its provider's name stays away from GitHub", async () => {
    const { requests } = await hosts({ [`${API}/2.1.0`]: 404 });
    const root = (version: string) => lockedRoot("app", { "tf.acme.invalid/acme/zone": version });
    expect(failures(await reviewChange(root("2.0.0"), root("2.1.0")))).toEqual([
      expect.stringContaining("--registry-host"),
    ]);
    expect(requests).toEqual([]);
    const report = await reviewChange(root("2.0.0"), root("2.1.0"), { registryHosts: ["tf.acme.invalid"] });
    expect(report.notes[0]?.advisories).toContainEqual(expect.stringContaining("2.1.2"));
    expect(requests.map(({ path }) => path).join()).not.toContain("terraform-provider");
  });
});

describe.each<[string, (path: string) => Route, RegExp]>([
  ["a time-out", () => hang, /deadline/],
  ["404", () => 404, /not found/],
  ["429", () => 429, /too many requests/],
  ["500", () => 500, /answered 500/],
  ["a redirect loop", (path) => redirect(path), /loop/],
  ["a malformed reply", () => "<html>", /could not be understood/],
  ["a reply of the wrong shape", () => ({ versions: 1 }), /could not be understood/],
])("%s", (name, fault, cause) => {
  it.each([
    ["discovery", ["/.well-known/terraform.json"]],
    ["the registry", [`${API}/versions`, `${API}/2.1.0`]],
    ...(name === "404"
      ? []
      : [
          ["GitHub", [CHANGELOG, RELEASES]],
          ["the tracker", [ISSUES, "/search/issues"]],
        ]),
  ])("from %s is a gap, and changes neither verdict nor risk", async (_, paths) => {
    await hosts(Object.fromEntries(paths.map((path) => [path, fault(path)])));
    if (name === "a time-out") vi.stubEnv("TFLOCKGUARD_DEADLINE_SECONDS", "0.3");
    const [online, offline] = [await upgrade("1.9.0", "2.1.0"), await upgrade("1.9.0", "2.1.0", { offline: true })];
    expect(failures(online).join()).toMatch(cause);
    expect(findingsOf(online, "release-withdrawn")).toEqual([]);
    expect([online.verdict, online.risk]).toEqual(["pass", "high"]);
    expect([offline.verdict, offline.risk]).toEqual(["pass", "high"]);
  });
});

it("finds a later fix in the changelog alone when the registry is down", async () => {
  await hosts({ "/.well-known/terraform.json": 503 });
  expect(findingsOf(await upgrade("2.0.0", "2.1.0"), "release-has-fix")[0]?.message).toContain("Move to 2.1.1");
});

it("makes no request offline, or when no version changes", async () => {
  const { requests } = await hosts();
  expect((await upgrade("2.0.0", "2.1.0", { offline: true })).gaps.map(({ code }) => code)).toContain("offline");
  await reviewChange(lockedRoot("app", { "acme/zone": "2.1.0" }), { "app/main.tf": MAIN });
  expect(requests).toEqual([]);
});
