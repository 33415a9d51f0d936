// The one definition of .tflockguard.yml. It validates the file, and the JSON Schema for editors is made from it.
import * as z from "zod";
import { knownBadEntrySchema } from "../evidence/known-bad/schema.js";
import { catalog, type RuleId } from "../rules/catalog.js";
import { DEFAULT_POLICY as defaults } from "./policy.js";

const ruleIds = Object.keys(catalog) as RuleId[];
const text = z.string().trim().min(1, { error: "cannot be empty" });
const level = z.enum(["error", "warning", "notice", "off"]);

const ignoreEntry = z.strictObject({
  rule: z.enum(ruleIds),
  path: text.optional().describe("A glob of roots or files."),
  provider: text.optional().describe("A glob of providers, such as hashicorp/aws."),
  reason: text.describe("Why this is acceptable. It is shown in the report."),
  until: z.iso
    .date({ error: "must be a date such as 2027-06-30" })
    .optional()
    .describe("The last day on which it holds, in UTC."),
});

export const policySchema = z.strictObject({
  roots: z.array(text).default(defaults.roots).describe("Globs of directories that are always roots."),
  exclude: z
    .array(text)
    .default(defaults.exclude)
    .describe("Globs of directories that are never roots, and are read only where a root calls them."),
  engine: z
    .enum(["auto", "terraform", "opentofu"])
    .default(defaults.engine)
    .describe("The engine that runs every root."),
  "lock-files": z
    .enum(["required", "optional"])
    .default(defaults.lockFiles)
    .describe("optional is for teams that pin versions and commit no locks."),
  constraints: z
    .enum(["major", "minor", "exact"])
    .default(defaults.constraints)
    .describe("The widest range of a provider that a root may admit."),
  modules: z
    .enum(["bounded", "exact"])
    .default(defaults.modules)
    .describe("How tightly registry modules must be pinned."),
  platforms: z
    .array(z.string().regex(/^[a-z]+_[a-z\d]+$/, { error: "must be a platform such as linux_amd64" }))
    .default(defaults.platforms)
    .describe("The platforms that locks must cover."),
  "min-release-age-days": z
    .number()
    .min(0)
    .default(defaults.minReleaseAgeDays)
    .describe("How old a release must be before you move to it."),
  "fail-on": z
    .enum(["error", "warning", "never"])
    .default(defaults.failOn)
    .describe("The least severity that fails the check."),
  rules: z
    .strictObject(Object.fromEntries(ruleIds.map((id) => [id, level.optional().describe(catalog[id].summary)])))
    .default({})
    .describe("A severity, or off, for any rule."),
  ignore: z.array(ignoreEntry).default([]).describe("Findings that you know of and accept."),
  "known-bad-releases": z
    .array(knownBadEntrySchema)
    .default([])
    .describe("Releases to keep out, beside the bundled ones."),
  "bundled-known-bad-releases": z
    .boolean()
    .default(defaults.bundledKnownBadReleases)
    .describe("Whether the bundled list of bad releases applies."),
});

export function policyJsonSchema(): object {
  return { title: "tflockguard configuration", ...z.toJSONSchema(policySchema, { io: "input", target: "draft-7" }) };
}
