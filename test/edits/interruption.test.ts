import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI } from "../../scripts/locks/programs.js";
import { scratchDirectory } from "../support/directory.js";
import { git, repository, writeFiles } from "../support/scratch.js";
import { under } from "../support/terraform.js";
import { LOCK, read, rootOf, run, serveRegistry } from "./support.js";

const ROOTS = ["a", "b"];

async function estate() {
  const registry = await serveRegistry({ "acme/widget": ["1.2.0", "2.0.0"] });
  const [before, after] = ["1.2.0", "2.0.0"].map((version) => ({
    "main.tf": rootOf({ "acme/widget": version }),
    [LOCK]: registry.lockOf([["acme/widget", version, version]]),
  }));
  const directory = repository({ ...under("a", before), ...under("b", before) });
  const args = ["upgrade", "widget", "2.0.0", directory, "--platform=linux_amd64"];
  const temporary = scratchDirectory();
  const start = (...nodeFlags) =>
    spawn(CLI[0], [...nodeFlags, CLI[1], ...args], { env: { ...process.env, TMPDIR: temporary }, stdio: "ignore" });
  const expectDone = () => {
    for (const root of ROOTS) {
      expect(readdirSync(`${directory}/${root}`)).toEqual([LOCK, "main.tf"]);
      for (const [name, text] of Object.entries(after)) expect(read(directory, `${root}/${name}`)).toBe(text);
    }
  };
  return { registry, directory, args, temporary, start, before, after, expectDone };
}

/** Makes the process signal itself just after its nth call of a file system function on a draft. */
const signalAfter = (name, nth, signal) =>
  `data:text/javascript,import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
  const real = fs.${name}; let calls = 0;
  fs.${name} = (file, ...rest) => {
    real(file, ...rest);
    if (file.includes(".tflockguard-") && ++calls === ${nth}) process.kill(process.pid, "${signal}");
  };
  syncBuiltinESMExports();`;

test("interrupted in a download, it has changed nothing and left nothing", async () => {
  const { registry, directory, temporary, start } = await estate();
  const child = start();
  const ended = once(child, "exit");
  registry.onRequest = (url) => url.endsWith(".zip") && child.kill("SIGINT") && ended;
  expect(await ended).toEqual([null, "SIGINT"]);
  expect(git(directory, "status", "--short")).toBe("");
  expect(readdirSync(temporary)).toEqual([]);
});

test.for([
  ["SIGINT", "writeFileSync"],
  ["SIGTERM", "renameSync"],
])("%s after the first %s waits until every file is in place", async ([signal, name]) => {
  const { start, expectDone } = await estate();
  await once(start("--import", signalAfter(name, 1, signal)), "exit");
  expectDone();
});

test.for([
  ["writeFileSync", 2],
  ["renameSync", 1],
])("killed after %s number %i, every file is whole, and the next run finishes and clears up", async ([name, nth]) => {
  const { directory, args, start, before, after, expectDone } = await estate();
  expect(await once(start("--import", signalAfter(name, nth, "SIGKILL")), "exit")).toEqual([null, "SIGKILL"]);
  for (const root of ROOTS)
    for (const file of Object.keys(before))
      expect([before[file], after[file]]).toContain(read(directory, `${root}/${file}`));
  expect(await run(...args)).toMatchObject({ status: 0 });
  expectDone();
});

test("a file that is saved during a download stops every write", async () => {
  const { registry, directory, args, before } = await estate();
  const saved = `# mine\n${before["main.tf"]}`;
  registry.onRequest = (url) => url.endsWith(".zip") && writeFiles(directory, { "b/main.tf": saved });
  await expect(run(...args)).rejects.toThrow("No file was changed");
  expect(git(directory, "status", "--short")).toBe("M b/main.tf");
  expect(read(directory, "b/main.tf")).toBe(saved);
});
