import { describe, expect, test } from "vitest";
import { classes, falseGreens } from "../../support/audit.ts";
import { auditTexts, commands, events, outcomes, places, unread } from "../common/support.ts";

const PATH = ".circleci/config.yml";
const audit = (text, files = {}) => auditTexts({ [PATH]: text, ...files });
const steps = (list, settings = "", top = "") =>
  audit(`${top}\njobs: { build: { steps: [${list}], ${settings} } }`, { "app/test_a.py": "" });
const workflow = (body, top = "") =>
  audit(`${top}\njobs: { unit: { steps: [run: pytest] }, prepare: { type: no-op } }\nworkflows: { main: { ${body} } }`);

describe("steps", () => {
  test.each([
    ["run: pytest | tee log", "", "pytest gates"],
    ["run: { command: pytest; echo, shell: /bin/bash }", "", "pytest lost sequence"],
    ["run: pytest | tee log", "shell: /usr/bin/env bash -e", "pytest lost pipe"],
    ["run: pytest | tee log", "shell: /bin/bash --login -eo pipefail", "pytest gates"],
    ["run: { command: pytest; git status, shell: powershell.exe }", "", "pytest lost sequence"],
    ["run: { command: pytest, background: true }", "", "pytest lost tolerated"],
    ["run: { command: pytest, when: always }", "", "pytest gates"],
    ["run: { command: pytest, when: on_fail }", "", "pytest never_runs after-failure"],
    ["run: { command: $TOOL, environment: { TOOL: pytest } }", "environment: { TOOL: mypy }", "pytest gates"],
    ["when: { condition: false, steps: [run: pytest] }", "", "pytest never_runs skipped"],
    ["unless: { condition: { and: [true, { equal: [a, b] }] }, steps: [run: pytest] }", "", "pytest gates"],
    [
      "when: { condition: { matches: { pattern: a, value: ab } }, steps: [run: pytest] }",
      "",
      "pytest never_runs skipped",
    ],
    ["run: echo 'export TOOL=\"pytest\"' >> $BASH_ENV, run: $TOOL", "", "pytest gates"],
    ["nowhere", "", "nowhere untraced unknown-task"],
  ])("%s %s", (list, settings, expected) => {
    expect(outcomes(steps(list, settings))).toEqual([expected]);
  });

  test.each([
    ["circleci-agent step halt", "pytest never_runs skipped"],
    [`'if [ -z "$TOKEN" ]; then circleci-agent step halt; fi'`, "pytest gates"],
  ])("after %s", (command, expected) => {
    expect(outcomes(steps(`run: ${command}, run: pytest`))).toContain(expected);
  });

  test("the Windows orb's shell is PowerShell", () => {
    const report = steps("run: pytest; git status", "executor: win/default", "orbs: { win: circleci/windows@5.0 }");
    expect(outcomes(report)).toEqual(["pytest lost sequence"]);
  });

  test.each([
    ["run: { command: pytest, working_directory: app }", ""],
    ["run: { command: pytest, working_directory: ~/repo/app }", "working_directory: ~/repo"],
    ["run: cd ~/project/app && pytest", ""],
    ["run: pytest", "working_directory: ~/project/app"],
    ["checkout: { path: .. }, run: pytest", "working_directory: /src/app"],
  ])("%s %s runs in the right folder", (list, settings) => {
    expect(commands(steps(list, settings))).toContain("app: pytest");
  });
});

describe("reuse", () => {
  test("a command's steps are sites, once for all callers and arguments", () => {
    const report = audit(`
commands:
  check:
    parameters: { tool: { default: pytest }, soft: { default: false } }
    steps:
      - run:
          command: |
            cat \\<<EOF
            EOF
            << parameters.tool >> . <<# parameters.soft >>|| true<</ parameters.soft >>
jobs:
  build:
    steps: [check, check: { tool: mypy, soft: true }]
`);
    expect(places(report)).toEqual([`${PATH}:5-9 anchored`]);
    expect(outcomes(report)).toEqual(["pytest gates", "mypy lost or-fallback"]);
    expect(falseGreens(report)).toEqual([expect.stringContaining(`${PATH}:9`)]);
  });

  test("an inline orb has its own names, and takes steps from its caller", () => {
    const report = audit(`
orbs:
  own:
    executors: { lax: { shell: bash } }
    commands: { types: { steps: [run: mypy .; echo] } }
    jobs:
      all:
        parameters: { more: { type: steps } }
        executor: lax
        steps: [types, steps: << parameters.more >>]
commands: { unit: { steps: [run: pytest] } }
workflows:
  main:
    jobs:
      - own/all:
          more: [unit]
          post-steps: [run: flake8]
`);
    expect(outcomes(report)).toEqual(["mypy lost sequence", "pytest gates", "flake8 gates"]);
  });

  test("a matrix passes each row that is not excluded", () => {
    const report = audit(`
jobs:
  check: { parameters: { tool: {} }, steps: [run: << parameters.tool >> .] }
  last: { steps: [run: flake8] }
workflows:
  main:
    jobs:
      - check:
          name: run-<< matrix.tool >>
          matrix: { parameters: { tool: [pytest, mypy, pylint] }, exclude: [tool: pylint] }
      - last: { requires: [run-mypy] }
`);
    expect(outcomes(report)).toEqual(["pytest gates", "mypy gates", "flake8 gates"]);
  });

  test("an executor parameter equals the executor's definition", () => {
    const report = audit(`
executors: { a: &a { machine: true }, b: &b { macos: {} } }
jobs:
  unit:
    parameters: { where: { type: executor } }
    steps:
      - when: { condition: { equal: [*a, << parameters.where >>] }, steps: [run: pytest] }
      - when: { condition: { equal: [*b, << parameters.where >>] }, steps: [run: mypy .] }
workflows: { main: { jobs: [unit: { where: a }] } }
`);
    expect(outcomes(report)).toEqual(["pytest gates", "mypy never_runs skipped"]);
  });

  test("a published orb is named, and the steps handed to it are read", () => {
    const report = audit(`
orbs: { x: acme/tools@1.2 }
jobs:
  unit:
    steps:
      - x/wrap:
          steps:
            - run: pytest
workflows: { main: { jobs: [unit, x/scan] } }
`);
    expect(outcomes(report)).toEqual(["circleci:acme/tools/wrap untraced unknown-action", "pytest gates"]);
    expect(report.edges.find(({ kind }) => kind === "ci_job").argument).toContain("acme/tools/scan@1.2");
  });

  test("a setup workflow's continuation is read", () => {
    const report = audit("setup: true\njobs: { build: { steps: [run: echo] } }", {
      ".circleci/next.yml": `
version: 2.1
parameters: { changed: { default: false } }
jobs: { unit: { steps: [run: pytest] } }
workflows: { main: { when: << pipeline.parameters.changed >>, jobs: [unit] } }
`,
    });
    expect(events(report)).toContain("before merge");
  });
});

