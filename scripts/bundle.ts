// Builds dist/. With --check, builds in memory and fails if the committed dist/ differs.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build, type BuildOptions, type Metafile } from "esbuild";
import { gunzipSync, gzipSync } from "fflate";
import { declarations } from "./bundle/declarations.js";
import { licences } from "./bundle/licences.js";
import { keepTogether, requireBuiltins } from "./bundle/start-up.js";

const shared = {
  bundle: true,
  platform: "node",
  target: "node20",
  minify: true,
  // Its main file is UMD, whose require() calls a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  legalComments: "none",
  metafile: true,
  write: false,
} satisfies BuildOptions;

const product = await build({
  ...shared,
  entryPoints: ["src/cli.ts", "src/action.ts", "src/index.ts"].filter((file) => existsSync(file)),
  outdir: "dist",
  format: "esm",
  // Each dynamic import becomes a chunk, so a run loads only the libraries that it uses.
  splitting: true,
  chunkNames: "chunks/[name]-[hash]",
  plugins: [keepTogether("src/commands/index.ts"), requireBuiltins],
  // CommonJS dependencies call require() on Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
});

// hcl2json is CommonJS and loads ../main.wasm.gz from wherever its code lies.
const worker = await build({
  ...shared,
  entryPoints: ["src/hcl/hcl2json-worker.ts"].filter((file) => existsSync(file)),
  outfile: "dist/hcl2json/lib/worker.cjs",
  format: "cjs",
  external: ["performance"],
  // Parsing needs only readFile of it.
  alias: { "fs-extra": "node:fs/promises" },
});

// Inflating it at every start would take longer than checking a file does. Git and npm compress it all the same.
const storedWasm = gzipSync(gunzipSync(readFileSync("node_modules/@cdktf/hcl2json/main.wasm.gz")), {
  level: 0,
  mtime: 0,
});

const metafiles: Metafile[] = [product.metafile, worker.metafile];
const files = new Map<string, Uint8Array>([
  ...[...product.outputFiles, ...worker.outputFiles].map(
    (file) => [path.relative(".", file.path), file.contents] as const,
  ),
  [path.join("dist", "hcl2json", "main.wasm.gz"), storedWasm],
  [path.join("dist", "licenses.txt"), Buffer.from(licences(metafiles))],
  ...(existsSync("src/index.ts") ? declarations("src/index.ts", "dist/types") : []),
]);

const onDisk = existsSync("dist")
  ? readdirSync("dist", { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => path.join(entry.parentPath, entry.name))
  : [];
const stale = onDisk.filter((file) => !files.has(file));
const changed = [...files].filter(([file, contents]) => !existsSync(file) || !readFileSync(file).equals(contents));

if (process.argv.includes("--check")) {
  const wrong = [...stale, ...changed.map(([file]) => file)];
  if (wrong.length) {
    console.error(`dist/ does not match the source: ${wrong.join(", ")}\nRun "npm run bundle" and commit dist/.`);
    process.exitCode = 1;
  }
} else {
  for (const file of stale) rmSync(file);
  for (const [file, contents] of changed) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, contents, { mode: path.basename(file) === "cli.js" ? 0o755 : 0o644 });
  }
}
