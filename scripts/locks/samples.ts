// Roots that are made up from a seed, with and without an earlier lock.
import fc from "fast-check";
import { REGISTRIES } from "../../src/common/registries.js";
import type { Engine } from "../../src/common/result.js";
import { PLATFORM } from "../../src/registry/packages.js";
import { type Catalogue, type LoopbackRegistry, SERVED_PLATFORMS } from "./registry.js";

const VERSIONS = ["0.3.0", "0.3.1", "0.4.0", "1.0.0", "1.2.0", "1.2.5", "1.9.0", "1.10.0", "1.11.0-rc.1", "2.0.0"];
const NAMES = ["acme/widget", "acme/gadget", "acme-labs/zeta", "acme2/alpha", "hashicorp/null"];
/** Stands for the registry of the engine that runs the root. */
const HOST = "PUBLIC-REGISTRY";
const releases = Object.fromEntries(VERSIONS.map((version) => [version, {}]));

export const CATALOGUE: Catalogue = {
  providers: {
    ...Object.fromEntries(NAMES.map((name) => [name, releases])),
    "acme/gadget": { ...releases, "1.2.5": { platforms: [PLATFORM] }, "0.3.1": { flaw: "bad signature" } },
    "acme2/alpha": { ...releases, "1.2.5": { flaw: "no key" }, "3.0.0-beta1": {} },
  },
  modules: {
    "acme/net/widget": `terraform {\n  required_providers {\n    widget = { source = "acme/widget", version = "!= 1.10" }\n    zeta = { source = "acme-labs/zeta", version = "> 0.3, <= 2" }\n  }\n}\n`,
  },
};

const bound = fc.constantFrom("0.3", "0.3.0", "1", "1.0", "1.2", "1.2.0", "1.9", "1.10.0", "2", "2.0.0");
const term = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(fc.constantFrom(">= ", ">=", "> "), fc.constantFrom("0.3", "0.3.0", "1", "1.0.0")) },
  { weight: 6, arbitrary: fc.tuple(fc.constantFrom("< ", "<= ", "<"), fc.constantFrom("1.10.0", "2", "2.0.0", "3")) },
  { weight: 5, arbitrary: fc.tuple(fc.constantFrom("~> ", "~>"), fc.constantFrom("1", "1.0", "1.2", "1.2.0")) },
  { weight: 5, arbitrary: fc.tuple(fc.constant("!= "), bound) },
  { weight: 1, arbitrary: fc.tuple(fc.constantFrom("", "= ", "~> "), fc.oneof(bound, fc.constantFrom(...VERSIONS))) },
);
const constraint = fc
  .tuple(fc.array(term, { maxLength: 2 }), fc.constantFrom(", ", ",", " , "))
  .map(([terms, comma]) => terms.map((parts) => parts.join("")).join(comma));
const requirement = fc.record({
  name: fc.constantFrom(...NAMES),
  constraint,
  form: fc.constantFrom("plain", "plain", "plain", "capitals", "with host", "provider block"),
});
const requirements = (most: number): fc.Arbitrary<Wish[]> =>
  fc.uniqueArray(requirement, { minLength: 1, maxLength: most, selector: ({ name }) => name });
