import type { ProviderChange } from "../../changes/providers.js";
import type { Gap, ReleaseNotes } from "../../common/result.js";
import type { Root } from "../../terraform/repository.js";
import type { VersionedEntry } from "../changelog/rank.js";
import type { KnownBadEntry } from "../known-bad/schema.js";
import type { ReleaseBlame } from "../tracker/blame.js";

/** A change that selects a version, and the roots that make it. */
export interface ReleaseSelection {
  changes: [ProviderChange, ...ProviderChange[]];
  roots: Root[];
  /** "`hashicorp/dns` 3.3.0". */
  label: string;
}

/** An issue that blames a release. */
export interface ReleaseReport extends ReleaseBlame {
  url: string;
  title: string;
  /** With `data.` in front for a data source. */
  types: string[];
}

export interface ArgumentMention {
  url: string;
  source: "report" | "changelog";
}

/** What the makers and the users of a release have written about its faults. */
export interface ReleaseSignals {
  /** The faults that its changelog lays at its door. */
  faults: KnownBadEntry[];
  /** The surest first, whether or not their types are in use. */
  reports: ReleaseReport[];
  /**
   * A later changelog fix, else an issue opened since the release, that names this argument of this resource type.
   * `type` is `aws_vpc` or `resource.aws_vpc`; of a nested `argument`, such as `disk.size`, the last name counts.
   */
  mentions: (type: string, argument: string) => ArgumentMention | undefined;
}

/** What is published about the version that a change selects in one root. */
export interface SelectedRelease extends ReleaseSignals {
  /** For a range, the newest release that it admits. Left out if that could not be found out. */
  version?: string;
  /** A request failed. It is not set where the registry or GitHub merely has no date, changelog or tracker. */
  failed: boolean;
  publishedAt?: Date;
  /** Set if the registry lists the provider without this version: its releases on either side. */
  unlisted?: { earlier?: string; later?: string };
  /** Ascending. */
  laterPatches: string[];
  /** The entries of those patches that fix the provider itself or a type that the root uses, oldest first. */
  fixes: VersionedEntry[];
  /** Where people can read the notes of those patches. */
  notesUrl?: string;
  /** A few words for the table of changes, on what the registry says. */
  caution?: string;
}

export interface ReleaseEvidence {
  /** Offline it is empty. */
  releases: Map<ProviderChange, SelectedRelease>;
  notes: ReleaseNotes[];
  gaps: Gap[];
}
