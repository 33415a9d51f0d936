import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { audit, brief, pullRequest } from "../support/scratch.js";
import { root, settings, under } from "../support/terraform.js";

const workflow = (steps) =>
  `on: push\njobs:\n  deploy:\n    steps:\n${steps.map((step) => `      - ${step}\n`).join("")}`;
const APPLY = "run: terraform apply";

test.for([
  [["run: tofu -chdir=a init --upgrade=true", APPLY], 5],
  [["run: cd a && rm -f .terraform.lock.hcl", "run: terragrunt run --all apply"], 5],
  [["run: find . -name .terraform.lock.hcl -delete", "uses: acme/terraform-apply@v1"], 5],
  [["run: >\n          terraform init\n          -upgrade", APPLY], 6],
  [["run: ${{ env.TF }} init -upgrade", APPLY], 5],
  [["env: { TF_CLI_ARGS_init: -upgrade }", APPLY], 5],
  [["run: terraform init -upgrade=false", APPLY]],
  [["run: terraform init # -upgrade", APPLY]],
  [["name: terraform init -upgrade", APPLY]],
  [["run: echo run terraform init -upgrade", APPLY]],
  [["run: rm -rf .terraform", APPLY]],
  [["run: terraform init -upgrade", "run: kubectl apply -f terraform.yml"]],
])("in the steps %j is at line %s", async ([steps, line]) => {
  const report = await audit(root({ ".github/workflows/a.yml": workflow(steps) }));
  expect(brief(report)).toEqual(line ? [`lock-bypassed new .github/workflows/a.yml:${line}`] : []);
});

const GITLAB = {
  ".gitlab-ci.yml": "before_script:\n  - terraform init -upgrade\ndeploy:\n  script: [terraform apply]\n",
};

test("reads .gitlab-ci.yml, and knows an old finding from a new one", async () => {
  expect(brief(await pullRequest(root(), GITLAB))).toEqual(["lock-bypassed new .gitlab-ci.yml:2"]);
  const edited = { ".gitlab-ci.yml": `# note\n${GITLAB[".gitlab-ci.yml"]}` };
  expect(brief(await pullRequest(root(GITLAB), edited))).toEqual(["lock-bypassed existing .gitlab-ci.yml:3"]);
});

test("is quiet where no lock is committed", async () => {
  expect(brief(await audit({ ".tflockguard.yml": "lock-files: optional", "main.tf": settings(), ...GITLAB }))).toEqual(
    [],
  );
});

const WORKFLOW = ".github/workflows/a.yml";
const UPGRADE = "run: terraform init -upgrade";
const bypassesIn = (report) =>
  brief(report)
    .filter((line) => line.startsWith("lock-bypassed"))
    .map((line) => line.slice(14));
const found = async (files) => bypassesIn(await audit(root(files)));
const action = (steps, head = "") =>
  `${head}runs:\n  using: composite\n  steps:\n${steps.map((step) => `    - ${step}\n`).join("")}`;
const jobs = (all) =>
  `jobs:\n${Object.entries(all)
    .map(([name, steps]) => `  ${name}:\n    steps:\n${steps.map((step) => `      - ${step}\n`).join("")}`)
    .join("")}`;

describe("a file", () => {
  const twice = (name) => ({ [WORKFLOW]: jobs({ [name]: [UPGRADE, APPLY], prod: [UPGRADE, APPLY] }) });

  test("is one finding, with the fingerprint that its first line always had", async () => {
    const fingerprint = createHash("sha256")
      .update("lock-bypassed\0.github/workflows\0a.yml dev upgrade")
      .digest("hex");
    expect((await audit(root(twice("dev")))).findings).toMatchObject([
      { line: 4, fingerprint: fingerprint.slice(0, 32), related: [{ line: 8 }] },
    ]);
  });

  test("keeps it when it or its job is renamed", async () => {
    const renamed = { [WORKFLOW]: null, ".github/workflows/b.yml": twice("test")[WORKFLOW] };
    expect(bypassesIn(await pullRequest(root(twice("dev")), renamed))).toEqual(["existing .github/workflows/b.yml:4"]);
  });

  test("is not hidden by an ignore of one of its lines", async () => {
    const text = twice("dev")[WORKFLOW].replace("-upgrade", "-upgrade # tflockguard:ignore lock-bypassed -- a sandbox");
    expect(await found({ [WORKFLOW]: text })).toEqual([`new ${WORKFLOW}:8`, `ignored ${WORKFLOW}:4`]);
  });
});

