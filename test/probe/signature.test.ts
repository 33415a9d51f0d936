// openpgp makes the signatures and is the oracle. It cannot sign with DSA, so GnuPG made that sample.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import * as openpgp from "openpgp";
import { expect, test } from "vitest";
import { packageFile } from "../../src/common/package.js";
import { isSignedBy } from "../../src/registry/signature.js";

const DOCUMENT = Buffer.from("checksums\n");
const newKey = (options = {}) =>
  openpgp.generateKey({ userIDs: [{ name: "Publisher" }], format: "object", ...options });

async function sign(signingKeys, document: Buffer | string = DOCUMENT, options = {}) {
  const message = await openpgp.createMessage(typeof document === "string" ? { text: document } : { binary: document });
  return Buffer.from(await openpgp.sign({ message, signingKeys, detached: true, format: "binary", ...options }));
}

const stranger = (await newKey()).publicKey.armor();

test.for([
  { type: "rsa", rsaBits: 2048 },
  { type: "ecc", curve: "ed25519Legacy" },
  { type: "ecc", curve: "nistP256" },
  { type: "ecc", curve: "nistP384" },
  { type: "ecc", curve: "nistP521" },
  { type: "curve25519" },
  { subkeys: [{ sign: true }] },
])("a key of %j vouches for what it signed, and for nothing else", async (options) => {
  const { privateKey, publicKey } = await newKey(options);
  const signature = await sign(privateKey);
  expect(isSignedBy(DOCUMENT, signature, ["no key", stranger, publicKey.armor()])).toBe(true);
  expect(isSignedBy(DOCUMENT, signature, [publicKey.armor().replaceAll("\n", "\r\n")])).toBe(true);
  expect(isSignedBy(DOCUMENT, await sign(privateKey, DOCUMENT.toString()), [publicKey.armor()])).toBe(true);
  expect(isSignedBy(Buffer.from("checksums\r\n"), signature, [publicKey.armor()])).toBe(false);
  expect(isSignedBy(DOCUMENT, signature, [stranger])).toBe(false);
});

test("DSA, in the old packet format", () => {
  const [key, signature] = ["asc", "sig"].map((end) => readFileSync(packageFile("fixtures/signatures", `dsa.${end}`)));
  expect(isSignedBy(DOCUMENT, signature!, [key!.toString()])).toBe(true);
  expect(isSignedBy(Buffer.from("other"), signature!, [key!.toString()])).toBe(false);
});

test("a signature whose number starts with a zero byte holds", async () => {
  const { privateKey, publicKey } = await newKey({ type: "ecc", curve: "nistP521" });
  // The first of this curve's 66 bytes holds one bit.
  for (let round = 0; round < 12; round++) {
    expect(isSignedBy(DOCUMENT, await sign(privateKey), [publicKey.armor()])).toBe(true);
  }
});

test("an expired key counts, and a revoked one does not", async () => {
  const date = new Date("2020-01-01");
  const { privateKey, publicKey } = await newKey({ date, keyExpirationTime: 60 });
  const signature = await sign(privateKey, DOCUMENT, { date });
  expect(isSignedBy(DOCUMENT, signature, [publicKey.armor()])).toBe(true);
  const revoked = await openpgp.revokeKey({ key: privateKey, date });
  expect(isSignedBy(DOCUMENT, signature, [revoked.publicKey])).toBe(false);
});

test("a signature over a key or a user id is none over a document", async () => {
  const { publicKey } = await newKey();
  const packets = new openpgp.PacketList();
  const [certification] = publicKey.users[0]!.selfCertifications;
  packets.push(certification);
  const certified = certification.toSign(certification.signatureType, {
    key: publicKey.keyPacket,
    userID: publicKey.users[0]!.userID,
  });
  expect(isSignedBy(Buffer.from(certified), Buffer.from(packets.write()), [publicKey.armor()])).toBe(false);
});

test("a damaged signature never throws, and holds only where its signed part and its numbers are whole", async () => {
  const { privateKey, publicKey } = await newKey();
  const signature = await sign(privateKey);
  const read = async (bytes) => (await openpgp.readSignature({ binarySignature: bytes })).packets[0];
  const whole = await read(signature);
  const place = fc.nat(signature.length - 1);
  await fc.assert(
    fc.asyncProperty(place, fc.integer({ min: 1, max: 255 }), async (at, change) => {
      expect(isSignedBy(DOCUMENT, signature.subarray(0, at), [publicKey.armor()])).toBe(false);
      const damaged = Buffer.from(signature);
      damaged[at]! ^= change;
      if (!isSignedBy(DOCUMENT, damaged, [publicKey.armor()])) return;
      const { signatureData, params } = await read(damaged);
      expect([signatureData, params]).toEqual([whole.signatureData, whole.params]);
    }),
    { seed: 1, numRuns: 150 },
  );
});
