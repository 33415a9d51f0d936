import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { Header } from "tar";
import { expect, test } from "vitest";
import { ContentsBuilder, treeOf } from "../../src/modules/contents.js";
import { withRun } from "../../src/net/run.js";
import { fetched, hosts, kinds } from "./support.js";

const MB = 2 ** 20;

function header(fields) {
  const block = Buffer.alloc(512);
  new Header({ type: "File", size: 0, mode: 0o644, ...fields }).encode(block);
  return block;
}

function tar(files) {
  const entries = Object.entries(files).flatMap(([path, content]) =>
    content.symlink
      ? [header({ path, type: "SymbolicLink", linkpath: content.symlink })]
      : [header({ path, size: content.length }), Buffer.from(content), Buffer.alloc(-content.length & 511)],
  );
  return Buffer.concat([...entries, Buffer.alloc(1024)]);
}

const zip = (files, level = 1) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])), { level }),
  );

/** A zip whose directory gives its one file another size than it has. */
function declaring(size, archive) {
  archive.writeUInt32LE(size, archive.lastIndexOf("PK\x01\x02") + 24);
  return archive;
}

/** Serves each archive under its name, which may go on with a subdirectory and a query. */
async function read(archives) {
  const server = await hosts();
  for (const [name, bytes] of Object.entries(archives))
    server.routes[`/${name.split(/\/\/|\?/)[0]}`] = (response) => response.end(bytes);
  return fetched(Object.keys(archives).map((name) => `${server.url}/${name}`));
}

test("zip and tar archives are read, with their subdirectories and links", async () => {
  const plain = { "main.tf": "# here" };
  const archives = {
    "a.zip": zip(plain),
    "stored.zip//inner": zip({ "inner/": "", "inner/main.tf": "# here" }, 0),
    "a.tar": tar(plain),
    "a.tgz": gzipSync(tar({ "./main.tf": "# here" })),
    "a.tar.gz//*": gzipSync(tar({ "net-1a2b3c/main.tf": "# here" })),
    "tarball//*/inner?archive=tar.gz": gzipSync(
      tar({ "top/inner/main.tf": { symlink: "../real.tf" }, "top/real.tf": "# here" }),
    ),
  };
  expect(await read(archives)).toEqual(Object.keys(archives).map(() => "(archive): here"));
});

test("no name or link in an archive leads out of it", async () => {
  const outcomes = await read({
    "up.zip": zip({ "../main.tf": "# out" }),
    "absolute.zip": zip({ "/main.tf": "# out" }),
    "backslash.zip": zip({ "..\\main.tf": "# out" }),
    "up.tgz": gzipSync(tar({ "inner/../../main.tf": "# out" })),
    "absolute.tar": tar({ "/main.tf": "# out" }),
    "link.tar": tar({ "main.tf": { symlink: import.meta.filename } }),
    "behind.tar//inner": tar({ inner: { symlink: ".." }, "inner/main.tf": "# out" }),
  });
  expect(kinds(outcomes.slice(0, 5))).toEqual(Array(5).fill("malformed"));
  expect(outcomes.slice(5)).toEqual(Array(2).fill("(archive): undefined"));
});

test("a damaged or lying archive is refused whole", async () => {
  const whole = { "main.tf": `# ${"x".repeat(5000)}` };
  const archives = {
    "page.zip": "<html>Not found</html>",
    "page.tgz": "<html>Not found</html>",
    "empty.tar": "",
    "cut.zip": zip(whole).subarray(0, 60),
    "cut.tgz": gzipSync(tar(whole)).subarray(0, 60),
    "cut.tar": tar(whole).subarray(0, 2048),
    "twice.tgz": gzipSync(gzipSync(tar(whole))),
    "deflated.zip": declaring(10, zip(whole)),
    "stored.zip": declaring(10, zip(whole, 0)),
  };
  expect(kinds(await read(archives))).toEqual(Object.keys(archives).map(() => "malformed"));
});

test("each limit on a package refuses it by name", async () => {
  const zeros = gzipSync(Buffer.alloc(MB));
  const members = (start, megabytes) => Buffer.concat([gzipSync(start), ...Array(megabytes).fill(zeros)]);
  const nine = members(header({ path: "main.tf", size: 9 * MB }), 9);
  const outcomes = await read({
    "file.zip": declaring(11 * MB, zip({ "main.tf": "# small" })),
    "configuration.tgz": Buffer.concat(Array(4).fill(nine)),
    "entries.tgz": Buffer.concat(Array(51).fill(gzipSync(Buffer.concat(Array(1000).fill(header({ path: "a" })))))),
    "unpacked.tgz": members(header({ path: "film.mp4", size: 300 * MB }), 257),
    "beside.tgz": Buffer.concat([
      members(header({ path: "film.mp4", size: 11 * MB }), 11),
      gzipSync(tar({ "main.tf": "# here" })),
    ]),
  });
  expect(outcomes).toEqual([
    "too-large: The package holds a configuration file over 10 MB, which is the limit.",
    "too-large: The package holds more than 32 MB of configuration, which is the limit.",
    "too-large: The package holds more than 50000 files, which is the limit.",
    "too-large: The package unpacks to more than 256 MB, which is the limit.",
    "(archive): here",
  ]);
});

test("one run keeps 512 MB of all packages together", async () => {
  const builder = new ContentsBuilder();
  builder.add("main.tf", "file", "#".repeat(30 * MB));
  await withRun({}, async (run) => {
    for (let index = 0; index < 17; index++) await treeOf(builder.contents, run);
    await expect(treeOf(builder.contents, run)).rejects.toThrow("This run already reads 512 MB of modules");
  });
});
