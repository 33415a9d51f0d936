// The values inside one call of a module: its variables, locals and the outputs of the modules that it calls.
import { posix } from "node:path";
import { cached, perObject } from "../common/collections.js";
import { joinPaths } from "../common/paths.js";
import { type Scope, valueOf, withNames } from "../hcl/evaluator/evaluate.js";
import { convert, parseType } from "../hcl/evaluator/types.js";
import type { Position } from "../hcl/source.js";
import { type Attribute, attributeOf, type Block } from "../hcl/syntax.js";
import { asBoolean, known, unknown, unknownIn, type Value } from "../hcl/value.js";
import { hasOpaqueInputs } from "./components.js";
import { callFileFunction } from "./file-functions.js";
import { blockAt, declared, localsOf } from "./module.js";
import { callOf, type GivenValues, type ModuleUse } from "./module-use.js";
import { type Repeat, repeatsOf } from "./repeats.js";

/** What Terraform itself reads from a `module` block. */
export const CALL_META = ["source", "version", "count", "for_each", "providers", "depends_on"];

/** Works out each name once. One that depends on itself is unknown. */
export function memo(values: Map<string, Value>, name: string, at: Position, compute: () => Value): Value {
  return cached(values, name, () => {
    values.set(name, unknown(at));
    return compute();
  });
}

export class ModuleScope implements Scope {
  private readonly values = new Map<string, Value>();
  /** By call, and then by key. */
  private readonly repeats = new Map<string, Map<string, Repeat>>();
  private readonly children = new Map<string, ModuleScope>();

  /** Where equal calls share a scope, `use` is the first of them. */
  constructor(
    readonly use: ModuleUse,
    readonly given: GivenValues,
  ) {}

  get budget(): Scope["budget"] {
    return this.use.evaluation;
  }

  lookUp(root: string, [name, ...rest]: readonly string[], at: Position): ReturnType<Scope["lookUp"]> {
    if (name === undefined) return undefined;
    const { module, evaluation } = this.use;
    if (root === "module") return this.moduleValue(name, rest, at);
    if (root === "path")
      return /^(module|root)$/.test(name) ? { value: known(name === "root" ? "." : this.path), used: 1 } : undefined;
    if (root !== "var" && root !== "local") return undefined;
    const value = memo(this.values, `${root}.${name}`, at, () => {
      const local = root === "local" ? localsOf(module).get(name) : undefined;
      return root === "var" ? this.variable(name, at) : local ? valueOf(local, this) : unknown(at);
    });
    if (unknownIn(value)?.capped) evaluation.isCapped = true;
    return { value, used: 1 };
  }

  call(name: string, args: Value[], at: Position): Value | undefined {
    return callFileFunction(name, args, at, this, (path) => this.read(path));
  }

  /** The scope inside a call that this module makes. Calls that pass the same arguments share one. */
  child(use: ModuleUse, repeat?: Repeat): ModuleScope {
    const call = callOf(use);
    const text = call ? argumentText(call) : "";
    const varies = repeat && /\b(each|count)\./.test(text);
    const place = use.loader.files.prefix + use.module.directory;
    return cached(this.children, `${place}\0${varies ? repeat.key : ""}\0${text}`, () => {
      const outer = varies ? withNames(this, repeat.names) : this;
      return new ModuleScope(use, (declaration) => {
        const argument = call && attributeOf(call, declaration.labels[0] ?? "");
        return argument ? valueOf(argument, outer) : call && hasOpaqueInputs(call) ? unknown(call) : undefined;
      });
    });
  }

  private variable(name: string, at: Position): Value {
    const declaration = blockAt(this.use.module, `variable.${name}`);
    if (!declaration) return unknown(at);
    const setting = (key: string): Value | undefined => {
      const attribute = attributeOf(declaration, key);
      return attribute && valueOf(attribute);
    };
    const given = this.given(declaration);
    const isNullable = asBoolean(setting("nullable")) !== false;
    let value = (given?.is === "null" && !isNullable ? undefined : given) ?? setting("default") ?? unknown(declaration);
    if (value.is === "unknown" && !isNullable) value = { ...value, mayBeNull: false };
    const converted = asDeclared(value, declaration);
    return converted.is === "mismatch" ? unknown(declaration) : converted;
  }

