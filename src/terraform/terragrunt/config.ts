// Evaluates a unit's terragrunt.hcl and the files that it includes.
import { perObject } from "../../common/collections.js";
import { nameOf, parentOf } from "../../common/paths.js";
import { code } from "../../common/wording.js";
import { type Scope, textIn, valueOf } from "../../hcl/evaluator/evaluate.js";
import { describePosition, type Position } from "../../hcl/source.js";
import { type Attribute, attributeOf, blocksOf } from "../../hcl/syntax.js";
import { known, unknown, type Value } from "../../hcl/value.js";
import type { ConfigFile } from "../config-file.js";
import { callFileFunction } from "../file-functions.js";
import { isReadable } from "../file-names.js";
import type { Files } from "../files.js";
import { localsIn } from "../module.js";
import { emptyTrail, type Trail } from "../problem.js";
import { memo } from "../scope.js";
import { callTerragrunt, toRepositoryPath, type UnitPlace } from "./functions.js";

export interface Layer {
  file: ConfigFile;
  scope: Scope;
  locals: Map<string, Attribute>;
  /** The unit includes it with `merge_strategy = "deep"`. */
  isDeep?: boolean;
}

export interface Layers {
  /** The included files in order, then the unit's own. A later one wins. */
  layers: Layer[];
  /** The paths of all included files, merged or not. */
  included: string[];
  /** No include was left unread. */
  complete: boolean;
}

/** `values` are what a stack gives the unit. The trail's inputs grow as values are asked for. */
export function readLayers(unit: string, own: ConfigFile, files: Files, trail: Trail, values?: () => Value): Layers {
  const includes = new Map<string, Layer>();
  const read = new Map<string, Value>();
  // A reader's file that is missing or a broken link is Terragrunt's to complain of, if the value is ever needed.
  const open = (path: string): ConfigFile | undefined =>
    isReadable(nameOf(path)) ? files.open(path, { ...emptyTrail(), inputs: trail.inputs }) : undefined;

  function layerOf(file: ConfigFile, current: string, included: UnitPlace["included"]): Layer {
    const place: UnitPlace = {
      ...{ unit, current, included },
      exists(path) {
        trail.inputs.push(path);
        return ["file", "directory"].includes(files.tree.resolve(path).kind);
      },
      readConfig(path, at) {
        const other = open(path);
        return (
          other &&
          memo(read, path, at, () =>
            exposed(
              layerOf(other, parentOf(path), () => parentOf(path)),
              at,
            ),
          )
        );
      },
    };
    const locals = localsIn(file.body.blocks);
    const localValues = new Map<string, Value>();
    const scope: Scope = {
      call: (name, args, at) =>
        callTerragrunt(name, args, at, place) ??
        callFileFunction(name, args, at, scope, (path) => files.text(toRepositoryPath(path, current), trail.inputs)),
      lookUp(root, names, at) {
        const [name = ""] = names;
        const local = root === "local" ? locals.get(name) : undefined;
        if (local) return { value: memo(localValues, name, at, () => valueOf(local, scope)), used: 1 };
        if (root === "values" && values) return { value: values(), used: 0 };
        const layer = root === "include" && file === own ? (includes.get(name) ?? includes.get("")) : undefined;
        if (!layer) return undefined;
        const used = includes.has(name) ? 1 : 0;
        const inner = names[used] === "locals" ? layer.scope.lookUp("local", names.slice(used + 1), at) : undefined;
        return inner ? { value: inner.value, used: used + 2 } : { value: exposed(layer, at), used };
      },
    };
    return { file, scope, locals };
  }

  const directories = new Map<string, string>();
  const blocks = blocksOf(own.body, "include");
  const top = layerOf(own, unit, (name) =>
    !blocks.length ? unit : directories.get(name ?? blocks[0]?.labels[0] ?? ""),
  );
  const [layers, included]: [Layer[], string[]] = [[], []];
  // In JSON an include is an attribute, which is not followed.
  const unread = own.body.attributes.filter(({ name }) => name === "include").map(describePosition);
  for (const block of blocks) {
    const text = textIn(attributeOf(block, "path"), top.scope);
    const path = text === undefined ? undefined : toRepositoryPath(text, unit);
    const file = path !== undefined && isReadable(nameOf(path)) ? files.open(path, trail) : undefined;
    if (path === undefined || !file) {
      unread.push(describePosition(block));
      continue;
    }
    const strategy = textIn(attributeOf(block, "merge_strategy"));
    const layer = { ...layerOf(file, unit, () => parentOf(path)), isDeep: strategy === "deep" };
    includes.set(block.labels[0] ?? "", layer);
    directories.set(block.labels[0] ?? "", parentOf(path));
    included.push(path);
    if (strategy !== "no_merge") layers.push(layer);
  }
  for (const place of unread) {
    const message = `The include at ${code(place)} could not be resolved to a file in the repository, so what it adds was not checked. Commit that file, or write its path out.`;
    trail.gaps.push({ code: "unresolved-expression", message });
  }
  return { layers: [...layers, top], included, complete: !unread.length };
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
    if (at) return { at, text: textIn(at, scope), scope };
  }
  return undefined;
}

export const inputsIn = perObject(({ file, scope }: Layer): Value | undefined => {
  const inputs = attributeOf(file.body, "inputs");
  return inputs && valueOf(inputs, scope);
});

/** A file as `read_terragrunt_config` and an exposed include give it. */
export function exposed(layer: Layer, at: Position): Value {
  const locals = Array.from(
    layer.locals.keys(),
    (name) => [name, layer.scope.lookUp("local", [name], at)?.value ?? unknown(at)] as const,
  );
  const members = { locals: known(new Map(locals), at), inputs: inputsIn(layer) ?? known(new Map(), at) };
  // Its other settings are there too, so reading one must not count as an error that `try` would catch.
  const others = [
    ...layer.file.body.attributes.map(({ name }) => name),
    ...layer.file.body.blocks.map(({ type }) => type),
  ];
  return known(new Map([...others.map((name) => [name, unknown(at)] as const), ...Object.entries(members)]), at);
}
