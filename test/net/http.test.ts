import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { DiskCache } from "../../src/net/cache.js";
import { bytesOf, HttpClient } from "../../src/net/client.js";
import { baseUrl, requestTimeoutMs } from "../../src/net/environment.js";
import { scratchDirectory } from "../support/directory.js";
import { hang, redirect, serve, type Handler, type Route } from "../support/server.js";

function client({ cacheDirectory = "", ...options } = {}): HttpClient {
  const cache = cacheDirectory ? new DiskCache(cacheDirectory) : undefined;
  const http = new HttpClient({ timeoutMs: 60_000, deadline: new AbortController().signal, cache, ...options });
  onTestFinished(() => http.close());
  return http;
}

const document = (url: string, extra = {}) => ({
  url: new URL(url),
  parse: JSON.parse as (text: string) => unknown,
  ...extra,
});

describe("requests", () => {
  it("fetches a document once, however many ask", async () => {
    const { url, requests } = await serve({ "/a": { a: 1 } });
    const http = client();
    const replies = await Promise.all(Array.from({ length: 60 }, () => http.get(document(`${url}/a`))));
    expect(replies).toEqual(Array(60).fill({ a: 1 }));
    expect(requests).toHaveLength(1);
  });

  it("has several under way at once", async () => {
    const waiting: (() => void)[] = [];
    const together: Handler = (response) => {
      if (waiting.push(() => response.end("1")) === 3) waiting.forEach((answer) => answer());
    };
    const { url } = await serve({ "/a": together });
    const http = client();
    expect(await Promise.all([1, 2, 3].map((n) => http.get(document(`${url}/a?${n}`))))).toEqual([1, 1, 1]);
  });

  it.each([
    [502, {}],
    [429, {}],
    [429, { "retry-after": "0" }],
    [403, { "retry-after": "0" }],
  ])("outlasts a passing %i with %j", async (status, headers) => {
    const { url, requests } = await serve({
      "/a": (response) => response.writeHead(requests.length > 2 ? 200 : status, headers).end("1"),
    });
    expect(await client().get(document(`${url}/a`))).toBe(1);
  });

  it("does not wait for a limit that lifts much later", async () => {
    const { url, requests } = await serve({ "/a": (reply) => reply.writeHead(429, { "retry-after": "60" }).end() });
    await expect(client().get(document(`${url}/a`))).rejects.toMatchObject({ kind: "rate-limited" });
    expect(requests).toHaveLength(1);
  });

  it.each<[string, Route]>([
    ["not-found", 404],
    ["unauthorized", 401],
    ["rate-limited", 429],
    ["rate-limited", ((response) => response.writeHead(403, { "x-ratelimit-remaining": "0" }).end()) as Handler],
    ["status", 503],
    ["redirect", redirect("/a")],
    ["redirect", 302],
    ["malformed", "<html>secret</html>"],
    ["too-large", "1".repeat(17e6)],
    [
      "too-large",
      ((response) => response.setHeader("content-encoding", "gzip").end(gzipSync("1".repeat(17e6)))) as Handler,
    ],
    ["network", ((response) => response.destroy()) as Handler],
  ])("names a failure: %s", async (kind, route) => {
    const { url } = await serve({ "/a": route });
    await expect(client().get(document(`${url}/a?secret`))).rejects.toMatchObject({
      kind,
      message: expect.not.stringContaining("secret"),
    });
  });

  it("ends silent and unfinished requests, and asks that host no more", async () => {
    const { url } = await serve({ "/silent": hang, "/unfinished": (response) => response.write("["), "/fine": "1" });
    const http = client({ timeoutMs: 200 });
    const timesOut = (name: string) =>
      expect(http.get(document(`${url}/${name}`))).rejects.toMatchObject({ kind: "timeout" });
    await Promise.all([timesOut("silent"), timesOut("unfinished")]);
    await timesOut("fine");
  });

  it("goes through the proxy that the environment names", async () => {
    const [origin, proxy] = [await serve({ "/a": "1" }), await serve()];
    const tunnels: unknown[] = [];
    proxy.server.on("connect", (request, socket) => {
      tunnels.push([request.url, request.headers["proxy-authorization"]]);
      socket.on("error", () => undefined).write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(connect(Number(new URL(origin.url).port), "127.0.0.1").on("error", () => undefined)).pipe(socket);
    });
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("http_proxy", proxy.url.replace("//", "//me:pw@"));
    vi.stubEnv("no_proxy", "other.invalid");
    expect(await client().get(document("http://registry.invalid/a"))).toBe(1);
    expect(tunnels).toEqual([["registry.invalid:80", `Basic ${btoa("me:pw")}`]]);
  });
});

