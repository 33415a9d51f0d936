/** A part of the report whose items can be left out from the end. */
export interface MarkdownSection {
  /** The words on a fold. Without them the section is always open. They go into HTML, so are never untrusted. */
  fold?: string;
  /** Lines that come before the items, such as the head of a table. */
  lead?: string;
  items: string[];
  /** Whether the items are paragraphs, and not the lines of a list or a table. */
  spaced?: boolean;
  /** The most items to show, however much room there is. */
  most?: number;
}

const ITEM_LIMITS = [Infinity, 1600, 800, 400, 200, 140, 100, 70, 50, 35, 25, 16, 8, 4, 2, 1, 0];

/** Joins the sections that have items. To fit, it cuts folded ones hardest, and says where and how much. */
export function layOut(sections: MarkdownSection[], maxBytes: number, whereToLook: string): string {
  const filled = sections.filter((section) => section.items.length);
  let text = "";
  for (const limit of ITEM_LIMITS) {
    const parts = filled.map((section) => render(section, section.fold ? limit / 4 : Math.max(limit, 1), whereToLook));
    text = `${parts.join("\n\n")}\n`;
    if (Buffer.byteLength(text) <= maxBytes) break;
  }
  return text;
}

function render(
  { fold, lead, items, spaced, most = Infinity }: MarkdownSection,
  limit: number,
  whereToLook: string,
): string {
  const shown = items.slice(0, Math.min(Math.ceil(limit), most));
  const left = items.length - shown.length;
  const body = [...(lead && shown.length ? [lead] : []), ...shown].join(spaced ? "\n\n" : "\n");
  const note = left ? `\n\n_And ${left} more. ${whereToLook}_` : "";
  return fold ? `<details>\n<summary>${fold}</summary>\n\n${body}${note}\n\n</details>` : body + note;
}
