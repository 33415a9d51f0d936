// Evaluates a unit's terragrunt.hcl and the files that it includes, as far as constants go.
import { nameOf, parentOf } from "../../common/paths.js";
import { code } from "../../common/wording.js";
import { type Scope, textOf, type Value, valueOf } from "../../hcl/evaluate.js";
import { describePosition } from "../../hcl/source.js";
import { type Attribute, attributeOf, blocksOf } from "../../hcl/syntax.js";
import { isReadable } from "../file-names.js";
import type { ConfigFile } from "../config-file.js";
import type { Files } from "../files.js";
import type { Trail } from "../problem.js";
import { localsIn, memoised } from "../scope.js";
import { callTerragrunt, type Place, toRepositoryPath } from "./functions.js";

export interface Layer {
  file: ConfigFile;
  scope: Scope;
}

export interface Layers {
  /** The included files in order, then the unit's own. A later one wins. */
  layers: Layer[];
  /** No include was left unread. */
  complete: boolean;
}

export function readLayers(unit: string, own: ConfigFile, files: Files, trail: Trail): Layers {
  const includes = new Map<string, Layer>();
  const exposed = (layer: Layer | undefined): Value => layer && new Map([["locals", localsOf(layer)]]);
  const readConfig = memoised((path) => {
    const file = isReadable(nameOf(path)) ? files.open(path, trail) : undefined;
    return exposed(file && layerOf(file, parentOf(path), () => parentOf(path)));
  });

  function layerOf(file: ConfigFile, current: string, included: Place["included"]): Layer {
    const place: Place = {
      ...{ unit, current, included, readConfig },
      exists(path) {
        trail.inputs.push(path);
        return ["file", "directory"].includes(files.tree.resolve(path).kind);
      },
      readText: (path) => (isReadable(nameOf(path)) ? files.open(path, trail)?.source.text : undefined),
    };
    const locals = localsIn(file.body.blocks);
    const local = memoised((name) => valueOf(locals.get(name), scope));
    const scope: Scope = {
      call: (name, args) => callTerragrunt(name, args, place),
      lookUp(root, name) {
        if (root === "local") return local(name);
        if (root !== "include" || file !== own) return undefined;
        const bare = includes.get("");
        return bare && name === "locals" ? localsOf(bare) : exposed(includes.get(name));
      },
    };
    return { file, scope };
  }

  const directories = new Map<string, string>();
  const blocks = blocksOf(own.body, "include");
  const top = layerOf(own, unit, (name) =>
    !blocks.length ? unit : directories.get(name ?? blocks[0]?.labels[0] ?? ""),
  );
  const layers: Layer[] = [];
  // In JSON an include is an attribute, which is not followed.
  const unread = own.body.attributes.filter(({ name }) => name === "include").map(describePosition);
  for (const block of blocks) {
    const text = textOf(attributeOf(block, "path"), top.scope);
    const path = text === undefined ? undefined : toRepositoryPath(text, unit);
    const file = path !== undefined && isReadable(nameOf(path)) ? files.open(path, trail) : undefined;
    if (path === undefined || !file) {
      unread.push(describePosition(block));
      continue;
    }
    const layer = layerOf(file, unit, () => parentOf(path));
    includes.set(block.labels[0] ?? "", layer);
    directories.set(block.labels[0] ?? "", parentOf(path));
    if (textOf(attributeOf(block, "merge_strategy")) !== "no_merge") layers.push(layer);
  }
  for (const place of unread) {
    const message = `The include at ${code(place)} could not be resolved to a file in the repository, so what it adds was not checked.`;
    trail.gaps.push({ code: "unresolved-expression", message });
  }
  return { layers: [...layers, top], complete: !unread.length };
}

export interface Setting {
  at: Attribute;
  text: string | undefined;
  scope: Scope;
}

/** An attribute at the top, or in a block of one type, from the last layer that has it. */
export function setting(layers: Layer[], name: string, block?: string): Setting | undefined {
  for (const { file, scope } of layers.toReversed()) {
    const at = (block ? blocksOf(file.body, block) : [file.body]).map((body) => attributeOf(body, name)).find(Boolean);
    if (at) return { at, text: textOf(at, scope), scope };
  }
  return undefined;
}

function localsOf({ file, scope }: Layer): Value {
  return new Map(Array.from(localsIn(file.body.blocks).keys(), (name) => [name, scope.lookUp("local", name)]));
}
