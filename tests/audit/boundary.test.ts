import { describe, expect, test } from "vitest";
import { auditFiles } from "../support/audit.ts";

const CI = ".github/workflows/ci.yml";
const workflow = (steps, { on = "pull_request", job = "" } = {}) =>
  `on: ${on}\njobs:\n  test:\n    runs-on: ubuntu-latest\n    ${job}\n    steps:\n${steps.map((step) => `      - run: ${step}\n`).join("")}`;

const checkOf = (report, tool) => report.edges.flatMap(({ checks }) => checks).find((check) => check.tool === tool);
const edgesOf = (report, kind) =>
  report.edges
    .filter((edge) => edge.kind === kind)
    .map(({ location, class: name }) => `${location.path}:${location.line} ${name}`);
const messages = (report, rule) =>
  report.findings
    .filter((finding) => finding.rule === rule)
    .map(({ message, location }) => `${location.line}: ${message}`);

const PYPROJECT = `[tool.mypy]
exclude = ["tests/.*", ".venv"]
warn_return_any = false

[tool.ruff]
line-length = 100

[tool.ruff.format]
quote-style = "single"

[tool.ruff.lint]
ignore = ["B006"]

[tool.pyright]
strict = ["src"]
`;

describe("tool configuration", () => {
  const report = auditFiles({ [CI]: workflow(["mypy .", "ruff check ."]), "pyproject.toml": PYPROJECT });

  test("takes the class of the check that it configures", () => {
    expect(edgesOf(report, "tool_config")).toEqual(
      ["1 anchored", "5 anchored", "8 not_a_check", "11 anchored", "14 not_a_check"].map(
        (row) => `pyproject.toml:${row}`,
      ),
    );
    expect(report.summary.anchored).toBe(2);
  });

  test("is a gap where CI never runs the tool", () => {
    expect(messages(report, "tool-never-run")).toEqual([
      expect.stringMatching(/^8: `ruff format`/),
      expect.stringMatching(/^14: `pyright`/),
    ]);
  });

  test("gives each check its scope", () => {
    expect(checkOf(report, "mypy").scope.map(({ detail }) => detail)).toEqual([
      "leaves out `tests/.*`",
      "`warn-return-any` is off",
    ]);
    expect(checkOf(report, "ruff").scope).toEqual([
      { kind: "disabled", detail: "turns off `B006`", location: { path: "pyproject.toml", line: 12 } },
    ]);
  });

  test("lists the file that would override it", () => {
    expect(checkOf(report, "mypy").controls).toContainEqual({
      path: "mypy.ini",
      role: "configuration",
      exists: false,
      owners: [],
    });
  });
});

test("a conftest.py is an edge, a control and a source of skips", () => {
  const report = auditFiles({
    [CI]: workflow(["pytest --ignore=tests/slow"]),
    "tests/conftest.py": "import pytest\nitem.add_marker(pytest.mark.skip)\n",
  });
  expect(edgesOf(report, "tool_config")).toEqual(["tests/conftest.py:1 anchored"]);
  expect(
    checkOf(report, "pytest").scope.map(({ kind, location }) => `${kind} ${location.path}:${location.line}`),
  ).toEqual([`excluded ${CI}:7`, "skipped tests/conftest.py:2"]);
  expect(messages(report, "judge-open-to-new-file")).toContain(
    "7: a new `conftest.py` can make `pytest` exit 0 although tests fail",
  );
});

test("generated tests against a mock of the same spec are named as such", () => {
  const report = auditFiles({
    [CI]: workflow(["./scripts/test"]),
    "scripts/test": "#!/bin/sh -e\n./scripts/mock --daemon\npytest\n",
    "scripts/mock": "#!/bin/sh\n",
    "tests/api/test_a.py": "# File generated from our OpenAPI spec.\n",
  });
  expect(checkOf(report, "pytest").oracle).toMatchObject({
    source: "generated",
    evidence: [{ path: "tests/api/test_a.py" }, { path: "scripts/test", line: 2 }],
  });
});

test.for([
  ["* @all", ["@all"]],
  ["* @all\n/scripts/ @ci @ops", ["@ci", "@ops"]],
  ["* @all\nscripts/ci/test.sh", []],
  ["scripts/* @shallow", []],
  ["scripts/ci/* @here", ["@here"]],
  ["*.sh @shell # comment", ["@shell"]],
  ["* @all\n!scripts @negated\n[s]cripts @range", ["@all"]],
  ["/Scripts/ @wrong-case", []],
])("CODEOWNERS %j", ([owners, expected]) => {
  const report = auditFiles({
    [CI]: workflow(["scripts/ci/test.sh"]),
    "scripts/ci/test.sh": "pytest\n",
    ".github/CODEOWNERS": owners,
  });
  expect(checkOf(report, "pytest").controls.find(({ role }) => role === "script").owners).toEqual(expected);
  expect(edgesOf(report, "review_gate")).toEqual([".github/CODEOWNERS:1 unknown"]);
});

