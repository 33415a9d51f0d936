import type { ReleaseNotes } from "../../common/result.js";
import { count } from "../../common/wording.js";
import { shortName } from "../../terraform/provider-address.js";
import { item, type Section } from "./style.js";

export function notesSection(notes: ReleaseNotes): Section {
  const { provider, from, to } = notes;
  return {
    heading: `Release notes for ${shortName(provider)} ${from && `${from} to `}${to}`,
    lines: noteLines(notes).map(item),
  };
}

function noteLines({ advisories, entries, total, url, upgradeGuide }: ReleaseNotes): string[] {
  return [
    ...advisories,
    ...entries.map(({ version, text }) => `${version}: ${text}`),
    ...(url ? [`${count(total, "entry concerns", "entries concern")} what you use: ${url}`] : []),
    ...(upgradeGuide ? [`Upgrade guide: ${upgradeGuide}`] : []),
  ];
}
