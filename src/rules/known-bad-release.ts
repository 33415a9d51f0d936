import { isRead } from "../terraform/remote-call.js";
import { type ProviderState, providerStates } from "../changes/providers.js";
import { code, listOf } from "../common/wording.js";
import { covers, type KnownBadEntry, knownBadOf } from "../evidence/known-bad/lookup.js";
import { isFullyRead } from "../terraform/configuration.js";
import { shortName } from "../terraform/provider-address.js";
import type { Root } from "../terraform/repository.js";
import { compareVersions, parseVersion, type Version } from "../terraform/version.js";
import type { ChangeRule, Hit, RootRule } from "./rule.js";
import { atVersion, nameOfProvider } from "./support/providers.js";
import { exposureTo, upgradeAdvice, withSource } from "./support/releases.js";

/** A version in a root, and all that is known against its provider. */
interface Suspect {
  root: Root;
  state: ProviderState;
  version: string;
  /** What ran before, where that is known. */
  previous?: Version;
  known: KnownBadEntry[];
}

export const knownBadRelease: RootRule = (root, { evidence }, base) =>
  providerStates(root)
    // `init` drops an entry that nothing needs.
    .filter(({ need }) => need ?? !isFullyRead(root))
    .flatMap((state) => {
      const version = state.version?.text ?? "";
      const known = knownBadOf(evidence.knownBad, state.address);
      return faultsOf(known, version).flatMap((entry) => {
        const previous = base && providerStates(base).find(({ address }) => address === state.address)?.version;
        return hitsOf(entry, { root, state, version, previous, known });
      });
    });

/** What judging the root as it stands cannot see: a version that is in no file, and what a changelog says today. */
export const knownBadInChange: ChangeRule = ({ head, providers, isPreview }, { evidence }) =>
  providers.flatMap((change) => {
    const { address, before, after: state } = change;
    const release = evidence.releases.get(change);
    const version = state?.version?.text ?? release?.version;
    if (!state || !version) return [];
    const listed = knownBadOf(evidence.knownBad, address);
    const own = faultsOf(listed, version);
    // A listed entry knows the conditions of its fault, which the changelog's line on the same fault does not.
    const news = (release?.faults ?? []).filter((fault) => !own.some((entry) => covers(entry, fault)));
    const suspect = { root: head, state, version, previous: before?.version, known: [...listed, ...news] };
    return [...(isPreview || !state.version ? own : []), ...news].flatMap((entry) => hitsOf(entry, suspect));
  });

function faultsOf(entries: KnownBadEntry[], version: string): KnownBadEntry[] {
  return entries.filter(({ versions }) => versions.includes(version));
}

function hitsOf(entry: KnownBadEntry, suspect: Suspect): Hit[] {
  const { root, state, version } = suspect;
  const provider = state.address;
  const selected = atVersion(state);
  const subject = `${shortName(provider)} ${version}`;
  const isWithdrawn = entry.kind === "withdrawn";
  const isHearsay = entry.basis === "changelog";
  const fate = isWithdrawn ? "was withdrawn" : isHearsay ? "seems to have a fault" : "has a known fault";
  const claim = `${nameOfProvider(provider)} ${version} ${fate}`;
  const summary = entry.summary.replace(/[^.!?]$/, "$&.") + (isHearsay ? " Only its changelog says so." : "");
  const fixed = wayOut(entry, suspect);
  const advice = fixed
    ? upgradeAdvice(root, state.address, version, fixed)
    : `Choose another version, and add ${code(`!= ${version}`)} to the constraint.`;
  const remedy = withSource(advice, entry.url);
  const severity = isHearsay ? "warning" : undefined;

  const { affected, isExposed } = exposureTo(entry, root, provider);
  const below = entry["only-if-upgraded-from-below"];
  if (isExposed && below && !isBelow(suspect.previous, below)) {
    const problem = `${claim}. ${summary} It shows only on an upgrade from a release before ${below}.`;
    return [{ ...selected, subject, severity: "notice", title: claim, problem, remedy }];
  }
  if (affected.length) {
    return affected.map(({ address, local, at }) => {
      const title = `${claim}${isWithdrawn ? " for a fault" : ""} that affects ${code(address)}`;
      const related = [{ at: selected.at, label: "the version is chosen here" }];
      const problem = `${title}. ${summary}`;
      return { at, provider, address, subject: `${subject} ${local}`, severity, title, problem, remedy, related };
    });
  }
  if (isExposed) {
    const problem = `${claim}${isWithdrawn ? `, so ${code("init")} cannot install it` : ""}. ${summary}`;
    return [{ ...selected, subject, severity, title: claim, problem, remedy }];
  }
  const caveat = isWithdrawn ? ` Even so, ${code("init")} may be unable to download it.` : "";
  const problem = `${claim}. ${summary} ${whyUnaffected(entry, root)}${caveat}`;
  return [{ ...selected, subject, severity: "notice", title: claim, problem, remedy }];
}

function isBelow(version: Version | undefined, bound: string): boolean {
  const limit = parseVersion(bound);
  return !!version && !!limit && compareVersions(version, limit) < 0;
}

/** The fix, or a later one where the fix itself has a fault that this root would meet. */
function wayOut({ fixed }: KnownBadEntry, suspect: Suspect): string | undefined {
  if (!fixed) return undefined;
  const next = faultsOf(suspect.known, fixed)
    .filter((entry) => isBelow(parseVersion(fixed), entry.fixed ?? fixed))
    .find((entry) => exposureTo(entry, suspect.root, suspect.state.address).isExposed);
  return next ? wayOut(next, suspect) : fixed;
}

function whyUnaffected(entry: KnownBadEntry, { remoteCalls }: Root): string {
  const setting = entry["only-if-provider-sets"];
  const types = entry["resource-types"]?.map(code);
  const where = [types && `in ${listOf(types)}`, setting && `with ${code(setting)} in the provider block`];
  const caveat = remoteCalls.every(isRead) ? "" : ", unless a remote module does";
  return `It has been seen only ${where.filter(Boolean).join(" ")}, which this root does not use${caveat}.`;
}
