import path from "node:path";
import { Ajv } from "ajv";
import fc from "fast-check";
import { minimatch } from "minimatch";
import { describe, expect, test } from "vitest";
import { globIndex, globMatcher } from "../src/common/globs.js";
import { parsePolicy } from "../src/policy/parse.js";
import { policyJsonSchema, policySchema } from "../src/policy/schema.js";
import { audit, scratch } from "./support/scratch.js";

const fitsJsonSchema = new Ajv({ validateFormats: false }).compile(policyJsonSchema());
const parse = (data) => parsePolicy(JSON.stringify(data), "policy");
const until = (date) => ({ ignore: [{ rule: "lock-missing", reason: "x", until: date }] });
const repeat = (times, piece) => Array.from({ length: times }, (_, n) => piece(n)).join("");

test("values mean the same in any case or in quotes, to the product and to its JSON Schema", () => {
  const file = (spell) => ({
    engine: spell("opentofu"),
    "fail-on": spell("never"),
    platforms: [spell("linux_amd64")],
    "min-release-age-days": "7",
    "bundled-known-bad-releases": spell("false"),
    rules: { "core-unpinned": spell("off") },
    ignore: [{ rule: spell("lock-missing"), path: "Live/**", reason: "Why" }],
    "known-bad-releases": [
      {
        provider: "a/b",
        versions: ["1.0.0"],
        kind: spell("withdrawn"),
        "resource-types": [spell("data.b_c")],
        summary: "S",
      },
    ],
  });
  const shouted = file((text) => text.toUpperCase());
  expect(parse(shouted)).toEqual(parse(file(String)));
  expect(parse(shouted)).toMatchObject({
    minReleaseAgeDays: 7,
    bundledKnownBadReleases: false,
    ignore: [{ path: "Live/**" }],
  });
  expect([fitsJsonSchema(shouted), fitsJsonSchema({ engine: "TOFU" })]).toEqual([true, false]);
});

describe("a date", () => {
  test.for([
    ...["2030/06/30", "2030.6.30", "30/06/2030", "6/30/2030", "30.06.2030", "2030-06-30T00:00:00Z"],
    ...["30 June 2030", "30-JUN-2030", "Jun. 30th, 2030"],
  ])("may be written %s", (date) => {
    expect(parse(until(date)).ignore[0].until).toBe("2030-06-30");
  });

  test.for([
    ["01/02/2030", "either number could be the month. Write 2030-02-01 or 2030-01-02"],
    ["30/06/30", "the year has only two digits"],
    ["2030/02/30", "no such day"],
    ["2030-06-30T23:00+05:00", "must be a date such as"],
  ])("may not be %s", ([date, cause]) => {
    expect(() => parse(until(date))).toThrow(cause);
  });

  test("fits the JSON Schema just where the product takes it", () => {
    const names = "Jan February mar APRIL May Jun July Aug Sep Oct Nov December Nope".split(" ");
    const dates = [2031, 2028, 2100].flatMap((y) =>
      names.flatMap((name, index) =>
        [2, 4, 11, 13, 29, 30, 31, 32].flatMap((d, _, __, m = index + 1) => [
          ...[`${y}-${m}-${d}`, `${d}/${m}/${y}`, `${m}.${d}.${y} 02:30`, `${d}-${name}-${y}`, `${name} ${d}th, ${y}`],
        ]),
      ),
    );
    expect(dates.filter((date) => fitsJsonSchema(until(date)) !== policySchema.safeParse(until(date)).success)).toEqual(
      [],
    );
  });
});

describe("limits", () => {
  test.for([
    ["400,000 YAML tokens", "[".repeat(400_001)],
    ["1,000 aliases", `roots: [${repeat(1001, (n) => `&a${n} x, *a${n}, `)}]`],
    [":2: the glob aaa", `roots:\n  - ${"a".repeat(501)}`],
    ["more than 10,000 patterns", `ignore: [{ rule: lock-missing, reason: x, path: "${"{a,b}".repeat(40)}" }]`],
    ["2,000,000 characters", `exclude:\n${repeat(50, (n) => `  - "${"{a,b}".repeat(10)}/${n}"\n`)}`],
  ])("name %s", ([message, text]) => {
    expect(() => parsePolicy(text, "policy")).toThrow(message);
  });

  test("hold for a file in the repository or outside it, and for a flag", async () => {
    const files = { ".tflockguard.yml": "#".repeat(2 ** 20 + 1) };
    await expect(audit(files)).rejects.toThrow("larger than 1 MB");
    await expect(audit({}, { config: path.join(scratch(files), ".tflockguard.yml") })).rejects.toThrow(
      "larger than 1 MB",
    );
    await expect(audit({ "main.tf": "" }, { roots: ["{a,b}".repeat(40)] })).rejects.toThrow("10,000 patterns");
  });

  test("leave a glob that would make a regular expression backtrack", () => {
    expect(globMatcher([`${"*a".repeat(60)}*[b]`, "+(a|aa)[b]"])("a".repeat(250))).toBe(false);
  });
});

test("passing over a glob for its words never loses a match", () => {
  const joined = (...pieces) =>
    fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }).map((all) => all.join(""));
  const globs = joined(
    "a",
    "b",
    "/a",
    ".a",
    "*",
    "?",
    "{a,b}",
    "{1..2}",
    "[ab]",
    "!(a)",
    "?(b)",
    "@(a|b)",
    "/**/b",
    "/../b",
    "\\a",
    "-",
  );
  const paths = joined("a", "b", "/a", "/b", ".a", "1", "-");
  const others = Array.from({ length: 30 }, (_, index) => `other/${index}`);
  fc.assert(
    fc.property(globs, paths, (glob, name) => {
      const matches = glob === name || minimatch(name, glob, { dot: true, nonegate: true });
      expect([globMatcher([glob])(name), globMatcher([...others, glob])(name)]).toEqual([matches, matches]);
      if (matches) expect(globIndex([glob])([name])).toEqual([0]);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