describe("redirects", () => {
  it("keep the token on its origin", async () => {
    const other = await serve({ "/c": "zip" });
    const home = await serve({ "/a": redirect("/b"), "/b": redirect(`${other.url}/c`) });
    const body = await client().download(
      { url: new URL(`${home.url}/a`), token: "t", mayFollow: () => true },
      9,
      bytesOf,
    );
    expect(body.toString()).toBe("zip");
    expect(home.requests.map(({ authorization }) => authorization)).toEqual(["Bearer t", "Bearer t"]);
    expect(other.requests).toEqual([{ path: "/c" }]);
  });

  it("do not leave the allowed hosts", async () => {
    const other = await serve({ "/b": "1" });
    const home = await serve({ "/a": redirect(`${other.url}/b`) });
    await expect(client().get(document(`${home.url}/a`))).rejects.toMatchObject({ kind: "redirect" });
    expect(other.requests).toEqual([]);
  });
});

describe("the disk cache", () => {
  it("answers a second run, unless the reply is visibly out of date", async () => {
    const { url, routes } = await serve({ "/a": "1" });
    const cacheDirectory = scratchDirectory();
    await client({ cacheDirectory }).get(document(`${url}/a`));
    routes["/a"] = "2";
    expect(await client({ cacheDirectory }).get(document(`${url}/a`))).toBe(1);
    expect(await client({ cacheDirectory }).get(document(`${url}/a`, { isCurrent: (n: number) => n === 2 }))).toBe(2);
  });

  it("revalidates an old reply", async () => {
    const { url, requests } = await serve({
      "/a": (response, { headers }) =>
        response.writeHead(headers["if-none-match"] === "x" ? 304 : 200, { etag: "x" }).end(`${requests.length}`),
    });
    const cacheDirectory = scratchDirectory();
    await client({ cacheDirectory }).get(document(`${url}/a`));
    expect(await client({ cacheDirectory }).get(document(`${url}/a`, { maxAgeMs: 0 }))).toBe(1);
    expect(requests).toHaveLength(2);
  });

  it("holds neither malformed replies nor those that took a token", async () => {
    const { url } = await serve({ "/private": "1", "/broken": "{" });
    const cacheDirectory = path.join(scratchDirectory(), "cache");
    await client({ cacheDirectory }).get(document(`${url}/private`, { token: "t" }));
    await expect(client({ cacheDirectory }).get(document(`${url}/broken`))).rejects.toThrow();
    expect(existsSync(cacheDirectory)).toBe(false);
  });

  it("may be damaged or unwritable", async () => {
    const { url } = await serve({ "/a": "1" });
    const cacheDirectory = scratchDirectory();
    await client({ cacheDirectory }).get(document(`${url}/a`));
    const file = path.join(cacheDirectory, "http", readdirSync(`${cacheDirectory}/http`)[0] ?? "");
    writeFileSync(file, "{");
    expect(await client({ cacheDirectory }).get(document(`${url}/a`))).toBe(1);
    expect(await client({ cacheDirectory: file }).get(document(`${url}/a`))).toBe(1);
  });
});

it("names the variable that holds a bad setting", () => {
  expect(requestTimeoutMs({})).toBe(15_000);
  expect(() => requestTimeoutMs({ TFLOCKGUARD_DEADLINE_SECONDS: "15s" })).toThrow(/TFLOCKGUARD_DEADLINE_SECONDS/);
  expect(() => baseUrl({ MIRROR: "mirror.invalid" }, "MIRROR", "")).toThrow(/MIRROR must be an http/);
  expect(baseUrl({ MIRROR: "https://mirror.invalid/tf" }, "MIRROR", "").href).toBe("https://mirror.invalid/tf/");
});
