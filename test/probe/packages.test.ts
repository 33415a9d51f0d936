import { createHash } from "node:crypto";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { withRun } from "../../src/net/run.js";
import { verifiedChecksums } from "../../src/registry/checksums.js";
import { contentHash, PLATFORM } from "../../src/registry/packages.js";
import { type Registry, sendBytes, serveProvider, sha256, signed } from "./registry.js";

const [TERRAFORM, OPENTOFU] = ["registry.terraform.io/acme/toy", "registry.opentofu.org/acme/toy"];
const text = (content: string) => Buffer.from(content);
const ZIP = zipSync({ "terraform-provider-toy": text("binary"), docs: { "é.md": text("docs") }, LICENSE: text("") });

const serveToy = () => serveProvider("acme/toy", { "1.0.0": ZIP });
const checksums = (registry: Registry, address = TERRAFORM, platform = PLATFORM) =>
  withRun({}, (run) => verifiedChecksums(address, "1.0.0", platform, run), registry.env);

test("gives every signed checksum, and the h1: hashes that agree with them", async () => {
  const registry = await serveToy();
  const h1 = `h1:${"A".repeat(43)}=`;
  registry.replies["1.0.0"]!.packages = {
    linux_arm: { hashes: [`zh:${sha256(ZIP)}`, h1, 'h1:"\n'] },
    darwin_arm64: { hashes: [`zh:${sha256("unsigned")}`, h1] },
  };
  expect(await checksums(registry, OPENTOFU)).toMatchObject({
    shasum: sha256(ZIP),
    zipHashes: registry.hashes("1.0.0").sort(),
    isUnsigned: false,
    listedHashes: new Map([["linux_arm", [h1]]]),
  });
  await expect(checksums(registry, TERRAFORM, "plan9_386")).rejects.toMatchObject({ kind: "not-found" });
});

test("only OpenTofu's registry may send no key", async () => {
  const registry = await serveToy();
  registry.replies["1.0.0"]!.signing_keys = { gpg_public_keys: null };
  expect(await checksums(registry, OPENTOFU)).toMatchObject({ isUnsigned: true });
  await expect(checksums(registry)).rejects.toThrow("no signing key");
});

test.for([
  [`${sha256("other")}  terraform-provider-toy_v1.0.0.zip\n`, "not the one that the release lists"],
  [`${sha256(ZIP)}  terraform-provider-other.zip\n`, "not the one that the release lists"],
  [`${sha256(ZIP)}  terraform-provider-toy_v1.0.0.zip\n"  x\n`, "no checksum"],
])("a signed list %# that does not vouch for the package is refused", async ([sums, message]) => {
  const registry = await serveToy();
  registry.routes["/1.0.0.sums"] = sums!;
  registry.routes["/1.0.0.sig"] = sendBytes(await signed(sums!));
  await expect(checksums(registry)).rejects.toThrow(message);
});

test("a file that is larger than the zip says is refused", async () => {
  const zip = Buffer.from(zipSync({ large: Buffer.alloc(5000) }));
  // The size in the central directory.
  zip.writeUInt32LE(10, zip.indexOf("PK\x01\x02") + 24);
  const registry = await serveProvider("acme/toy", { "1.0.0": zip });
  const found = await checksums(registry);
  await expect(withRun({}, (run) => contentHash(found, run), registry.env)).rejects.toThrow("not a readable zip");
});

test("the h1: hash covers the files in byte order, and costs one download in all", async () => {
  const registry = await serveToy();
  const hashes = () =>
    withRun(
      {},
      (run) =>
        Promise.all(
          [1, 2].map(async () => contentHash(await verifiedChecksums(TERRAFORM, "1.0.0", PLATFORM, run), run)),
        ),
      registry.env,
    );
  registry.routes["/1.0.0.zip"] = sendBytes(zipSync({}));
  await expect(hashes()).rejects.toThrow("does not match");

  registry.routes["/1.0.0.zip"] = sendBytes(ZIP);
  registry.requests.length = 0;
  const listing = `${sha256("")}  LICENSE\n${sha256("docs")}  docs/é.md\n${sha256("binary")}  terraform-provider-toy\n`;
  const expected = `h1:${createHash("sha256").update(listing).digest("base64")}`;
  expect([...(await hashes()), ...(await hashes())]).toEqual(Array(4).fill(expected));
  expect(registry.requests.filter(({ path }) => path.endsWith(".zip"))).toHaveLength(1);
});
