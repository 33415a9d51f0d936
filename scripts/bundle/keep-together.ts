import path from "node:path";
import type { Plugin } from "esbuild";

/**
 * esbuild makes a chunk for each set of dynamic imports that share some code, and loading twenty chunks takes Node
 * longer than loading one. If every dynamic import depends on `core`, all that `core` needs is one chunk.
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
    },
  };
}