test.for([
  ["plans", [UPGRADE, "run: terraform plan -out=p"], 1],
  ["only validates", ["run: terraform init -upgrade -backend=false"], 0],
  ["renews the locks", [UPGRADE, "uses: peter-evans/create-pull-request@v7"], 0],
  ["works where no lock is", [`{ ${UPGRADE}, working-directory: examples/a }`, APPLY], 0],
])("another job that upgrades and %s", async ([, steps, count]) => {
  expect(await found({ [WORKFLOW]: jobs({ other: steps, deploy: [APPLY] }), "examples/a/main.tf": "" })).toHaveLength(
    count,
  );
});

describe("local actions and workflows", () => {
  const ACTION = "ci/init/action.yml";

  test("are followed to any depth, and once around a loop", async () => {
    const files = {
      [WORKFLOW]: "jobs:\n  call:\n    uses: ./.github/workflows/b.yml\n",
      ".github/workflows/b.yml": workflow(["uses: ./ci/outer/"]),
      "ci/outer/action.yaml": action(["uses: ./ci/init", APPLY]),
      [ACTION]: action(["uses: ./ci/outer", UPGRADE]),
      "ci/unused/action.yml": action([UPGRADE, APPLY]),
    };
    expect(await found(files)).toEqual([`new ${ACTION}:5`]);
  });

  test("upgrade under an input only if it is switched on", async () => {
    const calling = (step, head) =>
      found({
        [WORKFLOW]: workflow([step, APPLY]),
        [ACTION]: action([`{ ${UPGRADE}, if: inputs.upgrade == 'true' }`], head),
      });
    expect(await calling("uses: ./ci/init")).toEqual([]);
    expect(await calling("{ uses: ./ci/init, with: { upgrade: true } }")).toHaveLength(1);
    expect(await calling("uses: ./ci/init", "inputs: { upgrade: { default: 'true' } }\n")).toHaveLength(1);
  });

  test("count in a comparison when any file of the pipeline changes", async () => {
    const files = { [WORKFLOW]: workflow(["uses: ./ci/init", APPLY]), [ACTION]: action([UPGRADE]) };
    const after = async (base, head) => bypassesIn(await pullRequest(root({ ...files, ...base }), head));
    expect(await after({ [ACTION]: action([]) }, files)).toEqual([`new ${ACTION}:4`]);
    expect(await after({ [WORKFLOW]: workflow(["uses: ./ci/init"]) }, files)).toEqual([`new ${ACTION}:4`]);
    expect(await after({}, { [WORKFLOW]: `# note\n${files[WORKFLOW]}` })).toEqual([`existing ${ACTION}:4`]);
    expect(await after({}, { Makefile: "all:\n" })).toEqual([]);
  });
});

describe("make", () => {
  const DEPLOY = "apply: init\n\tterraform apply\n";
  const INIT = "init:\n\t@terraform init -upgrade\n";
  const FLAGGED = `${DEPLOY}init:\n\t$(TF) init $(FLAGS)\n`;

  test.for([
    ["make apply", DEPLOY + INIT, 4],
    ["make", DEPLOY + INIT, 4],
    ["make -j 2 apply", `${DEPLOY}init:\n\t$(MAKE) clean\nclean:\n\t-rm -f .terraform.lock.hcl\n`, 6],
    ["make apply", `${FLAGGED}TF ?= tofu\nFLAGS := -input=false \\\n  -upgrade\n`, 4],
    ["make apply FLAGS=-upgrade", FLAGGED, 4],
    ["make apply UP=1", `${FLAGGED}ifeq ($(UP),1)\nFLAGS += -upgrade\nendif\n`, 4],
    ["make apply-${{ matrix.env }}", "apply-%: init-%\n\tterraform apply\ninit-%:\n\tterraform init -upgrade\n", 4],
    ["make apply", `${FLAGGED}ifdef UP\nFLAGS += -upgrade\nendif\n`],
    ["make apply", `${FLAGGED}FLAGS = $(if $(UP),-upgrade)\n`],
    ["make apply FLAGS=", `${FLAGGED}FLAGS = -upgrade\n`],
    ["make apply", `${DEPLOY}init:\n\t# terraform init -upgrade\nrenew:\n\tterraform init -upgrade\n`],
    ["make init", DEPLOY + INIT],
    ["apk add git make", DEPLOY + INIT],
    ["make apply", "apply:\n\t$(MAKE) apply N=$(N)1\n\tterraform apply\n"],
  ])("%s with %j is at line %s", async ([command, Makefile, line]) => {
    expect(await found({ [WORKFLOW]: workflow([`run: ${command}`]), Makefile })).toEqual(
      line ? [`new Makefile:${line}`] : [],
    );
  });

  test.for(["run: make -C live apply", "run: cd live && make apply", "{ run: make apply, working-directory: live }"])(
    "is found by %s, with what it includes",
    async (step) => {
      const files = {
        "live/Makefile": `include ../shared.mk\n${DEPLOY}`,
        "shared.mk": INIT,
        [WORKFLOW]: workflow([step]),
      };
      expect(bypassesIn(await audit({ ...under("live", root()), ...files }))).toEqual(["new shared.mk:2"]);
    },
  );
});

