// What one release's validation says of a real block, and which of that is new. Releases are compared by the
// arguments that they blame, because they reword their messages.
import { unique } from "../../common/collections.js";
import { inert, shorten } from "../../common/wording.js";
import type { NewRejection } from "../facts/types.js";
import type { EncodedBlock } from "./given.js";
import { covers, withoutIndexes } from "./layout.js";
import { printedList } from "./printed-lists.js";
import type { PluginDiagnostic } from "./protocol.js";
import type { Node } from "./schema.js";

const MAX_MESSAGE_CHARACTERS = 300;
/** Errors that come of how the probe asks: with values that Terraform may know, and away from the user's files. */
const OF_THE_PROBE =
  /^(Value Conversion Error|Unable to Convert)|no such file or directory|cannot find the (file|path)/;
/** The framework writes a set's whole element, or a map's key, into a path. */
const ELEMENT = /\[Value\(.*?\)\](?=[.\s]|$)|(?<=\w)\["[^"]*"\]/gs;
const NAME = /[a-z_][a-z0-9_]*(?:\.[a-z0-9_]+|\[\d+\])*/g;

export interface Complaint extends NewRejection {
  /** The provider gave no path, so `paths` are only words of its message. */
  isVague?: true;
  /** It may not be raised with the values, or the environment, that Terraform has. */
  isDoubtful?: true;
}

export function complaintsOf(
  objections: PluginDiagnostic[],
  nodes: Node[],
  block: EncodedBlock,
  isProvider: boolean,
): Complaint[] {
  return objections
    .filter(({ text }) => !OF_THE_PROBE.test(text))
    .map(({ path, text }) => {
      const plain = text.replace(ELEMENT, "");
      const paths = pathsOf(path, plain, nodes, block);
      const states = paths.map((named) => stateOf(named, block));
      // What a provider block lacks may come from a variable of the environment.
      const isDoubtful = isProvider
        ? paths.length === 0 || states.some((state) => state !== "known")
        : states.includes("unknown");
      const message = shorten(inert(plain.replace(/\s+/g, " ").trim()), MAX_MESSAGE_CHARACTERS);
      return { paths, message, ...(!path && { isVague: true }), ...(isDoubtful && { isDoubtful }) };
    });
}

/** A rule about several arguments is reported for each of them, and is one rejection. */
export function newRejections(before: Complaint[], after: Complaint[]): NewRejection[] {
  const found = new Map<string, NewRejection>();
  for (const { paths, message, isVague, isDoubtful } of after) {
    const overlaps = (old: Complaint): boolean =>
      old.paths.some((one) => paths.some((other) => covers(one, other) || covers(other, one)));
    if (isDoubtful || before.some((old) => isVague || old.isVague || overlaps(old))) continue;
    const key = paths.length > 0 ? paths.toSorted().join() : message;
    if (!found.has(key)) found.set(key, { paths, message });
  }
  return [...found.values()];
}

/** The argument that is blamed, and then the others that the message names. */
function pathsOf(given: string, text: string, nodes: Node[], block: EncodedBlock): string[] {
  // Values in a message may look like names.
  const printed = printedList(text);
  const prose = printed ? text.replace(`[${printed.list}]`, "") : text;
  const sentence = prose.replace(/(, got\b|Given Value:).*/s, "");
  const words = [...sentence.matchAll(NAME)].map(({ 0: word, index }) => ({
    name: withoutIndexes(word),
    // `name` or `type` may be plain English, unless it is set off.
    isCode:
      /[_.]/.test(word) ||
      /(["'`[,]|expected |conflicts with |Attribute |value for |Path: )$/.test(sentence.slice(0, index)),
  }));
  const names = words.filter(({ isCode }) => isCode).map(({ name }) => name);
  const exists = (path: string): boolean => nodeAt(nodes, path) !== undefined;

  // Inside a set the path ends early, and the message has either all of it or only its last name.
  const isInside = (path: string): boolean => path !== given && (!given || covers(given, path));
  const endingIn = (name: string): string[] =>
    [...block.paths.keys()].filter((path) => isInside(path) && `.${path}`.endsWith(`.${name}`));
  const whole = names.find((name) => isInside(name) && exists(name));
  const [part] = (given ? names : [...names, ...words.map(({ name }) => name)])
    .map(endingIn)
    .filter(({ length }) => length === 1);
  const blamed = whole ?? part?.[0] ?? given;

  const parent = blamed.slice(0, blamed.lastIndexOf(".") + 1);
  const others = names.flatMap((name) => [parent + name, name].find(exists) ?? []);
  return unique([blamed, ...others]).filter(Boolean);
}

function nodeAt(nodes: Node[], path: string): Node | undefined {
  let node: Node | undefined;
  for (const name of path.split(".")) {
    node = (node ? node.children : nodes)?.find((child) => child.name === name);
    if (!node) break;
  }
  return node;
}

function stateOf(path: string, block: EncodedBlock): "known" | "unknown" | undefined {
  const state = block.paths.get(path);
  if (state || !path.includes(".")) return state;
  return stateOf(path.slice(0, path.lastIndexOf(".")), block) === "unknown" ? "unknown" : undefined;
}
