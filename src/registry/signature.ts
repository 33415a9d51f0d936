// Checks a detached OpenPGP signature of version 4. The registry vouches for the keys, so their self-signatures are
// not read, and like Terraform this accepts a key that has expired.
// https://www.rfc-editor.org/rfc/rfc4880#section-5.2.4
import { createHash, createPublicKey, type JsonWebKey, type KeyObject, verify } from "node:crypto";
import { derBits, derIdentifier, derInteger, derSequence } from "../common/der.js";
import { packetsIn, PgpReader, withoutArmor } from "./pgp-packets.js";

const TAG = { signature: 2, key: 6, subkey: 14 };
const TYPE = { binary: 0x00, text: 0x01, keyRevocation: 0x20, subkeyRevocation: 0x28 };
const HASHES: Record<number, string> = { 2: "sha1", 8: "sha256", 9: "sha384", 10: "sha512", 11: "sha224" };
/** By object identifier, with the bytes in a coordinate. */
const CURVES: Record<string, [string, number]> = {
  "2a8648ce3d030107": ["P-256", 32],
  "2b81040022": ["P-384", 48],
  "2b81040023": ["P-521", 66],
};
const ED25519 = "2b06010401da470f01";
const DSA = "2a8648ce380401";

/** `values` is at the numbers that end the signature packet. */
type Check = (hash: string, signed: Buffer, values: PgpReader) => boolean;

/** By algorithm, each turns a key's material into the check of its signatures. */
const ALGORITHMS: Record<number, (key: PgpReader) => Check | undefined> = {
  1: rsa,
  3: rsa,
  17: dsa,
  19: ecdsa,
  22: legacyEd25519,
  27: (key) => ed25519(key.bytes(32), (values) => values.bytes(64)),
};

/** False also for what is malformed, and for an algorithm that is not known here. */
export function isSignedBy(document: Buffer, signature: Buffer, armoredKeys: string[]): boolean {
  const keys = armoredKeys.flatMap((armored) => unlessMalformed(() => keysIn(armored)) ?? []);
  const signatures = unlessMalformed(() => packetsIn(signature))?.filter(({ tag }) => tag === TAG.signature) ?? [];
  return signatures.some(({ body }) => keys.some((key) => unlessMalformed(() => holds(document, body, key))));
}

function unlessMalformed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The bodies of the keys and subkeys that are not revoked. A revocation follows the key that it is about. */
function keysIn(armored: string): Buffer[] {
  const families: { keys: Buffer[]; isRevoked: boolean }[] = [];
  for (const { tag, body } of packetsIn(withoutArmor(armored))) {
    if (tag === TAG.key) families.push({ keys: [], isRevoked: false });
    const family = families.at(-1);
    const type = tag === TAG.signature && body[0] === 4 ? body[1] : undefined;
    if (tag === TAG.key || tag === TAG.subkey) family?.keys.push(body);
    else if (family && type === TYPE.keyRevocation) family.isRevoked = true;
    else if (type === TYPE.subkeyRevocation) family?.keys.fill(Buffer.alloc(0), -1);
  }
  return families.flatMap(({ keys, isRevoked }) => (isRevoked ? [] : keys));
}

function holds(document: Buffer, signature: Buffer, keyBody: Buffer): boolean {
  const [packet, key] = [new PgpReader(signature), new PgpReader(keyBody)];
  if (packet.number() !== 4 || key.number() !== 4) return false;
  const [type, algorithm, hash] = [packet.number(), packet.number(), HASHES[packet.number()]];
  const [, keyAlgorithm] = [key.bytes(4), key.number()];
  if (!hash || (type !== TYPE.binary && type !== TYPE.text)) return false;
  if (ALGORITHMS[algorithm] !== ALGORITHMS[keyAlgorithm]) return false;

  packet.bytes(packet.number(2));
  const trailer = Buffer.of(4, 0xff, 0, 0, 0, 0);
  trailer.writeUInt32BE(packet.offset, 2);
  const data =
    type === TYPE.text ? Buffer.from(document.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1") : document;
  const signed = Buffer.concat([data, signature.subarray(0, packet.offset), trailer]);
  // The unhashed subpackets, and two bytes of the digest.
  packet.bytes(packet.number(2) + 2);
  return ALGORITHMS[algorithm]?.(key)?.(hash, signed, packet) ?? false;
}

function rsa(key: PgpReader): Check {
  const [n, e] = [key.integer(), key.integer()];
  const publicKey = fromJwk({ kty: "RSA", n: n.toString("base64url"), e: e.toString("base64url") });
  return (hash, signed, values) => verify(hash, signed, publicKey, padded(values.integer(), n.length));
}

function dsa(key: PgpReader): Check {
  const [p, q, g, y] = [key.integer(), key.integer(), key.integer(), key.integer()];
  const parameters = derSequence(derIdentifier(DSA), derSequence(...[p, q, g].map(derInteger)));
  const encoded = derSequence(parameters, derBits(derInteger(y)));
  return pairCheck(createPublicKey({ key: encoded, format: "der", type: "spki" }), q.length);
}

function ecdsa(key: PgpReader): Check | undefined {
  const [crv, size] = CURVES[curveOf(key)] ?? [];
  if (!size) return undefined;
  const point = key.integer();
  const [x, y] = [1, 1 + size].map((start) => point.toString("base64url", start, start + size));
  return pairCheck(fromJwk({ kty: "EC", crv, x, y }), size);
}

function legacyEd25519(key: PgpReader): Check | undefined {
  return curveOf(key) === ED25519 ? ed25519(key.integer().subarray(1), (values) => pair(values, 32)) : undefined;
}

/** OpenPGP signs the digest, where Ed25519 elsewhere signs the message. */
function ed25519(point: Buffer, read: (values: PgpReader) => Buffer): Check {
  const key = fromJwk({ kty: "OKP", crv: "Ed25519", x: point.toString("base64url") });
  return (hash, signed, values) => verify(null, createHash(hash).update(signed).digest(), key, read(values));
}

function pairCheck(key: KeyObject, size: number): Check {
  return (hash, signed, values) => verify(hash, signed, { key, dsaEncoding: "ieee-p1363" }, pair(values, size));
}

function pair(values: PgpReader, size: number): Buffer {
  return Buffer.concat([padded(values.integer(), size), padded(values.integer(), size)]);
}

/** OpenPGP drops a number's leading zeros, and OpenSSL wants them. */
function padded(number: Buffer, size: number): Buffer {
  return Buffer.concat([Buffer.alloc(size - number.length), number]);
}

function curveOf(key: PgpReader): string {
  return key.bytes(key.number()).toString("hex");
}

function fromJwk(key: JsonWebKey): KeyObject {
  return createPublicKey({ key, format: "jwk" });
}
