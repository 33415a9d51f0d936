// Provider builds from conda-forge, through micromamba.
import { execFile } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { cached } from "../../src/common/collections.js";
import { cleanupOnExit } from "../../src/common/cleanup.js";
import { typeOf } from "./catalogue.js";

interface Package {
  version: string;
  url: string;
  md5: string;
  build_number: number;
}

async function micromamba(args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
  const options = { env: { ...process.env, ...env }, maxBuffer: 64 * 1024 * 1024 };
  const running = promisify(execFile)("micromamba", args, options);
  return (await running.finally(cleanupOnExit(() => running.child.kill()))).stdout;
}

const searches = new Map<string, Promise<Package[]>>();

/** The newest build of each version comes first. */
function packagesOf(provider: string): Promise<Package[]> {
  return cached(searches, provider, async () => {
    const name = `terraform-provider-${typeOf(provider)}`;
    const reply = await micromamba(["search", "--json", "--override-channels", "-c", "conda-forge", name]);
    const { pkgs } = (JSON.parse(reply) as { result: { pkgs: Package[] } }).result;
    return pkgs.sort((a, b) => b.build_number - a.build_number);
  });
}

export const conda = {
  versions: async (provider: string): Promise<string[]> => (await packagesOf(provider)).map(({ version }) => version),

  async fetch(provider: string, version: string, directory: string): Promise<string> {
    const name = `terraform-provider-${typeOf(provider)}`;
    const build = (await packagesOf(provider)).find((other) => other.version === version);
    if (!build) throw new Error(`conda-forge has no ${name} ${version}`);
    const prefix = path.join(directory, "prefix");
    // Naming the package by its address skips the solver. Its package cache goes with the directory, where the
    // shared one would keep a gigabyte for each AWS build.
    const list = path.join(directory, "packages.txt");
    writeFileSync(list, `@EXPLICIT\n${build.url}#${build.md5}\n`);
    await micromamba(["create", "--quiet", "--yes", "--prefix", prefix, "--file", list], {
      CONDA_PKGS_DIRS: path.join(directory, "packages"),
    });
    const binary = readdirSync(prefix, { recursive: true, withFileTypes: true }).find(
      (file) => file.isFile() && file.name.startsWith(name) && !/\.(json|sh)$/.test(file.name),
    );
    if (!binary) throw new Error(`conda-forge's ${name} ${version} holds no binary`);
    return path.join(binary.parentPath, binary.name);
  },
};
