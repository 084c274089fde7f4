import { describe, expect, test } from "vitest";
import { auditFiles, classes, falseGreens } from "../support/audit.ts";
import { requirePrograms } from "../support/programs.ts";
import { runForReal } from "../support/real-run.ts";
import { CI, workflow } from "../support/scratch.ts";
import { fates, traceStep } from "../support/trace.ts";
import { traced } from "./runners/cases.ts";
import { describeLaunches } from "./scripts/table.ts";

const auditSteps = (runs, files = {}) =>
  auditFiles({ [CI]: workflow(...runs.map((run) => JSON.stringify(run))), ...files });

const SOURCES = { "a.js": "", "b.js": "" };

traced("a command that is given many files", [
  [`find . -exec sh -c 'for f; do mypy "$f"; done' sh {} +`, SOURCES, ["mypy lost loop", "mypy gates"]],
  [`find . -exec sh -ec 'for f; do mypy "$f"; done' sh {} +`, SOURCES, ["mypy gates", "mypy gates"]],
  [`git ls-files | xargs -n 9 sh -c 'for f; do mypy "$f"; done' sh`, SOURCES, ["mypy lost loop", "mypy gates"]],
  ["find . -exec node --check {} +", SOURCES, ["node gates", "node lost no-input"]],
  ["git ls-files | xargs -n 1 node --check", SOURCES, ["node gates"]],
  ["node --check a.js b.js", SOURCES, ["node gates", "node lost no-input"]],
  ["node -c *.js", SOURCES, ["node gates", "node lost no-input"]],
  ["ruby -wc a.rb b.rb", {}, ["ruby gates", "ruby lost no-input"]],
  ["perl -Ilib -c a.pl b.pl", {}, ["perl gates", "perl lost no-input"]],
  ["perl -I lib -c a.pl", {}, ["perl gates"]],
]);

test.for([
  ["node", "--check"],
  ["ruby", "-c"],
  ["perl", "-c"],
])("%s %s really reads its first file alone", ([program, flag], context) => {
  requirePrograms(context, program);
  const outcome = (...files) => runForReal([program, flag, ...files], { "good.js": "1;", "bad.js": "((" }).outcome;
  expect([outcome("good.js", "bad.js"), outcome("bad.js", "good.js")]).toEqual(["never_runs", "fails_without_it"]);
});

traced("a wrapper", [
  ["valgrind --leak-check=full pytest", {}, ["pytest gates", "valgrind lost verdict-off"]],
  ["valgrind --error-exitcode=0 pytest", {}, ["pytest gates", "valgrind lost verdict-off"]],
  ["valgrind --error-exitcode=9 pytest", {}, ["pytest gates", "valgrind gates"]],
  ["valgrind pytest", { ".valgrindrc": "--error-exitcode=1\n" }, ["pytest gates", "valgrind gates"]],
  ["valgrind --tool=callgrind pytest", {}, ["pytest gates"]],
  ["valgrind --version", {}, []],
  ["scan-build cc a.c", { "a.c": "" }, ["cc gates", "scan-build lost verdict-off"]],
  ["scan-build --status-bugs cc a.c", { "a.c": "" }, ["cc gates", "scan-build gates"]],
  ["circleci tests glob '*.py' | circleci tests run --command='xargs pytest' --split-by timings", {}, ["pytest gates"]],
  ["circleci tests run --command 'xargs pytest | tee log'", {}, ["pytest lost pipe"]],
  ["circleci tests run --command='>files.txt xargs echo'", {}, []],
]);

traced("a run of the tests that changed", [
  ["jest --onlyChanged", {}, ["jest lost no-input"]],
  ["jest --onlyChanged --changedSince=origin/main", {}, ["jest gates"]],
  ["vitest run --changed", {}, ["vitest lost no-input"]],
  ["vitest run --changed origin/main", {}, ["vitest gates"]],
  ["vitest run --changed=origin/main", {}, ["vitest gates"]],
]);

