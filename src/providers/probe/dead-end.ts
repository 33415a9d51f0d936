// A loopback server that stands in for the network. As a provider's proxy it refuses every request at once, where a
// closed port would have the provider retry for minutes.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface DeadEnd {
  /** `127.0.0.1:PORT` */
  host: string;
  close(): void;
}

export async function startDeadEnd(): Promise<DeadEnd> {
  const server = createServer((_, response) => response.writeHead(403).end());
  server.on("connect", (_, socket) => {
    socket.on("error", () => socket.destroy()).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
