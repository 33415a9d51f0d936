import * as z from "zod";
import { inAnyCase } from "../../common/any-case.js";

const version = z
  .string()
  .regex(/^\d+\.\d+\.\d+(?:-[0-9A-Za-z.-]+)?$/, { error: 'must be an exact version, such as "3.3.0"' });

/** One entry of `data/known-bad-releases.json`, or of `known-bad-releases` in the config file. */
export const knownBadEntrySchema = z
  .strictObject({
    /** Without a host, it stands for both public registries. */
    provider: z.string().regex(/^(?:[^\s/]+\/)?[\w-]+\/[\w-]+$/, {
      error: 'must be NAMESPACE/TYPE or HOST/NAMESPACE/TYPE, such as "hashicorp/dns"',
    }),
    versions: z.array(version).min(1),
    fixed: version.optional(),
    /** `withdrawn`: it was taken off the registry. */
    kind: inAnyCase(z.enum(["regression", "withdrawn"])).optional(),
    /** `changelog`: only a changelog says so, which makes it a warning. */
    basis: inAnyCase(z.enum(["confirmed", "changelog"])).optional(),
    /** `*` matches any run of characters. Left out: every use of the provider. */
    "resource-types": z
      .array(
        z
          .string()
          .regex(/^(?:[dD][aA][tT][aA]\.)?[\w*-]+$/, { error: 'must be a type, such as "dns_ptr_record"' })
          .toLowerCase(),
      )
      .min(1)
      .optional(),
    /** An argument or block of the provider block, without which the fault does not show. */
    "only-if-provider-sets": z.string().min(1).toLowerCase().optional(),
    /** The fault shows only on state that a release before this one wrote. */
    "only-if-upgraded-from-below": version.optional(),
    summary: z.string().trim().min(1),
    url: z.url({ protocol: /^https?$/ }).optional(),
  })
  .refine(({ versions, fixed }) => !fixed || !versions.includes(fixed), {
    path: ["fixed"],
    error: "cannot be one of the bad versions",
  });

export type KnownBadEntry = z.infer<typeof knownBadEntrySchema>;
