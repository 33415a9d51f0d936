// Repository paths: forward slashes on every platform, and "." for the top directory.
import { posix } from "node:path";

export function parentOf(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? "." : path.slice(0, slash);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function childOf(directory: string, name: string): string {
  return directory === "." ? name : `${directory}/${name}`;
}

/** Joins and normalises. The result starts with ".." if it leaves the repository. */
export function joinPaths(...paths: string[]): string {
  return posix.join(...paths).replace(/(.)\/$/, "$1");
}

export function isWithin(path: string, directory: string): boolean {
  return directory === "." || path === directory || path.startsWith(`${directory}/`);
}

/** The directory itself, then each parent up to the top. */
export function ancestry(directory: string): string[] {
  const chain = [directory];
  for (let current = directory; current !== ".";) chain.push((current = parentOf(current)));
  return chain;
}
