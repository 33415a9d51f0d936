// Two things that make Node start the bundle sooner.
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Plugin } from "esbuild";

/**
 * esbuild makes a chunk for each set of entry points and dynamic imports that share some code, and loading twenty chunks
 * takes Node longer than loading one. If each of them depends on `core`, all that `core` needs is one chunk.
 */
export function keepTogether(core: string): Plugin {
  return {
    name: "keep-together",
    setup(build) {
      build.onResolve({ filter: /^\./ }, ({ kind, path: file, resolveDir }) => {
        const target = path.relative(".", path.join(resolveDir, file)).replaceAll(path.sep, "/");
        return kind === "dynamic-import" && target.startsWith("src/") ? { namespace: "lazy", path: target } : undefined;
      });
      build.onLoad({ filter: /./, namespace: "lazy" }, ({ path: target }) => ({
        contents: `import "./${core}"; export * from "./${target}";`,
        resolveDir: ".",
      }));
      build.onLoad({ filter: /src[\\/](action|index)\.ts$/ }, ({ path: file }) => ({
        contents: `import ${JSON.stringify(path.resolve(core))};\n${readFileSync(file, "utf8")}`,
        loader: "ts",
      }));
    },
  };
}

/** Importing one of Node's modules runs all its getters, which load further modules. Requiring it runs none. */
export const requireBuiltins: Plugin = {
  name: "require-builtins",
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ kind, path: name }) =>
      kind === "import-statement" ? { namespace: "builtin", path: name } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path: name }) => ({
      contents: `module.exports = require(${JSON.stringify(name)});`,
    }));
  },
};
