import type { Pipeline } from "../evidence/pipelines.js";
import type { RuleId } from "./catalog.js";
import { configInvalid } from "./config-invalid.js";
import { constraintConflict, heldBackInPreview } from "./constraint-conflict.js";
import { constraintInProviderBlock } from "./constraint-in-provider-block.js";
import { constraintInvalid } from "./constraint-invalid.js";
import { constraintLoose } from "./constraint-loose.js";
import { constraintMissing } from "./constraint-missing.js";
import { corePredatesLocks } from "./core-predates-locks.js";
import { coreUnpinned } from "./core-unpinned.js";
import { knownBadInChange, knownBadRelease } from "./known-bad-release.js";
import { lockBypassed } from "./lock-bypassed.js";
import { lockEntryMissing } from "./lock-entry-missing.js";
import { lockEntryUnused } from "./lock-entry-unused.js";
import { lockHashChanged } from "./lock-hash-changed.js";
import { lockHashesDropped } from "./lock-hashes-dropped.js";
import { lockIgnored } from "./lock-ignored.js";
import { lockInvalid } from "./lock-invalid.js";
import { lockMissing } from "./lock-missing.js";
import { lockPlatforms } from "./lock-platforms.js";
import { lockRemoved } from "./lock-removed.js";
import { lockOutgrownInPreview, lockVersionMismatch } from "./lock-version-mismatch.js";
import { moduleBreaks } from "./module-breaks.js";
import { moduleChangesDefault } from "./module-changes-default.js";
import { moduleDestroys } from "./module-destroys.js";
import { moduleUnpinned } from "./module-unpinned.js";
import { moduleUpgrade } from "./module-upgrade.js";
import { planReplaces } from "./plan-replaces.js";
import { providerDowngrade } from "./provider-downgrade.js";
import { providerMajorUpgrade } from "./provider-major-upgrade.js";
import { providerSourceChanged } from "./provider-source-changed.js";
import { providerUpgrade } from "./provider-upgrade.js";
import { releaseHasFix } from "./release-has-fix.js";
import { releaseHasReports } from "./release-has-reports.js";
import { releaseTooNew } from "./release-too-new.js";
import { releaseWithdrawn } from "./release-withdrawn.js";
import type { ChangeRule, Hit, RootRule, ValidityRule } from "./rule.js";
import { upgradeBreaks } from "./upgrade-breaks.js";
import { upgradeOneWay } from "./upgrade-one-way.js";
import { upgradeReplaces } from "./upgrade-replaces.js";
import { upgradeChangesDefault } from "./upgrade-changes-default.js";
import { upgradeDeprecates } from "./upgrade-deprecates.js";
import { upgradeStackedProvider } from "./upgrade-stacked-provider.js";

export type Rules<Rule> = Partial<Record<RuleId, Rule>>;

export const validityRules: Rules<ValidityRule> = {
  "config-invalid": configInvalid,
  "constraint-invalid": constraintInvalid,
};

export const rootRules: Rules<RootRule> = {
  "lock-missing": lockMissing,
  "lock-ignored": lockIgnored,
  "lock-invalid": lockInvalid,
  "lock-entry-missing": lockEntryMissing,
  "lock-entry-unused": lockEntryUnused,
  "lock-version-mismatch": lockVersionMismatch,
  "lock-platforms": lockPlatforms,
  "constraint-missing": constraintMissing,
  "constraint-loose": constraintLoose,
  "constraint-conflict": constraintConflict,
  "constraint-in-provider-block": constraintInProviderBlock,
  "core-unpinned": coreUnpinned,
  "core-predates-locks": corePredatesLocks,
  "module-unpinned": moduleUnpinned,
  "known-bad-release": knownBadRelease,
};

export const changeRules: Rules<ChangeRule> = {
  "lock-removed": lockRemoved,
  "lock-hash-changed": lockHashChanged,
  "lock-hashes-dropped": lockHashesDropped,
  "provider-major-upgrade": providerMajorUpgrade,
  "provider-upgrade": providerUpgrade,
  "provider-downgrade": providerDowngrade,
  "provider-source-changed": providerSourceChanged,
  "module-upgrade": moduleUpgrade,
  "module-breaks": moduleBreaks,
  "module-destroys": moduleDestroys,
  "module-changes-default": moduleChangesDefault,
  "constraint-conflict": heldBackInPreview,
  "lock-version-mismatch": lockOutgrownInPreview,
  "upgrade-breaks": upgradeBreaks,
  "upgrade-replaces": upgradeReplaces,
  "upgrade-one-way": upgradeOneWay,
  "upgrade-changes-default": upgradeChangesDefault,
  "upgrade-deprecates": upgradeDeprecates,
  "upgrade-stacked-provider": upgradeStackedProvider,
  "known-bad-release": knownBadInChange,
  "release-too-new": releaseTooNew,
  "release-has-fix": releaseHasFix,
  "release-has-reports": releaseHasReports,
  "release-withdrawn": releaseWithdrawn,
  "plan-replaces": planReplaces,
};

export const pipelineRules: Rules<(pipeline: Pipeline) => Hit[]> = {
  "lock-bypassed": lockBypassed,
};
