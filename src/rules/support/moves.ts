import type { RootDiff } from "../../changes/diff.js";
import { quoteChoice } from "../../changes/providers.js";
import type { Move } from "../../terraform/version.js";
import type { Hit } from "../rule.js";
import { atVersion, nameOfProvider } from "./providers.js";

interface Moved {
  move: Move;
  /** "`hashicorp/aws` moves from 5.1.0 to 6.0.0". */
  sentence: string;
  hit: Omit<Hit, "problem" | "remedy">;
}

/** The providers of a root that move in one of these ways. */
export function movesOf({ providers }: RootDiff, moves: Move[]): Moved[] {
  return providers.flatMap(({ address, move, before, after }) => {
    if (!move || !moves.includes(move) || !before || !after) return [];
    const sentence = `${nameOfProvider(address)} moves from ${quoteChoice(before)} to ${quoteChoice(after)}`;
    return [{ move, sentence, hit: { ...atVersion(after), title: sentence } }];
  });
}