traced("psql", [
  ["psql -U me -f tests/totals.sql", {}, ["psql lost verdict-off"]],
  ["psql db < db/check_totals.sql", {}, ["psql lost verdict-off"]],
  ["psql -v ON_ERROR_STOP=0 -f migrations/1.sql", {}, ["psql lost verdict-off"]],
  ["psql -v ON_ERROR_STOP=1 -f tests/totals.sql", {}, ["psql gates"]],
  ["psql -f tests/totals.sql", { "tests/totals.sql": "\\set ON_ERROR_STOP on\n" }, ["psql gates"]],
  ["psql -f tests/schema.sql; psql -c 'create database a'", {}, []],
]);

describeLaunches("a child of Node", {
  command: ["node", "run.cjs"],
  file: "run.cjs",
  prelude: "const child = require('child_process').spawn('pytest');",
  rows: [
    ["exitCode at once", "process.exitCode = child.exitCode ?? 0", "lost status-dropped"],
    ["exitCode on close", "child.on('close', () => process.exit(child.exitCode))", "gates"],
  ],
});

describe("a Go TestMain", () => {
  const moduleWith = (body) => ({
    "go.mod": "module example.com/a\n\ngo 1.20\n",
    "a_test.go": `package a\n\nimport (\n\t"os"\n\t"os/exec"\n\t"testing"\n)\n\nvar _ = os.Exit\n
func TestA(t *testing.T) {\n\tif exec.Command("pytest").Run() != nil {\n\t\tt.Fail()\n\t}\n}\n
func TestMain(m *testing.M) {\n\t${body}\n}\n`,
  });
  describe.for([
    ["os.Exit(m.Run())", "gates"],
    ["m.Run()", "gates"],
    ["if m.Run() != 0 {\n\t\tos.Exit(1)\n\t}\n\tos.Exit(0)", "gates"],
    ["m.Run()\n\tos.Exit(0)", "lost status-dropped"],
    ["code := m.Run()\n\tprintln(code)\n\tos.Exit(0)", "lost status-dropped"],
    ["// os.Exit(m.Run())", "never_runs task-not-run"],
  ])("%j", ([body, expected]) => {
    test("traced", () => expect(fates(traceStep("go test ./...", moduleWith(body)))).toEqual([`go ${expected}`]));
    test("run", (context) => {
      requirePrograms(context, "go");
      expect(runForReal(["go", "test", "-vet=off"], moduleWith(body)).outcome).toBe(expected.split(" ")[0]);
    });
  });

  test("costs only its own package", () => {
    const files = { ...moduleWith("os.Exit(0)"), "b/b_test.go": "package b" };
    expect(fates(traceStep("gotestsum --format dots -- ./...", files))).toEqual([
      "gotestsum never_runs task-not-run",
      "gotestsum gates",
    ]);
    expect(fates(traceStep("go test ./b", files))).toEqual(["go gates"]);
  });
});

test.for([
  ["git checkout origin/main", false],
  ["git switch --detach master", false],
  ["git checkout -B copy origin/main", false],
  ["git reset --hard origin/${{ github.base_ref }}", false],
  ["git checkout origin/main -- .", false],
  ["git checkout origin/main && git checkout -- README.md", false],
  ["git checkout origin/main -- tests", true],
  ["git checkout -b main", true],
  ["git checkout ${{ github.head_ref }}", true],
  ["git checkout origin/main && git checkout -", true],
  ["git checkout origin/main && git merge $GITHUB_SHA", true],
  ["git checkout origin/main && gh pr checkout 1", true],
  ["git clone https://example.com/other && git -C other checkout main", true],
])("after `%s`, the tests see the change: %s", ([command, seesChange]) => {
  const report = auditSteps([command, "pytest"], { "README.md": "" });
  expect([classes(report)[1], falseGreens(report)]).toEqual(
    seesChange ? ["7 anchored", []] : ["7 not_a_check", [`warning tests-base-branch ${CI}:6`]],
  );
});

