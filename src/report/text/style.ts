import type picocolors from "picocolors";
import { inert } from "../../common/wording.js";

export type Colours = ReturnType<typeof picocolors.createColors>;

export interface Section {
  heading: string;
  /** Inert already, since they may hold colours. */
  lines: string[];
}

export function sectionLines({ heading, lines }: Section, paint: Colours): string[] {
  return lines.length ? [paint.bold(inert(heading)), ...lines, ""] : [];
}

export function item(text: string): string {
  return `  - ${inert(text)}`;
}

export function rootHeading(path: string): string {
  return path === "." ? "Root at the top directory" : `Root ${path}`;
}
