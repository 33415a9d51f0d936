import { unique } from "../../common/collections.js";
import { NO_NOTES, type ReleaseNotes } from "../../common/result.js";
import { count } from "../../common/wording.js";
import { shortName } from "../../terraform/provider-address.js";
import { changelogEntry, link, prose } from "./inline.js";
import type { MarkdownSection } from "./layout.js";

const MAX_ENTRIES = { brief: 3, full: 20 };
const MAX_BRIEF_UPGRADES = 3;

export function notesSection(notes: ReleaseNotes[], isBrief: boolean): MarkdownSection {
  const isNews = (advisory: string): boolean => !isBrief || !advisory.startsWith(NO_NOTES);
  const useful = notes.filter((each) => each.entries.length || each.advisories.some(isNews) || each.upgradeGuide);
  const advisories = unique(
    useful.flatMap(({ provider, advisories }) => advisories.map((text) => provider + text)),
  ).length;
  const titles = [
    useful.some((each) => each.entries.length) ? "Release notes that mention what you use" : "Release notes",
    ...(advisories ? [count(advisories, "advisory", "advisories")] : []),
  ];
  const items = unique(useful.map((each) => notesOfUpgrade(each, isBrief ? MAX_ENTRIES.brief : MAX_ENTRIES.full)));
  return { fold: titles.join(", and "), items, spaced: true, most: isBrief ? MAX_BRIEF_UPGRADES : undefined };
}

function notesOfUpgrade(notes: ReleaseNotes, most: number): string {
  const entries = notes.entries.slice(0, most);
  const heading = [
    `**${prose(`${shortName(notes.provider)} ${notes.from && `${notes.from} → `}${notes.to}`)}**`,
    ...(notes.url ? [link("changelog", notes.url)] : []),
    ...(notes.upgradeGuide ? [link("upgrade guide", notes.upgradeGuide)] : []),
  ];
  const lines = [
    ...notes.advisories.map((advisory) => `- ⚠️ ${prose(advisory)}`),
    ...entries.map(({ version, section, text }) => {
      const label = section ? `${version}, ${section.toLowerCase()}` : version;
      return `- ${prose(label)}: ${changelogEntry(text)}`;
    }),
    ...(notes.total > entries.length ? [`- and ${notes.total - entries.length} more in the changelog`] : []),
  ];
  return [heading.join(" · "), lines.join("\n")].filter(Boolean).join("\n\n");
}
