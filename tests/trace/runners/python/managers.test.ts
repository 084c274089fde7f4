import { expect, test } from "vitest";
import { chains, traceStep } from "../../../support/trace.ts";
import { traced } from "../cases.ts";

const pyproject = (text) => ({ "pyproject.toml": text });

traced("subcommands", [
  ["uv sync --locked && uv pip install -e . && uv lock && uv publish && uv --version", {}, []],
  ["uv lock --check; uv build", {}, ["uv gates", "uv gates"]],
  ["uv run -p 3.12 --with x -m pytest", {}, ["pytest gates"]],
  ["uvx ruff@0.6 check; uv tool run --from 'mypy==1' mypy .", {}, ["ruff gates", "mypy gates"]],
  ["uv format", {}, ["ruff lost rewrites"]],
  ["uv frobnicate", {}, ["uv untraced unknown-task"]],
  ["pipx install poetry; pipx run --spec x 'ruff==1' check", {}, ["ruff gates"]],
  ["poetry install; poetry -C a run pytest; poetry check --lock", {}, ["pytest gates", "poetry gates"]],
  ["rye sync; rye fmt --check; rye test", {}, ["ruff gates", "pytest gates"]],
  ["hatch test --python 3.12 --cover-quiet -k x", pyproject(""), ["pytest gates"]],
  ["hatch fmt --check -l", pyproject(""), ["ruff gates"]],
  ["hatch fmt -f", pyproject(""), ["ruff lost rewrites"]],
  ["hatch test", pyproject('[tool.hatch.envs.hatch-test.scripts]\nrun = "- pytest"'), ["pytest lost ignored"]],
  ["hatch run +py=3.12 t.py3.12:a", { "hatch.toml": '[envs.t.scripts]\na = "mypy ."' }, ["mypy gates"]],
  ["hatch run a", { "hatch.toml": '[envs.default.scripts]\na = "a"' }, ["hatch untraced limit"]],
  ["poe nothing", pyproject("[tool.poe.tasks]"), ["poe untraced unknown-task"]],
  ["poetry run task a", pyproject('[tool.taskipy.tasks]\na = "task b"\nb = "pytest"'), ["pytest gates"]],
  ["rye run a", pyproject('[tool.rye.scripts]\na = { chain = ["a"] }'), ["rye untraced limit"]],
]);

test("each link of a rye chain is a hop", () => {
  const files = pyproject('[tool.rye.scripts]\nall = { chain = [\n "lint",\n "mypy .",\n] }\nlint = "ruff check"');
  expect(chains(traceStep("rye run all", files))).toEqual([
    "step:1 > pyproject.toml:3 > pyproject.toml:6",
    "step:1 > pyproject.toml:4",
  ]);
});

const wheels = (rest) => pyproject(`[tool.cibuildwheel]\ntest-command = "pytest {project}"\n${rest}`);
const BUILT = "cibuildwheel gates";

traced("cibuildwheel", [
  ["cibuildwheel", {}, [BUILT]],
  ["cibuildwheel", wheels(""), [BUILT, "pytest gates"]],
  ["cibuildwheel", wheels('linux.test-command = "pytest; true"'), [BUILT, "pytest lost sequence"]],
  ["cibuildwheel --platform macos", wheels('linux.test-command = "true"'), [BUILT, "pytest gates"]],
  ["CIBW_TEST_COMMAND_LINUX='mypy .' cibuildwheel", wheels(""), [BUILT, "mypy gates"]],
  ["CIBW_TEST_SKIP='*' cibuildwheel", wheels(""), [BUILT]],
  ["cibuildwheel", wheels('test-skip = "*"'), [BUILT, "pytest never_runs skipped"]],
  [
    "cibuildwheel",
    wheels('[[tool.cibuildwheel.overrides]]\nselect = "*linux*"\ntest-command = "mypy ."'),
    [BUILT, "pytest gates", "mypy gates"],
  ],
  [
    "cibuildwheel --config-file cibuildwheel.toml",
    { "cibuildwheel.toml": '[tool.cibuildwheel]\ntest-command = ["pytest", "true"]' },
    [BUILT, "pytest gates"],
  ],
  ["cibuildwheel --print-build-identifiers", wheels(""), []],
]);
