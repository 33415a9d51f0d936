// A loopback server that stands in for the network. As a provider's proxy it refuses every request at once, where a
// closed port would have the provider retry for minutes.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export const DUMMY_UUID = "7f10c4a2-d000-4000-8000-000000000000";
export const TOKEN_PATH = "/dummy-token";

export interface DeadEnd {
  /** `127.0.0.1:PORT` */
  host: string;
  close(): void;
}

/** azurerm cannot be configured without a token, but it only reads the claims and checks no signature. */
function dummyToken(): string {
  const part = (value: object): string => Buffer.from(JSON.stringify(value)).toString("base64url");
  const claims = { oid: DUMMY_UUID, tid: DUMMY_UUID, appid: DUMMY_UUID };
  const token = `${part({ alg: "none" })}.${part(claims)}.unsigned`;
  return JSON.stringify({ access_token: token, token_type: "Bearer", expires_in: "86400", expires_on: "4102444800" });
}

export async function startDeadEnd(): Promise<DeadEnd> {
  const server = createServer((request, response) => {
    if (request.url?.startsWith(TOKEN_PATH)) response.setHeader("content-type", "application/json").end(dummyToken());
    else response.writeHead(403).end();
  });
  server.on("connect", (_, socket) => {
    socket.on("error", () => socket.destroy()).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
