import { expect, test } from "vitest";
import { Unknown } from "../../../src/trace/value.ts";
import { fates, traceStep } from "../../support/trace.ts";
import { describeLaunches } from "./table.ts";

const session = (name, body, options = "") => `@nox.session(${options})\ndef ${name}(session):\n    ${body}\n`;
const TESTS = "session.run('pytest', *session.posargs)";

describeLaunches("nox", {
  command: ["nox", "--no-venv"],
  file: "noxfile.py",
  prelude: "import nox",
  rows: [
    ["every session by default", session("a", "session.run('ruff')") + session("b", TESTS), "gates"],
    ["another session", session("a", "session.run('ruff')") + session("b", TESTS), "not run", ["-s", "a"]],
    [
      "the configured default",
      `nox.options.sessions = ['a']\n${session("a", "pass")}${session("b", TESTS)}`,
      "not run",
    ],
    ["a session that is no default", session("a", "pass") + session("b", TESTS, "default=False"), "not run"],
    ["a given name", session("a", TESTS, "name='unit-tests'"), "gates", ["-s", "unit-tests", "--", "-q"]],
    ["a tag", session("a", TESTS, "tags=['ci']"), "gates", ["-t", "ci"]],
    ["success_codes", session("a", "session.run('pytest', success_codes=[0, 1])"), "lost ignored"],
    ["other success_codes", session("a", "session.run('pytest', success_codes=[0, 5])"), "gates"],
    ["notify", session("a", "session.notify('b')") + session("b", TESTS), "gates", ["-s", "a"]],
    ["a skip", session("a", `session.skip('later')\n    ${TESTS}`), "never_runs skipped"],
    [
      "a handler",
      session("a", `try:\n        ${TESTS}\n    except nox.command.CommandFailed:\n        session.warn('no')`),
      "lost ignored",
    ],
    [
      "parameters",
      "@nox.session\n@nox.parametrize('tool', ['ruff', 'pytest'])\ndef a(session, tool):\n    session.run(tool)",
      "gates",
    ],
  ],
});

describeLaunches("invoke", {
  command: ["invoke"],
  file: "tasks.py",
  prelude: "from invoke import task",
  rows: [
    ["run", "@task\ndef unit_tests(c):\n    c.run('pytest -q')", "gates", ["unit-tests"]],
    ["warn", "@task\ndef a(c):\n    c.run('pytest', warn=True)", "lost ignored", ["a"]],
    ["a prerequisite", "@task\ndef a(c):\n    c.run('pytest')\n@task(a)\ndef b(c):\n    pass", "gates", ["b"]],
    [
      "a flag",
      "@task\ndef a(c, quick=False):\n    if not quick:\n        c.run('pytest')",
      "not run",
      ["a", "--quick"],
    ],
  ],
});

test.each([
  ["tests-3.12", ["pytest gates"]],
  [`tests-${Unknown.input}`, ["pytest gates"]],
  ["absent", ["python untraced unknown-task"]],
  [Unknown.input, ["python untraced dynamic-command"]],
])("nox -s %s", (name, expected) => {
  const files = { "noxfile.py": `import nox\n${session("tests", TESTS, "python=['3.12']")}` };
  expect(fates(traceStep(`nox -s "${name}"`, files))).toEqual(expected);
});
