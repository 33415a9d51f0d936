import { homedir } from "node:os";
import path from "node:path";
import { UserError } from "../common/errors.js";

export type Environment = Record<string, string | undefined>;

const DEFAULT_DEADLINE_SECONDS = 15;
const MAX_DEADLINE_SECONDS = 3600;

/** Where replies and downloads are kept between runs. */
export function cacheDirectory(env: Environment = process.env): string {
  if (env.TFLOCKGUARD_CACHE_DIR) return path.resolve(env.TFLOCKGUARD_CACHE_DIR);
  const platformCache = env.XDG_CACHE_HOME || (process.platform === "win32" && env.LOCALAPPDATA);
  return path.join(platformCache || path.join(homedir(), ".cache"), "tflockguard");
}

export function requestTimeoutMs(env: Environment = process.env): number {
  const seconds = Number(env.TFLOCKGUARD_DEADLINE_SECONDS || DEFAULT_DEADLINE_SECONDS);
  if (seconds > 0 && seconds <= MAX_DEADLINE_SECONDS) return seconds * 1000;
  throw new UserError(`TFLOCKGUARD_DEADLINE_SECONDS must be a number above 0 and at most ${MAX_DEADLINE_SECONDS}.`);
}

/** The URL in a variable, ending in a slash so that paths resolve below it. */
export function baseUrl(env: Environment, variable: string, fallback: string): URL {
  const text = (env[variable] || fallback).replace(/\/*$/, "/");
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new UserError(`${variable} must be an http or https URL with no user name or password in it.`);
}