test("GitLab's local includes are read", async () => {
  const files = { "ci/jobs/tf.yml": ".init:\n  script: [terraform init -upgrade]\n" };
  for (const include of ["/ci/jobs/tf.yml", "[{ local: ci/**.yml }]"]) {
    const pipeline = `include: ${include}\ndeploy:\n  script: [terraform apply]\n`;
    expect(await found({ ...files, ".gitlab-ci.yml": pipeline })).toEqual(["new ci/jobs/tf.yml:2"]);
  }
});

test.for([
  ["main", 'init: { extra_args: ["-input=false", "-upgrade"] }', 1],
  ["main", "run: terraform init -upgrade", 1],
  ["main", "run: { command: rm .terraform.lock.hcl }", 1],
  ["main", "env: { name: TF_CLI_ARGS_init, value: -upgrade }", 1],
  ["main", 'init: { extra_args: ["-upgrade=false"] }', 0],
  ["unused", 'init: { extra_args: ["-upgrade"] }', 0],
])("Atlantis's workflow %s with the step %s", async ([name, step, count]) => {
  const text = `projects: [{ dir: ., workflow: main }]\nworkflows:\n  ${name}:\n    plan:\n      steps:\n        - ${step}\n`;
  expect(await found({ "atlantis.yaml": text })).toEqual(count ? ["new atlantis.yaml:6"] : []);
});

describe("Terragrunt's extra_arguments", () => {
  const extra = (body, commands = '["init"]') =>
    `terraform {\n  extra_arguments "a" {\n    commands = ${commands}\n    ${body}\n  }\n}\n`;
  const unit = (name, more = "") =>
    under(name, root({ "terragrunt.hcl": `include {\n  path = find_in_parent_folders("root.hcl")\n}\n${more}` }));
  const FLAG = 'arguments = ["-upgrade"]';

  test.for([
    [extra(FLAG), 1],
    [extra(FLAG, "get_terraform_commands_that_need_input()"), 1],
    [extra('env_vars = { TF_CLI_ARGS_init = "-upgrade" }'), 1],
    [extra(FLAG, '["plan"]'), 0],
    [extra('arguments = get_env("UP", "") == "" ? [] : ["-upgrade"]'), 0],
    [extra('arguments = [\n # "-upgrade",\n ]'), 0],
  ])("%j", async ([text, count]) => {
    expect(bypassesIn(await audit({ ...unit("a"), ...unit("b"), "root.hcl": text }))).toEqual(
      count ? ["new root.hcl:4"] : [],
    );
  });

  test("give way to a unit's own, and are new only where a change adds them", async () => {
    const shared = { "root.hcl": extra(FLAG) };
    expect(bypassesIn(await audit({ ...unit("a", extra("arguments = []")), ...shared }))).toEqual([]);
    expect(bypassesIn(await pullRequest({ ...unit("a"), "root.hcl": "" }, shared))).toEqual(["new root.hcl:4"]);
    expect(bypassesIn(await pullRequest({ ...unit("a"), ...shared }, { "a/more.tf": "" }))).toEqual([
      "existing root.hcl:4",
    ]);
  });
});