  /** `module.NAME`, taking as many further names as spare the work of other instances and outputs. */
  private moduleValue(name: string, rest: readonly string[], at: Position): ReturnType<Scope["lookUp"]> {
    const use = this.use.children.get(name);
    const call = use && callOf(use);
    if (!use || !call) return undefined;
    const repeats = cached(this.repeats, name, () => {
      // A call whose own count depends on it has no instance to find meanwhile.
      this.repeats.set(name, new Map());
      return new Map(repeatsOf(call, this).map((repeat) => [repeat.key, repeat]));
    });
    const keyed = repeats.has("") ? 0 : 1;
    const repeat = repeats.get("") ?? repeats.get(`[${rest[0]}]`) ?? repeats.get(`[${JSON.stringify(rest[0])}]`);
    if (repeat?.exists !== "yes") return undefined;
    const inner = this.child(use, repeat);
    const output = rest[keyed];
    if (output !== undefined) return { value: inner.output(output, at), used: 2 + keyed };
    const outputs = Array.from(declared(use.module, "output").keys(), (key) => [key, inner.output(key, at)] as const);
    return { value: known(new Map(outputs), at), used: 1 + keyed };
  }

  private output(name: string, at: Position): Value {
    return memo(this.values, `output.${name}`, at, () => {
      const block = blockAt(this.use.module, `output.${name}`);
      const value = block && attributeOf(block, "value");
      return value ? valueOf(value, this) : unknown(at);
    });
  }

  /** `path.module`: from the root's directory, in which Terraform runs. */
  private get path(): string {
    const { module, remote } = this.use;
    const top = topOf(this.use);
    if (remote && remote !== top.remote) return joinPaths(installDirectory(remote.address), module.directory);
    return posix.relative(`/${top.module.directory}`, `/${module.directory}`) || ".";
  }

  private read(path: string): string | undefined {
    const { remote, loader, evaluation } = this.use;
    const installed = remote && `${installDirectory(remote.address)}/`;
    const normal = joinPaths(path);
    if (installed && normal.startsWith(installed)) return loader.files.text(normal.slice(installed.length), []);
    const top = topOf(this.use);
    return /^[/~]/.test(path)
      ? undefined
      : top.loader.files.text(joinPaths(top.module.directory, path), evaluation.opened);
  }
}

/** The values that a module has whichever instance of it is meant. Sources are worked out from these. */
export const scopeOf: (use: ModuleUse) => ModuleScope = perObject((use: ModuleUse) =>
  use.caller ? scopeOf(use.caller.use).child(use) : new ModuleScope(use, use.evaluation.given),
);

/** A value as a variable of this declaration takes it. */
export function asDeclared(value: Value, declaration: Block): ReturnType<typeof convert> {
  const attribute = attributeOf(declaration, "type");
  if (!attribute) return value;
  const type = typeIn(attribute);
  return type ? convert(value, type) : unknown(attribute);
}

export function inputsOf(call: Block): Attribute[] {
  return call.attributes.filter(({ name }) => !CALL_META.includes(name));
}

export function topOf(use: ModuleUse): ModuleUse {
  let top = use;
  while (top.caller) top = top.caller.use;
  return top;
}

const typeIn = perObject(parseType);

const argumentText = perObject((call: Block): string =>
  inputsOf(call)
    .map(({ name, source, valueStart, end }) => `${name}=${source.text.slice(valueStart, end)}`)
    .join("\n"),
);

function installDirectory(address: string): string {
  return `.terraform/modules/${address.replace(/(^|\.)module\./g, "$1")}`;
}
