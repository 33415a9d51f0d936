import { zipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { review } from "../../src/index.js";
import { repository } from "../support/scratch.js";
import { redirect, serve } from "../support/server.js";
import { settings, under } from "../support/terraform.js";
import {
  bumped,
  call,
  changesOf,
  fetched,
  gapsOf,
  hosts,
  kinds,
  problemsOf,
  reviewed,
  saying,
  withInputs,
} from "./support.js";

const NET = "acme/net/aws";
const inHeader = (location) => (response) => response.writeHead(204, { "x-terraform-get": location }).end();
const releases = (...versions) => Object.fromEntries(versions.map((version) => [version, saying(version)]));
const pinned = (name, source, version, ...lines) => call(name, source, `version = "${version}"`, ...lines);

test("a constraint selects its newest release, and a pre-release only by name", async () => {
  await hosts({ [NET]: releases("1.10.0", "2.0.0", "1.2.0", "v1.9.0", "3.0.0-rc1") });
  const selected = {
    "": "2.0.0: 2.0.0",
    "~> 1.2": "1.10.0: 1.10.0",
    "~> 1": "2.0.0: 2.0.0",
    ">= 1.0, < 1.10": "1.9.0: v1.9.0",
    "1.9.0": "1.9.0: v1.9.0",
    "= 1.2": "1.2.0: 1.2.0",
    "3.0.0-rc1": "3.0.0-rc1: 3.0.0-rc1",
    "> 2.0.0": "not-found: The registry has no version that fits `> 2.0.0`, so `init` fails.",
  };
  const calls = Object.keys(selected).map((constraint) => [NET, constraint]);
  expect(await fetched(calls)).toEqual(Object.values(selected));
  expect((await fetched(calls, { offline: true })).slice(0, -1)).toEqual(Object.values(selected).slice(0, -1));
});

test("a stored list of versions that has nothing to fit is asked for again", async () => {
  const server = await hosts({ [NET]: releases("1.0.0", "2.0.0") });
  const whole = server.routes[`/m/${NET}/versions`];
  server.routes[`/m/${NET}/versions`] = { modules: [{ versions: [{ version: "1.0.0" }] }] };
  expect(await fetched([[NET, "~> 1.0"]])).toEqual(["1.0.0: 1.0.0"]);
  server.routes[`/m/${NET}/versions`] = whole;
  expect(await fetched([[NET, "~> 2.0"]])).toEqual(["2.0.0: 2.0.0"]);
});

test("a registry names the package in a header or in JSON, absolutely or relative to the request", async () => {
  const server = await hosts();
  const { commits } = server.publish("github.com/acme/all", { "tags/v1": saying("git", "net/inner/main.tf") });
  const zip = (response) => response.end(zipSync({ "inner/main.tf": Buffer.from("# zip") }));
  const answers = [
    [inHeader(`git::https://github.com/acme/all//net?ref=${commits.v1}`), "git"],
    [{ location: "git::https://github.com/acme/all//net?ref=v1" }, "git"],
    [`\n{"location": "${server.url}/files/net.zip"}`, "zip"],
    [inHeader("../../../../../files/net.zip"), "zip"],
    [{ location: "./file?token=signed&archive=zip" }, "zip"],
  ];
  Object.assign(server.routes, { "/files/net.zip": zip, [`/m/${NET}/4.0.0/file?token=signed`]: zip });
  for (const [major, [answer]] of answers.entries()) server.routes[`/m/${NET}/${major}.0.0/download`] = answer;
  expect(await fetched(answers.map((_, major) => [`${NET}//inner`, `${major}.0.0`]))).toEqual(
    answers.map(([, said], major) => `${major}.0.0: ${said}`),
  );
});

test("each engine asks its own registry, and tfr:// may name another", async () => {
  const terraform = await hosts({ [NET]: { "1.0.0": saying("Terraform's") } });
  await hosts({ [NET]: { "1.0.0": saying("OpenTofu's") } });
  vi.stubEnv("TFLOCKGUARD_TERRAFORM_REGISTRY_URL", terraform.url);
  const said = async (source, engine) => (await fetched([[source, "1.0.0"]], { engine }))[0].slice(7);
  expect(await said(NET, "terraform")).toBe("Terraform's");
  expect(await said(NET, "opentofu")).toBe("OpenTofu's");
  expect(await said(`registry.terraform.io/${NET}`, "opentofu")).toBe("Terraform's");
  expect(await said(`tfr:///${NET}?version=1.0.0`, "terraform")).toBe("Terraform's");
  expect(await said(`tfr://registry.opentofu.org/${NET}?version=1.0.0`, "terraform")).toBe("OpenTofu's");
  vi.stubEnv("TG_TF_DEFAULT_REGISTRY_HOST", "registry.opentofu.org");
  expect(await said(`tfr:///${NET}?version=1.0.0`, "terraform")).toBe("OpenTofu's");
});

test("what a registry answers is trusted no more than a source", async () => {
  const stranger = await serve();
  const server = await hosts(
    {},
    { "/away.zip": redirect(`${stranger.url}/net.zip`), "/loop.zip": redirect("/loop.zip") },
  );
  const answers = [
    [inHeader("git::https://git.elsewhere.test/acme/net?ref=v1"), "host-not-allowed"],
    [inHeader(`${stranger.url}/net.zip`), "host-not-allowed"],
    [inHeader("/away.zip"), "redirect"],
    [inHeader("/loop.zip"), "redirect"],
    [redirect(`${stranger.url}/download`), "redirect"],
    [inHeader("git::file:///net"), "unsupported"],
    [inHeader("acme/other/aws"), "malformed"],
    ["<html>Sign in to the proxy.</html>", "malformed"],
    [204, "malformed"],
  ];
  for (const [major, [answer]] of answers.entries()) server.routes[`/m/${NET}/${major}.0.0/download`] = answer;
  const outcomes = await fetched(answers.map((_, major) => [NET, `${major}.0.0`]));
  expect(kinds(outcomes)).toEqual(answers.map(([, kind]) => kind));
  expect([...stranger.requests, ...server.asked().filter((path) => path.includes("elsewhere"))]).toEqual([]);
});

test("a private registry is asked once it is allowed, and its token goes to its API alone", async () => {
  const own = await hosts({ [NET]: releases("1.0.0") });
  const other = await hosts({ [NET]: releases("2.0.0") });
  own.routes[`/m/${NET}/2.0.0/download`] = redirect(`${other.url}/m/${NET}/2.0.0/download`);
  vi.stubEnv("TFLOCKGUARD_REGISTRY_URL_modules_acme_test", own.url);
  vi.stubEnv("TF_TOKEN_modules_acme_test", "secret");
  const calls = [
    [`modules.acme.test/${NET}`, "1.0.0"],
    [`modules.acme.test/${NET}`, "2.0.0"],
    [NET, "2.0.0"],
  ];
  expect(kinds(await fetched(calls.slice(0, 1)))).toEqual(["host-not-allowed"]);
  expect(own.requests).toEqual([]);

  expect(kinds(await fetched(calls, { registryHosts: ["modules.acme.test"] }))).toEqual(["1.0.0", "redirect", "2.0.0"]);
  expect(own.requests.map(({ path, authorization }) => `${path} ${authorization}`).sort()).toEqual([
    "/.well-known/terraform.json Bearer secret",
    `/archives/${NET}/1.0.0.zip undefined`,
    `/m/${NET}/1.0.0/download Bearer secret`,
    `/m/${NET}/2.0.0/download Bearer secret`,
  ]);
  expect(other.requests.filter(({ authorization }) => authorization)).toEqual([]);
});

test("only a root whose versions move is fetched for, once, and an audit fetches nothing", async () => {
  const server = await hosts({ [NET]: { "1.0.0": withInputs("a"), "1.1.0": withInputs() } });
  const root = (name, main) => under(name, { "versions.tf": settings({}, name), "main.tf": main });
  const at = (version, note) => ({
    ...root("one", pinned("net", NET, version, "a = 1")),
    ...root("two", pinned("net", NET, version)),
    ...root("edited", `# ${note}\n${pinned("far", "acme/far/aws", "1.0.0")}`),
  });
  const directory = repository(at("1.0.0", "before"), at("1.1.0", "after"));
  await review({ path: directory });
  expect(server.asked()).toEqual([]);

  const cold = await reviewed(directory);
  expect(problemsOf(cold)).toEqual(["module-breaks module.net a"]);
  expect(
    server
      .asked()
      .filter((path) => /zip|far/.test(path))
      .sort(),
  ).toEqual(["1.0.0", "1.1.0"].map((version) => `/archives/${NET}/${version}.zip`));
  expect(await reviewed(directory)).toEqual(cold);
  expect(server.asked()).toEqual([]);
});

test("whatever cannot be read, on either side or further in, is a gap that lowers coverage", async () => {
  const calling = (source) => ({
    "main.tf": source.startsWith("git") ? call("inner", source) : pinned("inner", source, "1.0.0"),
  });
  const inner = {
    whole: "acme/leaf/aws",
    outage: "acme/down/aws",
    stranger: "git::https://git.elsewhere.test/x?ref=v1",
  };
  const modules = {
    ...Object.fromEntries(
      Object.entries(inner).map(([name, source]) => [
        `acme/${name}/aws`,
        { "1.0.0": saying(""), "1.0.1": calling(source) },
      ]),
    ),
    "acme/leaf/aws": releases("1.0.0"),
    "acme/former/aws": releases("1.0.1"),
    "acme/latter/aws": releases("1.0.0"),
    "acme/garbled/aws": { "1.0.0": withInputs("a"), "1.0.1": { "main.tf": 'variable "b" {\n' } },
  };
  const server = await hosts(modules, { "/m/acme/down/aws/1.0.0/download": 503 });
  const names = ["former", "garbled", "latter", "outage", "stranger", "whole"];
  const at = (version) => names.map((name) => pinned(name, `acme/${name}/aws`, version)).join("");
  const report = await reviewed(bumped(at("1.0.0"), at("1.0.1")));
  expect(
    changesOf(report)
      .map((line) => line.replace(" patch 1.0.0 1.0.1", ""))
      .sort(),
  ).toEqual([
    "module.former partial medium",
    "module.garbled none medium",
    "module.latter none medium",
    "module.outage partial medium",
    "module.stranger partial medium",
    "module.whole full low",
  ]);
  const gaps = gapsOf(report).join("\n");
  for (const cause of [
    /former.*fits `1.0.0`/,
    /garbled.*could not be read/,
    /latter.*fits `1.0.1`/,
    /answered 503/,
    /--registry-host git.elsewhere.test/,
  ])
    expect(gaps).toMatch(cause);
  expect([report.verdict, report.coverage, problemsOf(report)]).toEqual(["pass", "partial", []]);
  expect(server.asked().filter((path) => path.includes("elsewhere"))).toEqual([]);
});

test("modules are followed twenty deep, and one that calls itself ends", async () => {
  const link = (next) => ({ "main.tf": pinned("next", NET, next) });
  const chain = Array.from({ length: 25 }, (_, index) => [`2.${index}.0`, link(`2.${index + 1}.0`)]);
  const server = await hosts({ [NET]: { "1.0.0": link("1.0.0"), ...Object.fromEntries(chain) } });
  const report = await reviewed(bumped(pinned("net", NET, "1.0.0"), pinned("net", NET, "2.0.0")));
  expect(gapsOf(report)).toEqual([expect.stringContaining("20 remote modules deep, which is the limit")]);
  expect(server.asked().filter((path) => path.endsWith(".zip"))).toHaveLength(21);
  expect(report.coverage).toBe("partial");
});

test("one run reads 2,000 modules", async () => {
  await hosts({ [NET]: releases("1.0.0") });
  const outcomes = await fetched(Array.from({ length: 2001 }, (_, index) => [`${NET}//part-${index}`, "1.0.0"]));
  expect(outcomes.slice(-2)).toEqual([
    "1.0.0: undefined",
    "too-large: This run already reads 2000 modules, which is the limit.",
  ]);
});
