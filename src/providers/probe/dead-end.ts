// A loopback server that stands in for the network. As a provider's proxy it refuses every request at once, where a
// closed port would have the provider retry for minutes. It forwards nothing.
import { generateKeyPairSync, sign, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { TLSSocket } from "node:tls";
import { der, derBits, derIdentifier, derSequence } from "../../common/der.js";
import { MARKER } from "./samples.js";

export const DUMMY_UUID = "7f10c4a2-d000-4000-8000-000000000000";
/** The Azure providers cannot be configured without a token from this host, so the dead end plays it. */
const AZURE_LOGIN = "login.microsoftonline.com";

export interface DeadEnd {
  /** `127.0.0.1:PORT` */
  host: string;
  /** In PEM. It is new each time, and only the provider is told to trust it. */
  certificate: string;
  close(): void;
}

export async function startDeadEnd(): Promise<DeadEnd> {
  const identity = selfSigned(AZURE_LOGIN);
  const server = createServer((request, response) => {
    const wantsToken = request.socket instanceof TLSSocket && request.url?.endsWith("/token");
    if (wantsToken) response.setHeader("content-type", "application/json").end(dummyToken());
    else response.writeHead(403).end();
  });
  server.on("connect", ({ url }, socket: Duplex) => {
    socket.on("error", () => socket.destroy());
    if (url !== `${AZURE_LOGIN}:443`) return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    server.emit("connection", new TLSSocket(socket, { isServer: true, ...identity }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    certificate: identity.cert,
    close: () => server.close().closeAllConnections(),
  };
}

/** They only read the claims, and check no signature. */
function dummyToken(): string {
  const part = (value: object): string => Buffer.from(JSON.stringify(value)).toString("base64url");
  const claims = { oid: DUMMY_UUID, tid: DUMMY_UUID, appid: DUMMY_UUID };
  const token = `${part({ alg: "none" })}.${part(claims)}.unsigned`;
  return JSON.stringify({ access_token: token, token_type: "Bearer", expires_in: 86400 });
}

/** The least that RFC 5280 and Go ask of a server's certificate. */
function selfSigned(host: string): { cert: string; key: string } {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const text = (tag: number, content: string): Buffer => der(tag, Buffer.from(content));
  const ecdsaWithSha256 = derSequence(derIdentifier("2a8648ce3d040302"));
  const name = derSequence(der(0x31, derSequence(derIdentifier("550403"), text(0x0c, MARKER))));
  const validity = derSequence(text(0x17, "200101000000Z"), text(0x18, "99991231235959Z"));
  const alternativeName = derSequence(derIdentifier("551d11"), der(0x04, derSequence(text(0x82, host))));
  const [version3, serial] = [der(0xa0, der(0x02, Buffer.of(2))), der(0x02, Buffer.of(1))];
  const subjectKey = publicKey.export({ type: "spki", format: "der" });
  const extensions = der(0xa3, derSequence(alternativeName));
  const body = derSequence(version3, serial, ecdsaWithSha256, name, validity, name, subjectKey, extensions);
  const certificate = derSequence(body, ecdsaWithSha256, derBits(sign("sha256", body, privateKey)));
  return {
    cert: new X509Certificate(certificate).toString(),
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  };
}
