import { readFileSync, writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { repository, scratch } from "../support/scratch.js";
import { hang, redirect } from "../support/server.js";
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

const NET = "github.com/acme/net";
const PRIVATE = { registryHosts: ["git.acme.test"] };

test("a ref is a tag, a branch or a commit, as the remote says", async () => {
  const { commits, origin } = (await hosts()).publish(NET, {
    "drafts/untagged": saying("first"),
    "tags/v1.0.0": saying("one"),
    "heads/v2": saying("branch"),
    "heads/main": saying("tip"),
    "drafts/beyond": saying("under a tag alone"),
    "tags/last": {},
  });
  origin.git("tag", "--message", "release", "stable", commits["v1.0.0"]);
  origin.git("tag", "v1", commits["v1.0.0"]);
  const short = commits.beyond.slice(0, 8);
  const refs = {
    "v1.0.0": "tag v1.0.0: one",
    "tags/v1.0.0&depth=1": "tag tags/v1.0.0: one",
    stable: "tag stable: one",
    v2: "branch v2: branch",
    "origin/v2": "branch origin/v2: branch",
    "": "branch HEAD: tip",
    HEAD: "branch HEAD: tip",
    [commits["v1.0.0"]]: "commit v1.0.0: one",
    [commits["v1.0.0"].slice(0, 7)]: "commit v1.0.0: one",
    [commits.untagged]: `commit ${commits.untagged.slice(0, 7)}: first`,
    [short]: `commit ${short}: under a tag alone`,
    v9: "not-found: The repository has no `v9`, so `init` fails.",
    ["f".repeat(40)]: `not-found: The repository has no \`${"f".repeat(40)}\`, so \`init\` fails.`,
  };
  expect(await fetched(Object.keys(refs).map((ref) => `${NET}?ref=${ref}`))).toEqual(Object.values(refs));
});

test("every spelling of one repository leads to one download", async () => {
  const server = await hosts();
  server.publish(NET, { "tags/v1": saying("inner", "parts/inner/main.tf") });
  const progress = [];
  const sources = [
    `${NET}//parts/inner`,
    `${NET}/parts/inner`,
    `git::${NET}//parts/inner`,
    `git::https://user:secret@${NET}.git//parts/inner/`,
    "git@github.com:acme/net.git//parts/inner",
    "git::git@github.com:acme/net.git//parts/inner",
    "git::ssh://git@github.com/acme/net.git//parts/inner",
  ].map((source) => `${source}?ref=v1`);
  const outcomes = await fetched(sources, { onProgress: (line) => progress.push(line) });
  expect(outcomes).toEqual(sources.map(() => "tag v1: inner"));
  expect(progress).toEqual([`Fetching ${NET} v1`]);
  expect(server.requests.filter(({ authorization }) => authorization)).toEqual([]);
});

test("a commit pin goes by its tag, and else by its comment", async () => {
  const { commits } = (await hosts()).publish(NET, {
    "tags/v9.1.0": withInputs("size"),
    "drafts/between": {},
    "tags/v10.0.0": withInputs(),
  });
  const pin = (name, ref, comment) =>
    `module "${name}" {\n  source = "${NET}?ref=${commits[ref]}" # ${comment}\n  size = 1\n}\n`;
  const report = await reviewed(
    bumped(
      pin("tagged", "v9.1.0", "v1.0.0") + pin("commented", "v9.1.0", "pinned"),
      pin("tagged", "v10.0.0", "v1.0.1") + pin("commented", "between", "v9.2.0"),
    ),
  );
  expect(changesOf(report).sort()).toEqual([
    "module.commented minor v9.1.0 v9.2.0 full low",
    "module.tagged major v9.1.0 v10.0.0 full high",
  ]);
  expect(problemsOf(report)).toEqual(["module-breaks module.tagged size"]);
});

test("links and relative sources work inside a package, and lead nowhere beyond it", async () => {
  const resource = (name) => `resource "terraform_data" "${name}" {}\n`;
  (await hosts()).publish(NET, {
    "tags/v1.0.0": {
      "shared.tf": resource("old"),
      "linked/main.tf": { symlink: "../shared.tf" },
      "relative/main.tf": call("next", "../linked") + call("docs", "../docs"),
      "docs/README.md": "No configuration here.",
      "climbing/main.tf": call("out", "../../elsewhere"),
      "leaking/main.tf": { symlink: "../../../main.tf" },
    },
    "tags/v1.0.1": { "shared.tf": resource("new") },
  });
  const names = ["climbing", "docs", "leaking", "linked", "relative"];
  const at = (tag) => names.map((name) => call(name, `${NET}//${name}?ref=${tag}`)).join("");
  const report = await reviewed(bumped(at("v1.0.0"), at("v1.0.1")));
  expect(problemsOf(report).sort()).toEqual([
    "module-destroys module.linked.terraform_data.old",
    "module-destroys module.relative.module.next.terraform_data.old",
  ]);
  expect(gapsOf(report).sort()).toEqual([
    expect.stringMatching(/^remote-module: .*leaking\/main.tf` is a symlink to no file of its package/),
    expect.stringMatching(/^remote-module: .*climbing\/main.tf:2.* leads to no directory of its package/),
  ]);
  expect(report.changes.filter(({ coverage }) => coverage !== "full").map(({ address }) => address)).toEqual([
    "module.climbing",
    "module.leaking",
  ]);
});

test("the cache spares every download, notices a tag that moved, and serves an offline run", async () => {
  const server = await hosts();
  const { commits, origin } = server.publish(NET, { "tags/v1": saying("one"), "tags/v2": saying("two") });
  const [v1, v2] = [`${NET}?ref=v1`, `${NET}?ref=v2`];
  const progress = [];
  const options = { onProgress: (line) => progress.push(line) };
  for (let run = 0; run < 2; run++) expect(await fetched([v1], options)).toEqual(["tag v1: one"]);
  expect(progress).toHaveLength(1);

  server.asked();
  expect(await fetched([v1, `${NET}?ref=${commits.v1}`, v2, `${NET}?ref=v3`], { offline: true })).toEqual([
    "tag v1: one",
    "commit v1: one",
    "offline: This run is offline.",
    "offline: This run is offline.",
  ]);
  expect(server.asked()).toEqual([]);

  origin.git("tag", "--force", "v1", commits.v2);
  expect(await fetched([v1])).toEqual(["tag v1: two"]);
});

test("another git host is asked only once it is allowed, and only with the credentials that git has for it", async () => {
  const server = await hosts();
  const { backend } = server.publish("git.acme.test/team/net", { "tags/v1": saying("private") });
  server.publish(NET, { "tags/v1": saying("public") });
  server.routes["/git.acme.test/team/net/info/refs"] = (response, request) =>
    request.headers.authorization ? backend(response, request) : response.writeHead(401).end();
  const source = "git::https://git.acme.test/team/net?ref=v1";
  expect(kinds(await fetched([source]))).toEqual(["host-not-allowed"]);
  expect(server.asked()).toEqual([]);
  expect(kinds(await fetched([source], PRIVATE))).toEqual(["unauthorized"]);

  const config = `[http "${server.url}/git.acme.test/"]\nextraHeader = Authorization: Bearer for-acme\n`;
  vi.stubEnv("GIT_CONFIG_GLOBAL", `${scratch({ config })}/config`);
  vi.stubEnv("TF_TOKEN_git_acme_test", "for-the-registry");
  server.asked();
  const outcomes = await fetched([source, `${NET}?ref=v1`], { ...PRIVATE, githubToken: "for-the-api" });
  expect(outcomes).toEqual(["tag v1: private", "tag v1: public"]);
  const seen = server.requests.map(({ path, authorization }) => `${path.split("/")[1]} ${authorization}`);
  expect([...new Set(seen)].sort()).toEqual(["git.acme.test Bearer for-acme", "github.com undefined"]);
});

test("an SSH source falls back on SSH, with the user's own command, whatever went wrong over HTTPS", async () => {
  const server = await hosts();
  const { origin } = server.publish("unlisted", { "tags/v1": saying("by key") });
  server.routes["/git.acme.test/team/net.git/info/refs"] = "<html>\nThis host speaks no git over HTTPS.\n</html>\n";
  const home = scratch({ ssh: `echo "$@" >> "$0.log"\nexec git upload-pack "${origin.directory}"\n` });
  writeFileSync(`${home}/config`, `[core]\nsshCommand = sh ${home}/ssh\n[ssh]\nvariant = ssh\n`);
  vi.stubEnv("GIT_CONFIG_GLOBAL", `${home}/config`);
  vi.stubEnv("GIT_SSH_COMMAND", undefined);
  expect(await fetched(["git::ssh://deploy@git.acme.test:2222/team/net.git?ref=v1"], PRIVATE)).toEqual([
    "tag v1: by key",
  ]);
  expect(readFileSync(`${home}/ssh.log`, "utf8")).toContain(
    "-p 2222 deploy@git.acme.test git-upload-pack '/team/net.git'",
  );
});

test("GitHub's redirect of a renamed repository is followed, and no other host's", async () => {
  const server = await hosts();
  for (const address of [NET, "git.acme.test/team/net"]) server.publish(address, { "tags/v1": saying("found") });
  const to = (address) => redirect(`${server.url}/${address}/info/refs?service=git-upload-pack`);
  Object.assign(server.routes, {
    "/github.com/acme/former/info/refs": to(NET),
    "/git.acme.test/team/net/info/refs": to("git.acme.test/team/net.git"),
    "/git.acme.test/team/away.git/info/refs": to("elsewhere.test/x"),
  });
  const sources = ["github.com/acme/former", "git.acme.test/team/net", "git.acme.test/team/away.git"];
  expect(
    await fetched(
      sources.map((source) => `git::https://${source}?ref=v1`),
      PRIVATE,
    ),
  ).toEqual(["tag v1: found", "tag v1: found", "redirect: `git.acme.test/team/away` redirects elsewhere."]);
  expect(server.asked().filter((path) => path.includes("elsewhere"))).toEqual([]);
});

test("a source that could steer git, or names another tool, is refused before any request", async () => {
  const server = await hosts();
  const { origin } = server.publish(NET, { "tags/v1": saying("one") });
  const sources = [
    `git::file://${origin.directory}`,
    `git::${origin.directory}`,
    `file://${origin.directory}`,
    "git::ext::true",
    `git::${server.url}/${NET}`,
    "git::ssh://-oProxyCommand=true/acme/net",
    "git@github.com:-acme/net.git",
    "git::https://github.com/acme/../../net",
    `${NET}?ref=--upload-pack=true`,
    `${NET}?ref=v1:refs/heads/x`,
    `${NET}?ref=v1..v2`,
    "git@github.com:acme/net.git?sshkey=AAAA",
    `hg::${server.url}/net`,
    `s3::${server.url}/net.zip`,
    `gcs::${server.url}/net.zip`,
    "tfr:///../../net?version=1.0.0",
  ];
  expect(kinds(await fetched(sources))).toEqual(sources.map(() => "unsupported"));
  expect(server.asked()).toEqual([]);
});

test("a passing fault is tried again, and a lasting one is named for what it is", async () => {
  const server = await hosts();
  const { backend } = server.publish(NET, { "tags/v1": saying("one") });
  let tries = 0;
  server.routes[`/${NET}/info/refs`] = (response, request) =>
    tries++ ? backend(response, request) : response.writeHead(502).end();
  server.routes["/github.com/acme/authentication/info/refs"] = 418;
  expect(
    await fetched([NET, "github.com/acme/authentication", "github.com/acme/absent"].map((name) => `${name}?ref=v1`)),
  ).toEqual([
    "tag v1: one",
    "network: `github.com/acme/authentication` answered 418.",
    "unauthorized: `github.com/acme/absent` does not exist, or git may not read it.",
  ]);
});

test("a silent host is a gap, lowers coverage, and fails nothing", async () => {
  await hosts({}, { [`/${NET}/info/refs`]: hang });
  vi.stubEnv("TFLOCKGUARD_DEADLINE_SECONDS", "0.3");
  const at = (major, patch) => call("a", `${NET}?ref=${major}`) + call("b", `${NET}?ref=${patch}`);
  const report = await reviewed(bumped(at("v1.0.0", "v1.0.0"), at("v2.0.0", "v1.0.1")));
  expect(changesOf(report)).toEqual([
    "module.a major v1.0.0 v2.0.0 none high",
    "module.b patch v1.0.0 v1.0.1 none medium",
  ]);
  expect(gapsOf(report)).toEqual([
    expect.stringMatching(/^remote-module: .*`github.com` did not answer.* Run the check again/),
  ]);
  expect(report.verdict).toBe("pass");
});

test("a repository whose few objects unfold to billions of directories is refused", async () => {
  const { origin, commits } = (await hosts()).publish(NET, { "tags/v1": saying("one") });
  let tree = origin.git("rev-parse", `${commits.v1}^{tree}`);
  for (let depth = 0; depth < 5; depth++) {
    const entries = Array.from({ length: 100 }, (_, index) => `040000 tree ${tree}\t${"d".repeat(200)}${index}\n`);
    tree = String(origin.bytes(["mktree"], entries.join(""))).trim();
  }
  origin.git("tag", "v2", origin.git("commit-tree", "-m", "deep", tree));
  expect(await fetched([`${NET}?ref=v2`])).toEqual([
    "too-large: The package has over 32 MB of names, which is the limit.",
  ]);
});

test("a stack's unit comes from git, and its own source from there too", async () => {
  const server = await hosts();
  const unit = (tag) => ({
    "unit/terragrunt.hcl": `terraform { source = "https://${NET}.git//module?ref=${tag}" }\ninputs = { name = values.name }\n`,
  });
  const keyed = (key) => ({
    "module/main.tf": `variable "name" {}\nresource "terraform_data" "a" { for_each = toset([${key}]) }\n`,
  });
  server.publish(NET, {
    "tags/v1.0.0": { ...unit("v1.0.0"), ...keyed("var.name") },
    "tags/v1.1.0": { ...unit("v1.1.0"), ...keyed("upper(var.name)") },
  });
  const stack = (tag) => ({
    "live/terragrunt.stack.hcl": `unit "app" {\n  source = "git::https://${NET}.git//unit?ref=${tag}"\n  path = "app"\n  values = { name = "shop" }\n}\n`,
  });
  const report = await reviewed(repository(stack("v1.0.0"), stack("v1.1.0")));
  expect(changesOf(report)).toEqual(["unit.app minor v1.0.0 v1.1.0 full medium"]);
  expect(report.findings.find(({ rule }) => rule === "module-destroys")).toMatchObject({
    file: "live/terragrunt.stack.hcl",
    line: 2,
    roots: ["live/.terragrunt-stack/app"],
    message: expect.stringContaining('terraform_data.a["shop"]'),
  });
});