test("a task that no step reaches is an edge, and one that a step reaches is not", () => {
  const report = auditFiles({ [CI]: workflow(["make test"]), Makefile: "test:\n\tpytest\n\ntypecheck:\n\tmypy .\n" });
  expect(edgesOf(report, "script")).toEqual(["Makefile:4 not_a_check"]);
  expect(messages(report, "tool-never-run")).toEqual(["4: `make typecheck` runs `mypy`, and CI never does"]);
});

test("an environment is a gate whose rules are unknown", () => {
  expect(edgesOf(auditFiles({ [CI]: workflow(["echo"], { job: "environment: production" }) }), "deploy_gate")).toEqual([
    `${CI}:5 unknown`,
  ]);
});

describe("tests that CI never runs", () => {
  const RUST = { "Cargo.toml": "", "src/lib.rs": "fn a() {}\n#[test]\nfn b() {}\n" };

  test("are found by language", () => {
    expect(messages(auditFiles({ [CI]: workflow(["pytest"]), ...RUST }), "tests-never-run")).toEqual([
      "2: the Rust tests never run in CI",
    ]);
    expect(messages(auditFiles({ [CI]: workflow(["cargo test"]), ...RUST }), "tests-never-run")).toEqual([]);
  });

  test("are not claimed where an untraced step may run them", () => {
    expect(messages(auditFiles({ [CI]: workflow(["./run-tests"]), ...RUST }), "tests-never-run")).toEqual([]);
  });

  test("are found beside the folders that pytest is given", () => {
    const files = {
      "pytest.ini": "",
      "tests/unit/test_a.py": "def test_a(): ...",
      "tests/slow/test_b.py": "def test_b(): ...",
    };
    expect(messages(auditFiles({ [CI]: workflow(["pytest tests/unit"]), ...files }), "tests-never-run")).toEqual([
      "1: the tests in `tests/slow` never run in CI",
    ]);
  });
});

describe("ways to skip a check", () => {
  const withCondition = (condition, on) =>
    auditFiles({ [CI]: workflow(["pytest", "mypy ."], { on, job: `if: ${JSON.stringify(condition)}` }) });

  test.for([
    [
      "github.event.head_commit.message != 'chore'",
      "push",
      "skipped-by-message",
      "5: the commit message `chore` skips `pytest` and `mypy`",
    ],
    [
      "!startsWith(github.head_ref, 'bot/')",
      "pull_request",
      "skipped-by-branch",
      "5: the branch name `bot/` skips `pytest` and `mypy`",
    ],
    [
      "!contains(github.event.pull_request.labels.*.name, 'no-ci')",
      "pull_request",
      "skipped-by-label",
      "5: the label `no-ci` skips `pytest` and `mypy`",
    ],
    [
      "github.event_name == 'push' || github.event.pull_request.head.repo.fork",
      "{ pull_request: {}, push: { branches: ['**', '!gen/**'] } }",
      "skipped-by-branch",
      "1: a branch named `gen/x` skips `pytest` and `mypy`",
    ],
  ])("%s", ([condition, on, rule, message]) => expect(messages(withCondition(condition, on), rule)).toEqual([message]));

  test("a push filter is harmless where every pull request is tested", () => {
    expect(
      messages(withCondition("true", "{ pull_request: {}, push: { branches-ignore: [wip] } }"), "skipped-by-branch"),
    ).toEqual([]);
  });

  test("a path filter that leaves out a check's configuration", () => {
    const audit = (paths) =>
      auditFiles({
        [CI]: workflow(["mypy ."], { on: `{ pull_request: { paths: ${paths} } }` }),
        "mypy.ini": "[mypy]\n",
      });
    expect(messages(audit("['**.py']"), "skipped-by-path")).toEqual([
      "1: a change to `mypy.ini` alone does not run `mypy`",
    ]);
    expect(messages(audit("['**.py', '*.ini']"), "skipped-by-path")).toEqual([]);
  });
});

test("a route names an anchored check that could carry an edge, or none", () => {
  const { edges } = auditFiles({ [CI]: workflow(["pytest a", "pytest b || true", "mypy . || true"]) });
  expect(edges.map((edge) => [edge.class, edge.route && edge.route.edge])).toEqual([
    ["anchored", undefined],
    ["not_a_check", edges[0].id],
    ["not_a_check", null],
  ]);
});

test("the overview says which versions are only tested at night", () => {
  const job = (id, condition, versions) =>
    `  ${id}: { runs-on: ubuntu-latest, if: "${condition}", strategy: { matrix: { v: ${versions} } }, steps: [{ run: pytest }] }\n`;
  const { overview } = auditFiles({
    [CI]: `on: [pull_request, schedule]\njobs:\n${job("a", "true", "[old]")}${job("b", "github.event_name == 'schedule'", "[old, new]")}`,
  });
  expect(overview.doesNotMean.map(({ text }) => text)).toEqual([
    "`pytest` on new runs only on schedule, never before a merge",
  ]);
});
