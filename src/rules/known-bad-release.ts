import { type ProviderState, providerStates } from "../changes/providers.js";
import { code, listOf } from "../common/wording.js";
import { type KnownBadEntry, knownBadOf } from "../evidence/known-bad/lookup.js";
import { isFullyRead } from "../terraform/configuration.js";
import { shortName } from "../terraform/provider-address.js";
import type { Root } from "../terraform/repository.js";
import type { ChangeRule, Context, Hit, RootRule } from "./rule.js";
import { atVersion, nameOfProvider } from "./support/providers.js";
import { exposureTo, upgradeAdvice } from "./support/releases.js";

export const knownBadRelease: RootRule = (root, context) =>
  providerStates(root)
    // `init` drops an entry that nothing needs.
    .filter(({ need }) => need ?? !isFullyRead(root))
    .flatMap((state) => faultsOf(root, state, context));

/** A preview's version is in no file, so judging the root as it stands would miss it. */
export const knownBadInPreview: ChangeRule = ({ head, providers, isPreview }, context) =>
  isPreview ? providers.flatMap(({ after }) => (after ? faultsOf(head, after, context) : [])) : [];

function faultsOf(root: Root, state: ProviderState, { evidence }: Context): Hit[] {
  const version = state.version?.text ?? "";
  return knownBadOf(evidence.knownBad, state.address)
    .filter(({ versions }) => versions.includes(version))
    .flatMap((entry) => hitsOf(entry, root, state, version));
}

function hitsOf(entry: KnownBadEntry, root: Root, state: ProviderState, version: string): Hit[] {
  const provider = state.address;
  const selected = atVersion(state);
  const subject = `${shortName(provider)} ${version}`;
  const isWithdrawn = entry.kind === "withdrawn";
  const claim = `${nameOfProvider(provider)} ${version} ${isWithdrawn ? "was withdrawn" : "has a known fault"}`;
  const summary = entry.summary.replace(/[^.!?]$/, "$&.");
  const advice = entry.fixed
    ? upgradeAdvice(root, entry.fixed)
    : `Choose another version, and add ${code(`!= ${version}`)} to the constraint.`;
  const remedy = entry.url ? `${advice} Source: ${entry.url}` : advice;

  const { affected, isExposed } = exposureTo(entry, root, provider);
  if (affected.length) {
    return affected.map(({ address, local, at }) => {
      const title = `${claim}${isWithdrawn ? " for a fault" : ""} that affects ${code(address)}`;
      const related = [{ at: selected.at, label: "the version is chosen here" }];
      return {
        at,
        provider,
        address,
        subject: `${subject} ${local}`,
        title,
        problem: `${title}. ${summary}`,
        remedy,
        related,
      };
    });
  }
  if (isExposed) {
    const problem = `${claim}${isWithdrawn ? `, so ${code("init")} cannot install it` : ""}. ${summary}`;
    return [{ ...selected, subject, title: claim, problem, remedy }];
  }
  const caveat = isWithdrawn ? ` Even so, ${code("init")} may be unable to download it.` : "";
  const problem = `${claim}. ${summary} ${whyUnaffected(entry, root)}${caveat}`;
  return [{ ...selected, subject, severity: "notice", title: claim, problem, remedy }];
}

function whyUnaffected(entry: KnownBadEntry, { remoteCalls }: Root): string {
  const setting = entry["only-if-provider-sets"];
  const types = entry["resource-types"]?.map(code);
  const where = [types && `in ${listOf(types)}`, setting && `with ${code(setting)} in the provider block`];
  const caveat = remoteCalls.length ? ", unless a remote module does" : "";
  return `It has been seen only ${where.filter(Boolean).join(" ")}, which this root does not use${caveat}.`;
}
