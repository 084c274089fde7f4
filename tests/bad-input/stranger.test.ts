import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { examine } from "../../src/audit/index.ts";
import { audit } from "../../src/index.ts";
import { MemoryTree } from "../../src/repo/memory-tree.ts";
import { AUDIT_FORMATS } from "../../src/report/formats.ts";
import { commitAll, git } from "../support/git.ts";
import { requirePrograms } from "../support/programs.ts";
import { writeFiles } from "../support/real-run.ts";
import { CI, runIn, scratch, workflow } from "../support/scratch.ts";

beforeEach((context) => requirePrograms(context, "git"));

const quoted = (...runs) => workflow(...runs.map((run) => JSON.stringify(run)));

/** Each is valid where it would be read, and would bring the word `canary` into the report. */
const OUTSIDE = {
  "t.sh": "pytest canary | cat",
  "t.mk": "test:\n\tpytest canary | cat",
  "t.py": "import os\nos.system('pytest canary')",
  "t.js": "require('child_process').spawnSync('pytest', ['canary'])",
  "t.yml": "canary: { script: [pytest canary] }\nsteps: [script: pytest canary]",
  "action.yml": "runs: { using: composite, steps: [{ run: pytest canary, shell: bash }] }",
  "package.json": '{"name": "a", "scripts": {"test": "pytest canary"}}',
  "w.yml": quoted("pytest canary"),
  "ruff.toml": "exclude = ['canary']",
  CODEOWNERS: "* @canary",
};

