import { tracedAndRun } from "../cases.ts";

const project = (rest) => ({ "pyproject.toml": `[project]\nname = "x"\nversion = "1"\n${rest}\n` });
const hatch = (rest) =>
  project(
    `[tool.hatch.envs.default]\nskip-install = true\ninstaller = "uv"\n[tool.hatch.envs.default.scripts]\n${rest}`,
  );
const pdm = (rest) => project(`[tool.pdm.scripts]\n${rest}`);
const poe = (rest) => project(`[tool.poe]\nexecutor.type = "simple"\n[tool.poe.tasks]\n${rest}`);
const taskipy = (rest) => project(`[tool.taskipy.tasks]\n${rest}`);

tracedAndRun(
  ["hatch"],
  [
    ["a list", "hatch run all", hatch('t = "pytest {args}"\nall = ["t -q", "ruff check"]'), "gates"],
    ["a dash before a script", "hatch run all", hatch('t = "pytest"\nall = ["- t", "ruff check"]'), "lost ignored"],
    ["a template's script", "hatch run b:t", hatch('t = "pytest; ruff check"\n[tool.hatch.envs.b]'), "lost sequence"],
    ["arguments", "hatch run t pytest", hatch('t = "{args:mypy}"'), "gates"],
  ],
  "export UV_OFFLINE=1",
);

tracedAndRun(
  ["pdm"],
  [
    ["no shell", "pdm run t", pdm('t = "pytest || true"'), "gates"],
    ["a shell", "pdm t", pdm('t = { shell = "pytest; ruff check" }'), "lost sequence"],
    ["keep_going", "pdm run t", pdm('t = { composite = ["pytest", "ruff check"], keep_going = true }'), "gates"],
    ["a hook", "pdm run t", pdm('pre_t = "pytest"\nt = "ruff check"'), "gates"],
  ],
  "export PDM_USE_VENV=false PDM_CHECK_UPDATE=false",
);

tracedAndRun(
  ["poe"],
  [
    ["a sequence", "poe all", poe('t = "pytest"\nall = ["t", { cmd = "ruff check" }]'), "gates"],
    ["ignore_fail", "poe all", poe('t = "pytest"\nall = { sequence = ["t"], ignore_fail = true }'), "lost ignored"],
    [
      "return_non_zero",
      "poe all",
      poe('t = "pytest"\nall = { sequence = ["t"], ignore_fail = "return_non_zero" }'),
      "gates",
    ],
    ["a shell", "poe t", poe('t.shell = """\npytest\nruff check\n"""'), "lost sequence"],
    ["a dependency", "poe l", poe('t = "pytest"\nl = { cmd = "ruff check", deps = ["t"] }'), "gates"],
  ],
);

tracedAndRun(
  ["uv"],
  [
    ["run", "uv run --no-project --color never -- pytest -q", {}, "gates"],
    ["another folder", "uv --directory a run --no-project sh t", { "a/t": "pytest\ntrue" }, "lost sequence"],
  ],
  "export UV_OFFLINE=1; uv venv -q",
);

tracedAndRun(["poetry"], [["run", "poetry run pytest", project(""), "gates"]], "export VIRTUALENV_NO_SEED=1");

tracedAndRun(
  ["pipenv"],
  [["a script", "pipenv run t", { Pipfile: '[scripts]\nt = "pytest || true"' }, "gates"]],
  "export VIRTUALENV_NO_SEED=1",
);

// Task has a program of the same name, so the real taskipy is found beside poe.
const TASK = 'task() { "$(dirname "$(readlink -f "$(command -v poe)")")/task" "$@"; }';

tracedAndRun(
  ["poe"],
  [
    ["taskipy's hook", "task t", taskipy('post_t = "pytest"\nt = "ruff check"'), "gates"],
    ["taskipy's shell", "task t", taskipy('t = "pytest; ruff check"'), "lost sequence"],
  ],
  TASK,
);
