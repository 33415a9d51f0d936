/** "1 root", "2 roots". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

/** "10,000". */
export function figure(amount: number): string {
  return amount.toLocaleString("en");
}

/** Marks a name, value or command in a message. Backticks delimit it, so it may hold none itself. */
export function code(text: string): string {
  return `\`${text.replaceAll("`", "'")}\``;
}

/** "a", "a and b", "a, b, c and 4 more". */
export function listOf(items: readonly string[], most = 3): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/**
 * Makes untrusted text safe on one line of a terminal or a CI log: no control or direction characters, and none of
 * the runner's `##[command]` form, which it obeys anywhere in a line. Callers keep it from starting a line, where
 * `::command::` would run.
 */
export function inert(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, " ").replaceAll("##[", "## [");
}

/** Whether a text is these pieces with anything between them. A regular expression could take hours over many pieces. */
export function holdsInOrder(text: string, [first = "", ...rest]: string[]): boolean {
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}
