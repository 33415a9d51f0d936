// Every shell command that we advise is built here, since its words may come from the pull request.

const PLAIN = /^[\w./:=@+,-]+$/;
/** What a message cannot carry as it is: a backtick would end the code span, and the rest is blanked for logs. */
const UNPRINTABLE = /[`\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]|#(?=#\[)/gu;

/** One or more commands, each a list of words, as a line that any POSIX shell runs with just those words. */
export function shellLine(...commands: (readonly string[])[]): string {
  return commands.map((words) => words.map(quote).join(" ")).join(" && ");
}

/** A path as a word that no program takes for a flag. */
export function pathWord(path: string): string {
  // A command substitution drops the line ends that close its output.
  return `${path.startsWith("-") ? "./" : ""}${path}${path.endsWith("\n") ? "/" : ""}`;
}

function quote(word: string): string {
  if (PLAIN.test(word)) return word;
  if (word.search(UNPRINTABLE) < 0) return `'${word.replaceAll("'", "'\\''")}'`;
  const format = word.replace(/[\\%']|^-/g, octal).replace(UNPRINTABLE, octal);
  return `"$(printf '${format}')"`;
}

export function octal(character: string): string {
  return Array.from(Buffer.from(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
}
