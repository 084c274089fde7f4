import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../src/sandbox/paths.ts";
import { requireSandbox } from "../support/sandbox.ts";
import { drillFiles, workflowOf } from "./support.ts";

/** The installation that a program on `PATH` belongs to: a virtual environment or `node_modules`. */
const environmentOf = (program) => realpathSync(dirname(dirname(findProgram(program))));

/** Each job's drill as `result: folder result, ...`. */
async function drillJobs(context, jobs, files, programs, env = []) {
  await requireSandbox(context, ...programs);
  const drills = await drillFiles(context, { ...workflowOf(jobs), ...files }, { env: env.map(environmentOf) });
  const shown = ({ result, reason, trials, log }) =>
    trials
      ? `${result}: ${trials.map((trial) => `${trial.folder} ${trial.result}`).join(", ")}`
      : `${result}: ${reason}\n${log}`;
  return { drills, seen: Object.fromEntries(drills.map((drill) => [drill.job, shown(drill)])) };
}

const PYTHON = {
  "ruff.toml": 'lint.select = ["F"]\n',
  "app/__init__.py": "ONE = 1\n",
  "lib/__init__.py": "TWO = 2\n",
  "tests/unit/test_app.py": "from app import ONE\n\n\ndef test_one():\n    assert ONE == 1\n",
  "tests/integration/test_lib.py": "def test_two():\n    pass\n",
};

test("pytest, mypy and ruff miss the folders that they are told to leave out", async (context) => {
  const jobs = {
    pytest: ["pip install -e .", "python -m pytest --ignore tests/integration"],
    mypy: ["uv run mypy app"],
    ruff: ["ruff check --exclude lib"],
  };
  const { seen, drills } = await drillJobs(context, jobs, PYTHON, ["pytest", "mypy", "ruff"], ["mypy"]);
  expect(seen).toEqual({
    pytest: "missed: tests/integration missed, tests/unit caught",
    mypy: "missed: app caught, lib missed",
    ruff: "missed: app caught, lib missed",
  });
  expect(drills[1]).toMatchObject({
    status: 0,
    reason: "with a type error in `lib`, `mypy` passed, and the step stayed green",
    patch: expect.stringContaining(
      '+++ b/lib/__init__.py\n@@ -1,1 +1,4 @@\n TWO = 2\n+\n+\n+groundwire_drill: int = "text"\n',
    ),
  });
  expect(drills[1].trials[0]).toMatchObject({ status: 1, log: expect.stringContaining("app/__init__.py:4: error") });
});

test("a result needs a clean pass, and a red that is the tool's own", async (context) => {
  const jobs = {
    whole: ["ruff check"],
    covered: ["ruff check app"],
    rules: ["ruff check --select E9 app lib"],
    aside: ["ruff check scripts"],
    lost: ["ruff check | cat"],
    red: ["ruff check --select D"],
    bystander: ["ruff check || true\n[ $(cat */__init__.py | wc -l) = 2 ]"],
    formats: ["ruff format", "git diff --exit-code"],
  };
  await requireSandbox(context, "ruff", "git");
  const drills = await drillFiles(context, { ...workflowOf(jobs), ...PYTHON, "scripts/a.py": "" }, { tool: ["ruff"] });
  expect(drills.map(({ job, result, reason }) => `${job} ${result}: ${reason}`)).toEqual([
    "whole caught: with an undefined name in `app` and `lib`, the step failed the job",
    "covered caught: with an undefined name in `app`, the step failed the job",
    "rules caught: with a syntax error in `app` and `lib`, the step failed the job",
    "aside caught: with an undefined name in `scripts`, the step failed the job",
    "lost missed: with an undefined name in `app` and `lib`, `ruff` failed, and the step stayed green",
    "red inconclusive: the step is red with nothing wrong",
    "bystander inconclusive: with an undefined name in `app` and `lib`, the defect fails the job even where a stand-in passes for the tool",
    expect.stringMatching(
      /^formats caught: with bad formatting in `app` and `lib`, the step at ci.yml:\d+ failed the job$/,
    ),
  ]);
});

test("tsc, eslint and vitest miss the packages that they are told to leave out", async (context) => {
  const member = (name) => ({
    [`packages/${name}/package.json`]: `{"name": "${name}"}`,
    [`packages/${name}/src/index.ts`]: "export const one = 1;\n",
    [`packages/${name}/src/index.test.js`]: 'import { test } from "vitest";\ntest("one", () => {});\n',
  });
  const files = {
    ...member("a"),
    ...member("b"),
    "package.json": '{"type": "module", "scripts": {"types": "tsc --noEmit"}}',
    "tsconfig.json":
      '{"compilerOptions": {"types": [], "lib": ["es5"], "skipLibCheck": true}, "exclude": ["packages/b", "node_modules"]}',
    "eslint.config.js":
      'export default [{ ignores: ["packages/b"] }, { files: ["**/*.ts"], rules: { "no-debugger": 2 } }];\n',
  };
  const jobs = {
    tsc: ["npm ci", "npm run types"],
    eslint: ["node_modules/.bin/eslint ."],
    vitest: ["npx vitest run --exclude 'packages/b/**' --exclude 'node_modules/**'"],
  };
  const { seen } = await drillJobs(context, jobs, files, ["tsc", "eslint", "vitest"], ["eslint"]);
  const result = "missed: packages/a caught, packages/b missed";
  expect(seen).toEqual({ tsc: result, eslint: result, vitest: result });
});

test("go misses a package that it is not given", async (context) => {
  const member = (name) => ({
    [`${name}/${name}.go`]: `package ${name}\n`,
  });
  const files = { "go.mod": "module example.com/m\n\ngo 1.21\n", ...member("a"), ...member("b") };
  const { seen } = await drillJobs(context, { go: ["go build ./a/..."] }, files, ["go"]);
  expect(seen).toEqual({ go: "missed: a caught, b missed" });
});

test("cargo misses a crate that it is told to leave out", async (context) => {
  const member = (name) => ({
    [`${name}/Cargo.toml`]: `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`,
    [`${name}/src/lib.rs`]: "",
  });
  const files = { "Cargo.toml": '[workspace]\nmembers = ["a", "b"]\nresolver = "2"\n', ...member("a"), ...member("b") };
  const { seen } = await drillJobs(context, { cargo: ["cargo test --lib --workspace --exclude b"] }, files, ["cargo"]);
  expect(seen).toEqual({ cargo: "missed: a caught, b missed" });
});
