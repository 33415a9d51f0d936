import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export { scratchDirectory } from "./directory.js";

export type Handler = (response: ServerResponse, request: IncomingMessage) => void;
/** Text, a status, JSON, or any behaviour. */
export type Route = string | number | object | Handler;

export interface TestServer {
  url: string;
  server: Server;
  routes: Record<string, Route>;
  requests: { path: string; authorization?: string }[];
}

/** A loopback server that lives as long as the test. Unknown paths are 404. */
export async function serve(routes: Record<string, Route> = {}): Promise<TestServer> {
  const requests: TestServer["requests"] = [];
  const server = createServer((request, response) => {
    const target = request.url ?? "";
    requests.push({ path: target, authorization: request.headers.authorization });
    const route = routes[target] ?? routes[target.split("?")[0] ?? ""] ?? 404;
    if (typeof route === "function") route(response, request);
    else if (typeof route === "number") response.writeHead(route).end();
    else response.end(typeof route === "string" ? route : JSON.stringify(route));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, server, routes, requests };
}

export function redirect(location: string): Handler {
  return (response) => response.writeHead(302, { location }).end();
}

export const hang: Handler = () => undefined;
