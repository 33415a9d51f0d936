// The one definition of .tflockguard.yml. It validates the file, and the JSON Schema for editors is made from it.
import * as z from "zod";
import { inAnyCase } from "../common/any-case.js";
import { MAX_GLOB_LENGTH } from "../common/globs.js";
import { knownBadEntrySchema } from "../evidence/known-bad/schema.js";
import { catalog, type RuleId } from "../rules/catalog.js";
import { daySchema, eitherCase } from "./dates.js";
import { DEFAULT_POLICY as defaults } from "./policy.js";

const ruleIds = Object.keys(catalog) as RuleId[];
const text = z.string().trim().min(1, { error: "cannot be empty" });
const NOT_DAYS = { error: "must be a number of days, such as 3" };
const glob = text.meta({ maxLength: MAX_GLOB_LENGTH });
const level = inAnyCase(z.enum(["error", "warning", "notice", "off"]));

const ignoreEntry = z.strictObject({
  rule: inAnyCase(z.enum(ruleIds)),
  path: glob.optional().describe("A glob of roots or files."),
  provider: glob.optional().describe("A glob of providers, such as hashicorp/aws."),
  reason: text.describe("Why this is acceptable. It is shown in the report."),
  until: daySchema.optional().describe("The last day on which it holds, in UTC."),
});

export const policySchema = z.strictObject({
  roots: z.array(glob).default(defaults.roots).describe("Globs of directories that are always roots."),
  exclude: z
    .array(glob)
    .default(defaults.exclude)
    .describe("Globs of directories that are never roots, and are read only where a root calls them."),
  engine: inAnyCase(z.enum(["auto", "terraform", "opentofu"]))
    .default(defaults.engine)
    .describe("The engine that runs every root."),
  "lock-files": inAnyCase(z.enum(["required", "optional"]))
    .default(defaults.lockFiles)
    .describe("optional is for teams that pin versions and commit no locks."),
  constraints: inAnyCase(z.enum(["major", "minor", "exact"]))
    .default(defaults.constraints)
    .describe("The widest range of a provider that a root may admit."),
  modules: inAnyCase(z.enum(["bounded", "exact"]))
    .default(defaults.modules)
    .describe("How tightly registry modules must be pinned."),
  platforms: z
    .array(
      z
        .string()
        .regex(/^[a-zA-Z]+_[a-zA-Z\d]+$/, { error: "must be a platform such as linux_amd64" })
        .toLowerCase(),
    )
    .default(defaults.platforms)
    .describe("The platforms that locks must cover."),
  "min-release-age-days": z
    .union(
      [
        z.number().min(0),
        z
          .string()
          .regex(/^\d+(?:\.\d+)?$/, NOT_DAYS)
          .transform(Number),
      ],
      NOT_DAYS,
    )
    .default(defaults.minReleaseAgeDays)
    .describe("How old a release must be before you move to it."),
  "fail-on": inAnyCase(z.enum(["error", "warning", "never"]))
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
    .union([z.boolean(), inAnyCase(z.enum(["true", "false"])).transform((text) => text === "true")], {
      error: "must be true or false",
    })
    .default(defaults.bundledKnownBadReleases)
    .describe("Whether the bundled list of bad releases applies."),
});

export function policyJsonSchema(): object {
  const schema = z.toJSONSchema(policySchema, {
    io: "input",
    target: "draft-7",
    override({ zodSchema, jsonSchema }) {
      // Zod leaves out the default of a value that it transforms.
      if (zodSchema instanceof z.ZodDefault) jsonSchema.default = zodSchema.def.defaultValue;
      if (!jsonSchema.enum) return;
      // The list gives an editor its completions, and the pattern admits the other spellings.
      jsonSchema.anyOf = [{ enum: jsonSchema.enum }, { pattern: `^(?:${eitherCase(jsonSchema.enum.join("|"))})$` }];
      delete jsonSchema.enum;
    },
  });
  return { title: "tflockguard configuration", ...schema };
}