describe("workflows", () => {
  const ON_CHANGES = ["push", "api", "before merge"];
  test.each([
    ["jobs: [unit]", ON_CHANGES],
    ["jobs: [unit: { filters: { branches: { only: main } } }]", ["push", "api"]],
    ["jobs: [unit: { filters: { branches: { ignore: gh-pages } } }]", ON_CHANGES],
    ["jobs: [unit: { filters: { branches: { ignore: /.*/ }, tags: { only: /v.*/ } } }]", ["tag", "api"]],
    [
      `jobs: [unit: { filters: pipeline.git.branch == "main" or pipeline.git.branch starts-with "rc" }]`,
      ["push", "api"],
    ],
    ["jobs: [prepare: { filters: { branches: { only: main } } }, unit: { requires: [prepare] }]", ["push", "api"]],
    ["jobs: [hold: { type: approval }, unit: { requires: [hold] }]", ON_CHANGES],
    ["jobs: [unit], triggers: [schedule: { cron: 0 0 * * * }]", ["schedule"]],
    ["jobs: [unit], when: << pipeline.parameters.full >>", ["api"]],
    ["jobs: [unit], unless: << pipeline.parameters.full >>", ON_CHANGES],
    ["jobs: [unit], when: { equal: [main, << pipeline.git.branch >>] }", ["push", "api"]],
  ])("%s", (body, expected) => {
    expect(events(workflow(body, "parameters: { full: { type: boolean, default: false } }"))).toEqual(expected);
  });

  test("a job group's members take its filters", () => {
    const report = workflow(
      "jobs: [all: { filters: { branches: { only: main } } }]",
      "job-groups: { all: { jobs: [unit] } }",
    );
    expect(events(report)).toEqual(["push", "api"]);
  });

  test("a job that waits for a failure is no false green", () => {
    const report = workflow("jobs: [prepare, unit: { requires: [prepare: failed] }]");
    expect(outcomes(report)).toEqual(["pytest never_runs after-failure"]);
  });

  test("a job that no workflow uses never runs", () => {
    const report = workflow("jobs: [prepare]", "version: 2.1");
    expect(classes(report)).toEqual(["2 not_a_check"]);
    expect(report.findings[0]).toMatchObject({
      severity: "error",
      message: expect.stringContaining("no workflow runs"),
    });
  });

  test("a spare command is only a warning", () => {
    const report = workflow("jobs: [unit, prepare]", "commands: { types: { steps: [run: mypy .] } }");
    expect(falseGreens(report)).toEqual([expect.stringMatching(/^warning /)]);
  });
});

describe("bad input", () => {
  test.each([
    ["a: [", expect.stringContaining("not valid YAML")],
    ["test: { override: [pytest] }", `${PATH}:1 not a CircleCI 2 configuration: it has no \`jobs\` or \`workflows\``],
  ])("%s is unread", (text, expected) => {
    expect(unread(audit(text))).toEqual([expected]);
  });

  test("a workflow's other jobs are read when one is not defined", () => {
    const report = workflow("jobs: [gone, unit]", "version: 2.1");
    expect(unread(report)).toEqual([`${PATH}:3 the workflow runs \`gone\`, which is not defined`]);
    expect(outcomes(report)).toEqual(["pytest gates"]);
  });

  test("many jobs that are each of a fair size are all read", () => {
    const list = (length, item) => Array.from({ length }, (_, n) => item(n)).join(", ");
    const report = audit(`
commands: { chore: { steps: [when: { condition: false, steps: [] }] } }
jobs: { unit: { steps: [${list(100, () => "chore")}, run: pytest] } }
workflows: { main: { jobs: [${list(200, (n) => `unit: { name: u${n} }`)}] } }
`);
    expect([...unread(report), ...outcomes(report)]).toEqual(["pytest gates"]);
  });

  const doubling = Array.from({ length: 40 }, (_, n) => `c${n}: { steps: [c${n + 1}, c${n + 1}] }`).join(", ");
  test.each([
    ["c0: { steps: [c1] }, c1: { steps: [c0] }", "`c0` leads back to itself"],
    [`${doubling}, c40: { steps: [run: echo] }`, "expands past 1,000,000 nodes"],
  ])("commands that never end are refused (%#)", (definitions, reason) => {
    const report = steps("c0, run: pytest", "", `commands: { ${definitions} }`);
    expect(unread(report)).toEqual([expect.stringContaining(reason)]);
    expect(outcomes(report)).toEqual(["pytest gates"]);
  });
});
