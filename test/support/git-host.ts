// Git's smart HTTP protocol for fetching, answered by git itself.
import { spawn } from "node:child_process";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createGunzip } from "node:zlib";

export const GIT_ROUTES = ["/info/refs", "/git-upload-pack"];

/** Answers a request at one of `GIT_ROUTES` from a repository, which it only reads. Any commit may be fetched by id. */
export function serveGit(directory: string, response: ServerResponse, request: IncomingMessage): void {
  const isGreeting = request.method === "GET";
  const protocol = String(request.headers["git-protocol"] ?? "");
  const command = ["-c", "uploadpack.allowAnySHA1InWant=true", "upload-pack", "--stateless-rpc"];
  const child = spawn("git", [...command, ...(isGreeting ? ["--advertise-refs"] : []), directory], {
    env: { PATH: process.env.PATH, GIT_PROTOCOL: protocol },
    stdio: ["pipe", "pipe", "ignore"],
  });
  response.setHeader("content-type", `application/x-git-upload-pack-${isGreeting ? "advertisement" : "result"}`);
  if (isGreeting && !protocol.includes("version=2")) response.write("001e# service=git-upload-pack\n0000");
  const body = request.headers["content-encoding"] === "gzip" ? request.pipe(createGunzip()) : request;
  body.pipe(child.stdin).on("error", () => undefined);
  child.stdout.pipe(response);
  response.on("close", () => child.stdout.destroy());
}

/** Variables under which git asks the server at `url` for `/HOST/PATH`, in place of any `https://HOST/PATH`. */
export function gitRedirection(url: string): Record<string, string> {
  return { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: `url.${url}/.insteadOf`, GIT_CONFIG_VALUE_0: "https://" };
}