test("a run on the base branch is no fault beside one on the change, or after a merge", () => {
  expect(falseGreens(auditSteps(["pytest", "git checkout main", "pytest"]))).toEqual([]);
  const nightly = workflow("git checkout main", "pytest").replace("pull_request", "schedule");
  expect(classes(auditFiles({ [CI]: nightly }))[1]).toBe("7 anchored");
});

test.for([
  [{ "package.json": '{"repository": {"url": "git+https://github.com/Acme/Basket.git"}}' }, "anchored"],
  [{ "go.mod": "module github.com/acme/basket/v2\n" }, "anchored"],
  [{ "pyproject.toml": '[project.urls]\nSource = "https://github.com/acme/basket"' }, "anchored"],
  [{ "README.md": "![](https://github.com/acme/basket/actions/workflows/ci.yml/badge.svg)" }, "anchored"],
  [{ "README.md": "Built on https://github.com/acme/basket" }, "unknown"],
  [{ "go.mod": "module github.com/acme/basket-docs\nrequire github.com/acme/basket v1" }, "unknown"],
])("with %j, a script from a checkout of acme/basket is %s", ([files, expected]) => {
  const text = workflow("sh test.sh").replace(
    "steps:",
    "steps:\n      - { uses: actions/checkout@v4, with: { repository: acme/basket } }",
  );
  expect(auditFiles({ [CI]: text, "test.sh": "pytest", ...files }).edges[1].class).toBe(expected);
});

test.for([
  ["**/*.py", "anchored"],
  ["src/*/.*.py", "anchored"],
  ["**/*.{rb,py}", "anchored"],
  ["*.py", "not_a_check"],
  ["tests/**/*.py", "not_a_check"],
])("a GitLab job that needs a file like %s is %s", ([glob, expected]) => {
  const files = { ".gitlab-ci.yml": `test:\n  script: pytest\n  rules: [exists: ["${glob}"]]\n`, "src/a/.b.py": "" };
  expect(classes(auditFiles(files))).toEqual([`2 ${expected}`]);
});

describe("a script that imports the product", () => {
  const findings = (script) =>
    falseGreens(auditSteps(["python go.py"], { "basket/__init__.py": "", "go.py": `import basket, sys\n${script}\n` }));

  test("and swallows its assertion is reported, whatever it is called", () => {
    expect(findings("try:\n  assert basket.total() == 0\nexcept AssertionError:\n  pass")).toEqual([
      "warning failure-ignored go.py:4",
    ]);
  });

  test("and exits on a model's answer is reported", () => {
    const answer = "import openai\nanswer = openai.OpenAI().responses.create(input=basket.text).output_text\n";
    expect(findings(`${answer}sys.exit("PASS" not in answer)`)).toEqual(["warning model-decides go.py:4"]);
    expect(findings(`${answer}print(answer)`)).toEqual([]);
  });
});

test.for([
  [["flake8 . --count --select=E9,F63,F7,F82", "flake8 . --count --exit-zero --max-complexity=10"], 0],
  [["flake8 src --select=E9", "flake8 tests --exit-zero"], 1],
  [["flake8 . --select=E9 || true", "flake8 . --exit-zero"], 2],
])("%j gives %i warnings", ([runs, warnings]) => {
  expect(falseGreens(auditSteps(runs, { "src/a.py": "", "tests/b.py": "" }))).toHaveLength(warnings);
});

test("a committed PHP archive is known by its name, however many tokens it holds", () => {
  const archive = `#!/usr/bin/env php\n<?php __HALT_COMPILER(); ?>\0${";".repeat(1_100_000)}`;
  expect(auditSteps(["./tools/phpunit"], { "tools/phpunit": archive }).edges[0].class).toBe("anchored");
});
