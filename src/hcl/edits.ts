import type { Edit } from "../common/result.js";

/** Applies edits that do not overlap. */
export function applyEdits(text: string, edits: readonly Omit<Edit, "file">[]): string {
  let result = "";
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}
