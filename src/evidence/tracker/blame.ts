// Whether an issue blames a release. Every bug form asks for the version in use, so naming it is not enough.
import semver from "semver";
import { type NamedVersion, versionsNamedIn } from "../named-versions.js";
import type { TrackerIssue } from "./issues.js";
import type { IssueText } from "./text.js";

const MARK_LABEL = /^(?!.*\b(?:not?|non)\b).*\b(regression|crash|panic)\b/;
const MARK_TITLE = /(?:^|\[)(regression|crash)\s*[\]:]/i;

// These are tested on the words before a version.
const STOPPED =
  /(?:\b(?:not|never|no longer|stop(?:s|ped)?|nothing)|n't|\bdoesnt)(?: \w+)? (?:work|succeed|pass)\w*(?: \S+){0,4}$/;
const BOUNDARY = /(?:\b(?:before|prior to|until|since|as of|after)|<|>=)$/;
const WORKED =
  /\b(?:work(?:s|ed|ing)|work (?:fine|well)|fine|ok|okay|succeed(?:s|ed)|passes|passed|good)(?: (?:fine|well|correctly|perfectly|properly|as expected|for (?:me|us)|again|when|if|was|is))*(?: (?:in|on|with|using|under|at|up to|through))?$/;
const RETREAT =
  /\b(?:downgrad|revert|roll|back|pin|lock|stay|stick)\w*(?: \S+){0,4} (?:to|at|on)$|\b(?:pin|pinned|pinning|workaround(?: is)?(?: to)?(?: use| using)?)$/;
const ABSENT =
  /(?:(?:\bnot|n't|\bnever) (?:happen|occur|appear|present|see|reproduc|affect|fail|crash|exist|an issue|a problem|the case)\w*(?: \w+){0,2}|\bno (?:such )?(?:change|diff|issue|problem|error)s?|\b(?:but|and) not|\b(?:fixed|resolved|solved))(?: (?:in|on|with|by|using))?$|(?:\bunlike(?: in| with)?|\bcompared (?:to|with)|\b(?:newer|later|greater|higher) than|\babove|\bprevious(?:ly)?|>)$/;
const LEFT = /\b(?:upgrad|updat|bump|mov|migrat|switch)\w*(?: \S+){0,4} from$/;
const ORIGIN =
  /\b(?:introduced|start(?:s|ed|ing)|began|beginning|broke|broken|breaks|regress\w+|came|appear(?:s|ed)|changed?)(?: \w+){0,2} (?:in|with|by|from|on)$|\b(?:upgrad|updat|bump|mov|migrat|switch)\w*(?: \S+){0,6} to$|\b(?:downgrad|revert|roll)\w*(?: \S+){0,3} from$/;
// These, on the words after it.
const WORKS =
  /^(?:(?:and|or) (?:earlier|below|before|older|lower) )?(?:(?:it|this|everything|all|still|which) )*(?:work(?:s|ed)|(?:is|was) (?:fine|ok|okay|working|good|not affected|unaffected|the last)|(?:fix(?:es|ed)|resolve[sd]|solve[sd]) (?:it|this|the)|help(?:s|ed)|(?:does not|doesn't|did not|didn't) (?:have|show))\b/;
const PERSISTS = /\b(?:persist\w*|remains?|(?:did not|didn't|does not|doesn't) (?:help|fix|solve)|no (?:luck|avail))\b/;
const RANGE_END = /^(?:to|and) (?:(?:the|version|provider) )*v?(\d+\.\d+(?:\.\d+)?)/;

/** Of the provider, with no number. Upgrading a cluster or a database is what many an ordinary bug is about. */
const UPGRADE_WORDS =
  /\b(?:(?:after|since|following|upon) (?:the |an |this |our )?(?:upgrade|upgrading)(?=[,.:]| (?:we|i|it|every|all|the (?:plan|apply))\b)|(?:upgrad|updat|bump)(?:e|ed|ing)? (?:of |to )?(?:(?:the|our|this|latest|new|newest|terraform) )*(?:\w+ )?provider|provider (?:version )?(?:upgrade|update|bump)\b|(?:upgrad|updat)(?:ed|ing) to (?:this|the latest|the new) (?:version|release)|used to work|(?:worked|was working)(?: \w+)? (?:before|previously|until|yesterday)|(?:previous|earlier|prior|older) (?:provider )?(?:version|release)s? (?:work|was fine|did not)|work(?:s|ed)(?: \w+)? (?:in|with|on) (?:the )?(?:previous|earlier|prior|older) |(?:downgrading|rolling back|reverting) the provider|(?<!not )(?:an? |^\W{0,3})(?:regression|breaking change)\b(?! test))/im;

type Stance = "bad" | "good" | "neutral";

export interface ReleaseBlame {
  /** How it blames the release, from the surest way to the least. */
  by: "mark" | "title" | "words";
  /** "regression" or "crash". */
  mark?: string;
}

export interface BlameQuestion {
  providerType: string;
  from: string | null;
  to: string;
  /** The provider's versions. */
  releases: ReadonlySet<string>;
}

export function blameOf(issue: TrackerIssue, text: IssueText, question: BlameQuestion): ReleaseBlame | undefined {
  const { providerType, from, to, releases } = question;
  const read = (prose: string): { version: string; stance: Stance }[] =>
    versionsNamedIn(prose, providerType)
      .filter(({ version }) => version === to || releases.has(version))
      .map((named) => ({ version: named.version, stance: stanceOf(named) }));
  // In a title, a version is there because it matters.
  const inTitle = read(issue.title).map(({ version, stance }) => ({
    version,
    stance: stance === "good" ? stance : "bad",
  }));
  const all = [...inTitle, ...read(text.whole)];
  const versionsThatAre = (wanted: string, among = all): string[] =>
    among.filter(({ stance }) => stance === wanted).map(({ version }) => version);
  const mark = [...issue.labels.map((label) => MARK_LABEL.exec(label)), MARK_TITLE.exec(issue.title)]
    .find(Boolean)?.[1]
    ?.toLowerCase();
  const blame = (by: ReleaseBlame["by"]): ReleaseBlame => (mark ? { by: "mark", mark } : { by });

  if (versionsThatAre("bad", inTitle).includes(to)) return blame("title");
  const [bad, good] = [versionsThatAre("bad"), versionsThatAre("good")];
  if (!all.some(({ version }) => version === to) || good.includes(to)) return undefined;
  // A fault that came with a release which this upgrade passes is still news. One from another release is not.
  const isPassed = (version: string): boolean =>
    version === to || (from !== null && semver.gt(version, from) && semver.lt(version, to));
  if (bad.length) return bad.some(isPassed) ? blame("words") : undefined;
  const speaksOfUpgrade =
    good.some((version) => semver.lt(version, to)) ||
    issue.labels.some((label) => label.includes("breaking")) ||
    UPGRADE_WORDS.test(`${issue.title}\n${text.prose}`);
  return mark || speaksOfUpgrade ? blame("words") : undefined;
}

function stanceOf({ version, before, after }: NamedVersion): Stance {
  // In "from A to B" the older one is good, whichever way the move went.
  const other = /\b(?:from|between)$/.test(before) || after.startsWith("to ") ? RANGE_END.exec(after)?.[1] : undefined;
  if (other) return semver.lt(version, semver.coerce(other) ?? version) ? "good" : "bad";
  if (STOPPED.test(before) || BOUNDARY.test(before)) return "bad";
  if (PERSISTS.test(after)) return "neutral";
  if (WORKS.test(after) || [WORKED, RETREAT, ABSENT, LEFT].some((pattern) => pattern.test(before))) return "good";
  return ORIGIN.test(before) ? "bad" : "neutral";
}