const reaching = (way) => ({
  [CI]: `${quoted(
    `bash ${way}/t.sh`,
    `. ${way}/t.sh`,
    `cd ${way} && sh t.sh`,
    `for f in ${way}/*.sh; do sh $f; done`,
    `make -f ${way}/t.mk`,
    "make test",
    `python ${way}/t.py`,
    `node -e 'require("${way}/t.js")'`,
    `npm --prefix ${way} test`,
    "npm test --workspaces",
    `ruff check --config ${way}/ruff.toml`,
  )}      - uses: ./${way}\n  b: { uses: ./${way}/w.yml }\n`,
  Makefile: `include ${way}/t.mk`,
  "package.json": JSON.stringify({ workspaces: [way, `${way}/../*`] }),
  ".gitlab-ci.yml": `include: [local: "${way}/t.yml", "${way}/*.yml"]`,
  "azure-pipelines.yml": `steps: [template: "${way}/t.yml"]`,
});

test("nothing outside the repository is read, by a path or through a link", (context) => {
  const root = scratch(context);
  const outside = join(root, "outside");
  writeFiles(outside, OUTSIDE);
  const reportsOn = (way, prepare = (_repo) => {}) => {
    const repo = join(root, `repo${readdirSync(root).length}`);
    writeFiles(repo, reaching(way));
    prepare(repo);
    commitAll(repo);
    return JSON.stringify([audit(repo), audit(repo, { rev: "HEAD" })]);
  };
  const inside = reportsOn("./in", (repo) => writeFiles(join(repo, "in"), OUTSIDE));
  expect(inside.match(/"command":"pytest canary"/g).length).toBeGreaterThanOrEqual(20);

  for (const way of ["../outside", "a/../../outside", outside]) expect(reportsOn(way)).not.toContain("canary");
  for (const target of ["../outside", outside])
    expect(reportsOn("link", (repo) => symlinkSync(target, join(repo, "link")))).not.toContain("canary");
  expect(reportsOn(".git/kept", (repo) => writeFiles(join(repo, ".git/kept"), OUTSIDE))).not.toContain("canary");
  const linkFiles = (repo) => {
    for (const name of Object.keys(OUTSIDE))
      if (name !== "package.json") symlinkSync(join(outside, name), join(repo, name));
    symlinkSync(join(outside, "w.yml"), join(repo, ".github/workflows/w.yml"));
  };
  expect(reportsOn(".", linkFiles)).not.toContain("canary");
});

test("nothing in it is run: no script, no git setting, and no program named git", async (context) => {
  const root = scratch(context);
  const repo = join(root, "repo");
  const trip = (name) => `touch ${root}/tripped-${name}`;
  const script = (name) => `#!/bin/sh\n${trip(name)}\ncat\n`;
  writeFiles(repo, {
    [CI]: quoted(`pytest $(${trip("step")})`, "make", "just", "task", "npm test", "python t.py", "rake", "./t.sh"),
    Makefile: `A := $(shell ${trip("make")})\nB != ${trip("make")}\ntest:\n\tpytest $(A) $(file >${root}/tripped-file,a)`,
    justfile: `a := \`${trip("just")}\`\ntest:\n  pytest {{a}}`,
    "Taskfile.yml": `version: 3\nvars: { A: { sh: ${trip("task")} } }\ntasks: { default: "pytest {{.A}}" }`,
    "package.json": '{"scripts": {"test": "jest"}}',
    "jest.config.js": `require("child_process").execSync("${trip("jest")}"); module.exports = {};`,
    "t.py": `import os\nos.system("${trip("python")}")`,
    Rakefile: `system "${trip("rake")}"`,
    "t.sh": script("shell"),
    ".gitattributes": "* filter=a diff=a\n*.py filter=b=c",
    git: script("path"),
  });
  commitAll(repo);
  commitAll(repo);
  const settings = [
    "core.fsmonitor",
    "core.pager",
    "diff.external",
    "diff.a.textconv",
    "filter.a.clean",
    "filter.b=c.process",
  ];
  for (const key of settings) git(repo, "config", key, `${trip(key)}; false`);
  git(repo, "config", "filter.a.required", "true");
  writeFiles(repo, { ".git/hooks/post-index-change": script("hook") });
  // A file with a new time and its old size has to be read to be compared.
  for (const name of ["Makefile", "t.py"]) utimesSync(join(repo, name), 1, 1);

  const env = { PATH: `.${delimiter}${process.env.PATH}`, XDG_CACHE_HOME: join(root, "cache") };
  for (const command of [
    "audit",
    "audit --rev HEAD",
    "fix",
    "diff HEAD~1",
    "diff --history HEAD~1..HEAD",
    `audit file://${repo}`,
  ]) {
    const { status, stderr } = await runIn(repo, command.split(" "), { env });
    const tripped = readdirSync(root).filter((name) => name.startsWith("tripped"));
    expect({ command, tripped, fatal: status === 2 ? stderr : "" }).toEqual({ command, tripped: [], fatal: "" });
  }
  git(repo, "status", "--ignored", "--", "Makefile", "git", ":!Makefile");
  expect(existsSync(join(root, "tripped-core.fsmonitor"))).toBe(true);
});

const HOSTILE =
  "\u001b[2J\u009b\u202e\r::error::a\n::error::b ##[error]c ##vso[task.x] <img src=x> [d](javascript:e) </script>";

test.for(Object.keys(AUDIT_FORMATS))("its text cannot act in the format %s", async (format) => {
  const text = JSON.stringify(HOSTILE);
  const path = `t${HOSTILE.replaceAll("/", "")}.sh`;
  const steps = [
    { name: HOSTILE, run: `sh '${path}'` },
    { run: `'${HOSTILE}'` },
    { uses: HOSTILE },
    { if: HOSTILE, run: "mypy || true" },
  ];
  const files = {
    [CI]: `name: ${text}\non: { pull_request: { paths: [${text}] } }\njobs: { ${text}: { strategy: { matrix: { a: [${text}] } }, steps: ${JSON.stringify(steps)} } }`,
    [`.github/workflows/${path}.yml`]: `jobs: { ${text}: 1 }`,
    [path]: `pytest '${HOSTILE}' | cat`,
  };
  const output = await AUDIT_FORMATS[format](examine(new MemoryTree(files)), { colour: false, width: 30, all: true });
  expect(output).toContain("pipe-loses-status");
  const ownCommands = /^::(error|warning|notice) file=/gm;
  // oxlint-disable-next-line no-control-regex
  expect(output.replaceAll(ownCommands, "")).not.toMatch(/[\u001b\u009b\u202e\r]|^\s*::|##(vso)?\[/m);
  expect(format === "html" ? output : "").not.toContain("<img");
});

test("links that form rings, trees that hold each other and a huge object cost little", async (context) => {
  const repo = scratch(context, { [CI]: quoted("go test ./..."), "go.mod": "module a" });
  for (const name of ["a", "b", "c"]) symlinkSync(".", join(repo, name));
  writeFileSync(join(repo, "huge"), Buffer.alloc(40 << 20));
  commitAll(repo);
  for (const rev of [undefined, "HEAD"]) expect(audit(repo, { rev }).edges[0].class).toBe("anchored");

  let entry = `100644 blob ${git(repo, "rev-parse", "HEAD:go.mod")}`;
  for (let level = 0; level < 20; level++) {
    const input = Array.from({ length: 10 }, (_, index) => `${entry}\t${"a".repeat(200)}${index}\n`).join("");
    entry = `040000 tree ${execFileSync("git", ["-C", repo, "mktree"], { input, encoding: "utf8" }).trim()}`;
  }
  const rev = git(repo, "commit-tree", "-m", "Endless", entry.split(" ")[2]);
  expect(() => audit(repo, { rev })).toThrow("git's answer is over 128 MiB");
});
