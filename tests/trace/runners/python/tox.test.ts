import { expect, test } from "vitest";
import { chains, traceStep } from "../../../support/trace.ts";
import { traced, tracedAndRun } from "../cases.ts";

const ini = (rest, envs = "a") => ({
  "tox.ini": `[tox]\nenvlist = ${envs}\nskipsdist = true\n[testenv]\nallowlist_externals = *\n${rest}\n`,
});
const toml = (rest) => ({
  "tox.toml": `env_list = ["a"]\nno_package = true\n[env_run_base]\nallowlist_externals = ["*"]\n${rest}\n`,
});

tracedAndRun(
  ["tox"],
  [
    ["a command", "tox", ini("commands = pytest {posargs}"), "gates"],
    ["a dash", "tox", ini("commands = - pytest"), "lost ignored"],
    ["ignore_outcome", "tox", ini("ignore_outcome = true\ncommands = pytest"), "lost ignored"],
    ["ignore_errors", "tox", ini("ignore_errors = true\ncommands =\n pytest\n ruff check"), "gates"],
    ["no shell", "tox", ini("commands = pytest || true"), "gates"],
    ["--notest", "tox --notest", ini("commands = pytest"), "never_runs"],
    ["a range", "tox -e x2-b", ini("commands =\n x{2-3}-!c: pytest", "x{1-3}-{b,c}"), "gates"],
    ["no matching line", "tox -e b", ini("commands =\n a: pytest", "a,b"), "never_runs task-not-run"],
    [
      "a reference",
      "tox",
      ini("commands = {[base]commands}\n[base]\ncommands =\n ruff check\n -pytest"),
      "lost ignored",
    ],
    ["a label", "tox -m t", ini("commands = ruff check\n[testenv:b]\nlabels = t\ncommands = pytest"), "gates"],
    ["a variable not passed", "T=mypy tox", ini("commands = sh -c '$\\{T:-pytest\\}'"), "gates"],
    ["TOML", "tox", toml('commands = [["-", "pytest", { replace = "posargs", extend = true }]]'), "lost ignored"],
  ],
  "export VIRTUALENV_NO_SEED=1; unset CI GITHUB_ACTIONS",
);

const TWO = ini(
  "commands = pytest\n[testenv:lint]\ncommands = ruff check\n[testenv:dev]\ncommands =",
  "py3{11,12},lint",
);

traced("tox", [
  ["tox", TWO, ["pytest gates", "ruff gates"]],
  ["TOXENV=lint tox", TWO, ["ruff gates"]],
  ["tox run-parallel -p auto -e py312,lint", TWO, ["pytest gates", "ruff gates"]],
  ["tox -f py311", TWO, ["pytest gates"]],
  ["tox --skip-env 'py.*'", TWO, ["ruff gates"]],
  ["tox -e py313", TWO, ["pytest gates"]],
  ['tox -e "py$(date)"', TWO, ["pytest gates"]],
  ['tox -e "$(date)"', TWO, ["pytest untraced depends-on-unknown", "ruff untraced depends-on-unknown"]],
  ["tox -e dev", TWO, []],
  ["tox", ini("commands = ! pytest"), ["pytest untraced expected-to-fail"]],
  ["tox list", TWO, []],
  ["tox exec -e lint -- mypy .", TWO, ["mypy gates"]],
  ["tox", {}, ["tox untraced missing-file"]],
  ["tox -c ci", { "ci/tox.ini": "[testenv]\ncommands = pytest" }, ["pytest gates"]],
  ["tox", { "setup.cfg": "[tox:tox]\nenvlist = a\n[testenv:a]\ncommands = mypy ." }, ["mypy gates"]],
  ["tox", ini("commands =\n {[testenv]commands}\n {envpython} -m pytest"), ["pytest gates"]],
  ["tox", ini("setenv =\n A = {env:A:mypy}\ncommands = {env:A} ."), ["mypy gates"]],
  [
    "tox",
    toml('commands = [{ replace = "ref", env = "b", key = "commands" }]\n[env.b]\ncommands = [["pytest"]]'),
    ["pytest gates"],
  ],
]);

const mapped = (python) => ({ "tox.ini": `${TWO["tox.ini"]}[gh-actions]\npython =\n ${python}\n` });

traced(
  "tox-gh-actions",
  [
    ["tox", mapped("3.12: py312"), ["pytest gates"]],
    ["tox", mapped("3.9: py39"), ["tox never_runs task-not-run"]],
  ],
  { env: { GITHUB_ACTIONS: "true" } },
);

test("a command's hop is its own line, past comments and inside pyproject.toml", () => {
  const legacy =
    '[tool.tox]\nlegacy_tox_ini = """\n[testenv]\ncommands =\n  # pytest first\n  pytest \\\\\n    {posargs:-q}\n"""';
  const trace = traceStep("tox -- -x 'a b'", { "pyproject.toml": legacy });
  expect(chains(trace)).toEqual(["step:1 > pyproject.toml:6"]);
  expect(trace.checks[0].argv).toEqual(["pytest", "-x", "a b"]);
});
