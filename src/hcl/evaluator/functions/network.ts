// Address ranges, for IPv4.
import { STRING } from "../../value.js";
import { fail, giveUp } from "../limits.js";
import { STRINGS } from "../unify.js";
import { type Argument, type Builtins, MANY, text, whole } from "./arguments.js";

interface Network {
  first: number;
  /** The length of its prefix. */
  bits: number;
}

export function networkFunctions(): Builtins {
  return {
    cidrhost: [STRING, (prefix, index) => host(networkIn(prefix), whole(index))],
    cidrnetmask: [STRING, (prefix) => dotted(2 ** 32 - sizeOf(networkIn(prefix).bits))],
    cidrsubnet: [STRING, (prefix, more, index) => subnet(networkIn(prefix), whole(more), whole(index))],
    cidrsubnets: [STRINGS, (prefix, ...more) => subnets(networkIn(prefix), more.map(whole)), MANY],
  };
}

function networkIn(argument: Argument): Network {
  const prefix = text(argument);
  if (prefix.includes(":")) giveUp();
  const [, ...parts] = (/^(\d+)\.(\d+)\.(\d+)\.(\d+)\/(\d+)$/.exec(prefix) ?? fail()).map(Number);
  const bits = parts.pop() ?? 0;
  if (bits > 32 || parts.some((part) => part > 255)) fail();
  const address = parts.reduce((sum, part) => sum * 256 + part);
  return { first: address - (address % sizeOf(bits)), bits };
}

function sizeOf(bits: number): number {
  return 2 ** (32 - bits);
}

function dotted(address: number): string {
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join(".");
}

function host({ first, bits }: Network, index: number): string {
  const size = sizeOf(bits);
  return index >= size || index < -size ? fail() : dotted(first + (index < 0 ? size + index : index));
}

function subnet({ first, bits }: Network, more: number, index: number): string {
  if (more < 0 || index < 0) giveUp();
  if (bits + more > 32 || index >= 2 ** more) fail();
  return `${dotted(first + index * sizeOf(bits + more))}/${bits + more}`;
}

function subnets({ first, bits }: Network, extensions: number[]): string[] {
  let next = first;
  return extensions.map((more) => {
    if (more < 1 || bits + more > 32) fail();
    const size = sizeOf(bits + more);
    const start = Math.ceil(next / size) * size;
    next = start + size;
    // Terraform's count wraps around at both ends of the address space.
    if (!first || next > 2 ** 32) giveUp();
    return next > first + sizeOf(bits) ? fail() : `${dotted(start)}/${bits + more}`;
  });
}
