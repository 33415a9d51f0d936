import type { Severity } from "../common/result.js";

interface RuleInfo {
  /** The most that the rule reports unless the policy says otherwise. */
  severity: Severity;
  summary: string;
  why: string;
  fix: string;
  /** The accept label covers it. */
  acceptable?: true;
}

const rules = {
  "config-invalid": {
    severity: "error",
    summary: "A file, requirement or local module cannot be read.",
    why: "`init` fails on it, and nothing else in the root can be checked. In a root that a pull request affects it always blocks, even if it is older than the pull request.",
    fix: "Mend the fault that the message names. For a directory that is not meant to be valid, such as a template, add it to `exclude`.",
  },
  "lock-missing": {
    severity: "error",
    summary: "A root needs providers and has no committed lock file.",
    why: "Without a lock, every `init` takes the newest version that the constraints allow, so a provider can change between two runs of the same commit.",
    fix: "Run `terraform providers lock` in the root and commit `.terraform.lock.hcl`. If you pin versions and commit no locks on purpose, set `lock-files: optional`.",
  },
  "lock-ignored": {
    severity: "warning",
    summary: "A `.gitignore` pattern keeps lock files out of the repository.",
    why: "Each machine then chooses its own provider versions. A pattern meant for the `.terraform` directory often does this by accident.",
    fix: "Remove or narrow the pattern and commit the locks. If it is on purpose, set `lock-files: optional`.",
  },
  "lock-removed": {
    severity: "error",
    summary: "The pull request deletes the lock file of a root that remains.",
    why: "The next `init` upgrades every provider as far as its constraint allows, and nobody reviews the result.",
    fix: "Restore the file. To upgrade, run `terraform init -upgrade` and commit the new lock.",
  },
  "lock-invalid": {
    severity: "error",
    summary: "`init` would refuse to read the lock file.",
    why: "One bad line, often from a merge or an edit by hand, makes the whole lock unreadable.",
    fix: "Make the edit that the message gives, or restore the last good lock and run `terraform providers lock`.",
  },
  "lock-entry-missing": {
    severity: "error",
    summary: "A required provider is not in the lock file.",
    why: "`init -lockfile=readonly` fails, and plain `init` takes the newest version allowed. A lock written by the other engine has this effect too.",
    fix: "Run `terraform providers lock` in the root and commit the lock.",
  },
  "lock-entry-unused": {
    severity: "warning",
    summary: "The lock file holds a provider that nothing requires.",
    why: "`init -lockfile=readonly` fails on an extra entry, unless the state still uses that provider.",
    fix: "Once the state holds none of the provider's resources, run `terraform init` and commit the lock.",
  },
  "lock-version-mismatch": {
    severity: "error",
    summary: "The locked version is outside the effective constraint.",
    why: "`init` fails until the two agree. A raised minimum in a shared module does this to every root that calls it.",
    fix: "Run `terraform init -upgrade` in each root and commit the locks, or change the constraint back.",
  },
  "lock-platforms": {
    severity: "warning",
    summary: "A lock entry has too few hashes for the platforms in use.",
    why: "On a platform without a hash, `init` fails or rewrites the lock. With no hashes at all, nothing verifies the download.",
    fix: "Run `terraform providers lock` with one `-platform` for each platform, and list them under `platforms`.",
  },
  "lock-hash-changed": {
    severity: "error",
    summary: "A provider keeps its address and version, and none of its old hashes remain.",
    why: "A published release does not change, so the lock now vouches for a different binary.",
    fix: "Restore the entry, run `terraform providers lock`, and find out where the other hashes came from.",
  },
  "lock-hashes-dropped": {
    severity: "warning",
    summary: "A change leaves a provider with fewer `h1:` hashes than before.",
    why: "`init -upgrade` records only the platform that it runs on. Elsewhere the lock is then rewritten, or fails under `-lockfile=readonly`.",
    fix: "Run `terraform providers lock` with one `-platform` for each platform.",
  },
  "lock-bypassed": {
    severity: "warning",
    summary:
      "A pipeline that applies also runs `init -upgrade` or deletes lock files: a workflow or `.gitlab-ci.yml`, with the local actions, includes and make targets that it reaches, `atlantis.yaml`, or Terragrunt's `extra_arguments`. Shell scripts are not followed.",
    why: "The deployment then uses versions that nobody reviewed, whatever the committed lock says.",
    fix: "Use `init -lockfile=readonly` where you apply, and upgrade in pull requests.",
  },
  "constraint-missing": {
    severity: "error",
    summary: "A provider has no version constraint in the root or its local modules.",
    why: "`init` may take any version, including the next major. With a lock this is a warning, since only `init -upgrade` does so.",
    fix: "Give the provider a `version` in the root's `required_providers`. `tflockguard fix` does so from the lock.",
  },
  "constraint-loose": {
    severity: "error",
    summary: "The effective constraint is wider than the `constraints` setting allows.",
    why: "A range that spans majors admits breaking changes without an edit. With a lock this is a warning. A module's `>= 3.0` is fine when the root caps it.",
    fix: "Cap the range in the root, for example with `~> 3.6`. `tflockguard fix` does so from the lock.",
  },
  "constraint-invalid": {
    severity: "error",
    summary: "`init` would reject the text of a version constraint.",
    why: "Terraform has no `^`, `*` or `||`, and a provider constraint takes no `v` prefix.",
    fix: "Write it with `=`, `!=`, `>`, `>=`, `<`, `<=` or `~>`, and join terms with commas.",
  },
  "constraint-conflict": {
    severity: "error",
    summary: "No version satisfies the root and its modules together.",
    why: "A root runs one version of each provider, so `init` fails.",
    fix: "Change one of the constraints so that they overlap. In a shared module, give only a minimum.",
  },
  "constraint-in-provider-block": {
    severity: "notice",
    summary: "A provider block holds a `version`.",
    why: "This has been deprecated since Terraform 0.13.",
    fix: "Move it to `required_providers`. `tflockguard fix` does so.",
  },
  "core-unpinned": {
    severity: "notice",
    summary: "A root has no `required_version`.",
    why: "Any Terraform version may run it, and a newer one can leave state that older ones cannot read.",
    fix: "Add `required_version` to its `terraform` block.",
  },
  "core-predates-locks": {
    severity: "warning",
    summary: "The root runs on a Terraform older than 0.14, which has no lock files.",
    why: "Only exact pins keep its providers still. Once all are exact, this is a notice.",
    fix: "Pin each provider exactly, or move to Terraform 0.14 or later and commit a lock.",
  },
  "module-unpinned": {
    severity: "warning",
    summary: "A registry module has no upper bound, or a git module no tag or commit.",
    why: "Lock files do not cover modules, so each fresh `init` takes the newest. For modules, `~> 3` has no upper bound; `~> 3.0` has.",
    fix: "Set a bounded `version`, or add `?ref=` with a tag or commit. With `modules: exact`, set one exact version.",
  },
  "provider-major-upgrade": {
    severity: "warning",
    summary: "A provider moves to a later major version.",
    why: "Majors remove arguments and change defaults.",
    fix: "Read the upgrade guide and the `upgrade-*` findings, and review a plan for each root.",
    acceptable: true,
  },
  "provider-upgrade": {
    severity: "notice",
    summary: "A provider moves to a later minor or patch version.",
    why: "Minor releases sometimes break things too, and a lock file's diff is easy to pass over.",
    fix: "Check that the plan shows no change that you did not expect.",
    acceptable: true,
  },
  "provider-downgrade": {
    severity: "warning",
    summary: "A provider moves to an earlier version.",
    why: "A provider cannot read state that a later schema version wrote.",
    fix: "Plan against the real state before merging. If the downgrade came from a stale branch, restore the lock.",
    acceptable: true,
  },
  "provider-source-changed": {
    severity: "warning",
    summary: "A provider's local name now means another namespace or host.",
    why: "Someone else's binary will run with your credentials, and existing state still names the old provider.",
    fix: "Check the spelling and the publisher, then run `terraform state replace-provider`.",
    acceptable: true,
  },
  "module-upgrade": {
    severity: "warning",
    summary: "A remote module's version or ref moves. It is a notice unless the move is a major one.",
    why: "Remote modules are not read, so what the new version changes is not checked.",
    fix: "Read the module's changelog and review a plan.",
    acceptable: true,
  },
  "upgrade-breaks": {
    severity: "error",
    summary: "The new provider version rejects something that is used, or needs something that is unset.",
    why: "`validate` and `plan` fail once the upgrade is merged.",
    fix: "Make the edit that the message gives, in the same pull request.",
    acceptable: true,
  },
  "upgrade-replaces": {
    severity: "error",
    summary: "An unset argument's default changes, and changing it replaces the resource.",
    why: "The configuration stays valid, so nothing but a carefully read plan shows that the resource will be destroyed.",
    fix: "Set the argument to its old default. `tflockguard fix --base REF` does so.",
    acceptable: true,
  },
  "upgrade-changes-default": {
    severity: "warning",
    summary: "An unset argument's default changes. It is a notice for a new argument that defaults to `true`.",
    why: "The next apply changes the resource although its configuration did not change.",
    fix: "Set the argument to the value that you want.",
    acceptable: true,
  },
  "upgrade-deprecates": {
    severity: "notice",
    summary: "Something that is used becomes deprecated.",
    why: "It works today, and is likely to go in the next major version.",
    fix: "Move to its successor before then. `terraform validate` prints the provider's advice.",
    acceptable: true,
  },
  "upgrade-stacked-provider": {
    severity: "warning",
    summary: "A provider is configured from a resource whose own provider has a major upgrade or a replacement.",
    why: "If that resource is replaced, its attributes are unknown at plan time. The dependent provider then falls back to its defaults, often localhost, and its error hides the cause.",
    fix: "Run `terraform plan -target=` on that resource first.",
    acceptable: true,
  },
  "known-bad-release": {
    severity: "error",
    summary:
      "The selected version has a known fault. It is a warning if only a changelog says so, and a notice if no affected type is used.",
    why: "No schema shows a regression or a withdrawn release.",
    fix: "Move to the fixed version that the message names.",
    acceptable: true,
  },
  "release-too-new": {
    severity: "warning",
    summary: "The target version is younger than `min-release-age-days`.",
    why: "Waiting a few days gives a bad release time to be patched or withdrawn.",
    fix: "Wait and run the check again, or have your update bot wait as long.",
    acceptable: true,
  },
  "release-has-fix": {
    severity: "warning",
    summary: "A later patch of the target version fixes the provider itself or a type in use.",
    why: "The upgrade would bring in a fault that is already mended.",
    fix: "Upgrade to that patch instead.",
    acceptable: true,
  },
  "release-has-reports": {
    severity: "warning",
    summary:
      "Issues opened since the release blame it for a fault in a type in use. It is a notice unless one is marked as a regression or crash, or names the version in its title.",
    why: "Most bad releases change no schema, and their first users report them days before a changelog does.",
    fix: "Read the issues. If one applies to you, wait for a release that mends it.",
    acceptable: true,
  },
  "release-withdrawn": {
    severity: "error",
    summary: "The registry lists the provider, but not the selected version.",
    why: "`init` refuses a version that is not listed, and makers withdraw a release only for a serious fault.",
    fix: "Move to the listed version that the message names.",
    acceptable: true,
  },
  "plan-replaces": {
    severity: "error",
    summary:
      "A supplied plan replaces or destroys a resource of an upgraded provider whose configuration did not change.",
    why: "The upgrade is then the likely cause.",
    fix: "Set the argument that forces replacement to its present value, or list it in `ignore_changes`.",
    acceptable: true,
  },
} satisfies Record<string, RuleInfo>;

export type RuleId = keyof typeof rules;

/** What each rule is for. `explain`, SARIF and the manual's rule page are all made from this. */
export const catalog: Record<RuleId, RuleInfo> = rules;

export function isRuleId(id: string): id is RuleId {
  return Object.hasOwn(catalog, id);
}