const rarely = <T>(arbitrary: fc.Arbitrary<T>, once: number): fc.Arbitrary<T | undefined> =>
  fc.oneof({ weight: once - 1, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const entry = fc.record({
  name: fc.constantFrom(...NAMES),
  version: fc.constantFrom(...VERSIONS),
  platforms: fc.subarray(SERVED_PLATFORMS, { minLength: 1 }),
  hashes: fc.constantFrom("all", "all", "all", "all", "all", "all", "h1", "zh", "none", "another version's"),
});
const sample = fc.record({
  root: requirements(3),
  isJson: rarely(fc.constant(true), 6),
  child: rarely(requirements(2), 3),
  override: rarely(requirements(1), 8),
  tested: rarely(requirements(1), 8),
  impliesNull: rarely(fc.constant(true), 5),
  callsRegistry: rarely(fc.constant(true), 6),
  lock: fc.option(fc.uniqueArray(entry, { maxLength: 4, selector: ({ name }) => name }), { freq: 3 }),
  platforms: fc.subarray(SERVED_PLATFORMS),
});

type Made<T> = T extends fc.Arbitrary<infer Value> ? Value : never;
type Wish = Made<typeof requirement>;
export type LockSample = Made<typeof sample>;

export function samplesOf(seed: number, amount: number): LockSample[] {
  return fc.sample(fc.noBias(sample), { seed, numRuns: amount });
}

export function filesOf(made: LockSample, engine: Engine, registry: LoopbackRegistry): Record<string, string> {
  const { root, isJson, child, override, tested, impliesNull, callsRegistry, lock } = made;
  const main = [
    child && 'module "child" {\n  source = "./child"\n}\n',
    callsRegistry && 'module "net" {\n  source  = "acme/net/widget"\n  version = "1.0.0"\n}\n',
    impliesNull && 'resource "null_resource" "a" {}\n',
    'resource "terraform_data" "a" {}\n',
  ];
  const files = {
    "main.tf": main.filter(Boolean).join("\n"),
    ...(isJson ? { "versions.tf.json": asJson(root) } : { "versions.tf": asHcl(root, true) }),
    "child/main.tf": child && asHcl(child),
    "versions_override.tf": override && asHcl(override),
    "tests/a.tftest.hcl": tested && 'run "a" {\n  module {\n    source = "./tests/setup"\n  }\n}\n',
    "tests/setup/main.tf": tested && asHcl(tested),
    ".terraform.lock.hcl": lock?.map((old) => lockBlock(old, engine, registry)).join("\n"),
  };
  return Object.fromEntries(
    Object.entries(files).flatMap(([name, text]) =>
      text === undefined ? [] : [[name, text.replaceAll(HOST, REGISTRIES[engine])]],
    ),
  );
}

const typeOf = (name: string): string => name.slice(name.indexOf("/") + 1);

function sourceOf({ name, form }: Wish): string {
  return form === "capitals" ? name.toUpperCase() : form === "with host" ? `${HOST}/${name}` : name;
}

function asHcl(wishes: Wish[], isRoot = false): string {
  const inBlock = ({ form, constraint }: Wish): boolean => isRoot && form === "provider block" && constraint !== "";
  const lines = wishes.map((wish) => {
    const version = wish.constraint && !inBlock(wish) ? `, version = "${wish.constraint}"` : "";
    return `    ${typeOf(wish.name)} = { source = "${sourceOf(wish)}"${version} }\n`;
  });
  const blocks = wishes
    .filter(inBlock)
    .map(({ name, constraint }) => `provider "${typeOf(name)}" {\n  version = "${constraint}"\n}\n`);
  return [`terraform {\n  required_providers {\n${lines.join("")}  }\n}\n`, ...blocks].join("\n");
}

function asJson(wishes: Wish[]): string {
  const entries = wishes.map(
    (wish) => [typeOf(wish.name), { source: sourceOf(wish), version: wish.constraint || undefined }] as const,
  );
  return JSON.stringify({ terraform: { required_providers: Object.fromEntries(entries) } });
}

function lockBlock(
  { name, version, platforms, hashes }: Made<typeof entry>,
  engine: Engine,
  registry: LoopbackRegistry,
): string {
  const all = registry.hashes(name, hashes === "another version's" ? "3.0.0" : version, platforms);
  const kept = all.filter((hash) => hashes !== "none" && (hashes.length > 2 || hash.startsWith(hashes)));
  const list = kept.length ? `  hashes = ${JSON.stringify(kept)}\n` : "";
  return `# ${hashes}\nprovider "${REGISTRIES[engine]}/${name}" {\n  version = "${version}"\n${list}}\n`;
}
