import { traced, tracedAndRun } from "../cases.ts";

const config = (text) => ({ ".pre-commit-config.yaml": text, "src/a.py": "" });
const local = (more = "", top = "") =>
  config(`${top}\nrepos:\n- repo: local\n  hooks:\n  - { id: t, name: t, entry: pytest, language: system, ${more} }\n`);
const remote = (hook) => config(`repos:\n- repo: https://example.com/hooks\n  rev: v1\n  hooks:\n  - ${hook}\n`);

const COMMIT = "git init -q; git add .; git -c user.name=a -c user.email=a@example.com commit -qm a";

for (const program of ["pre-commit", "prek"]) {
  const run = `${program} run`;
  tracedAndRun(
    [program, "git"],
    [
      ["all files", `${run} -a`, local(), "gates"],
      ["a clean checkout", run, local(), "never_runs no-input"],
      ["always_run", run, local("always_run: true"), "gates"],
      ["named files", `${run} t --files src/a.py`, local(), "gates"],
      ["SKIP", `export SKIP=x,t; ${run} -a`, local(), "never_runs skipped"],
      ["its stage", `${run} -a --hook-stage manual`, local("stages: [manual]"), "gates"],
      ["a folder that is gone", `${run} -a`, local("files: ^lib/"), "never_runs no-input"],
      ["everything excluded", `${run} -a`, local("types: [python]", "exclude: ^src/"), "never_runs no-input"],
    ],
    COMMIT,
  );
}

traced("pre-commit", [
  ["pre-commit run -a", local("stages: [manual]"), []],
  ["pre-commit run -a", remote("id: black"), ["black gates"]],
  ["pre-commit run -a", remote("{ id: flake8, args: [--exit-zero] }"), ["flake8 lost verdict-off"]],
  ["pre-commit run -a", remote("id: check-yaml"), ["check-yaml gates"]],
  ["pre-commit run -a", remote("{ id: mypy, exclude: '(a+)+$' }"), ["mypy gates"]],
  ["SKIP=no-commit-to-branch pre-commit run -a", remote("id: no-commit-to-branch"), []],
  ["pre-commit run other -a", local(), ["pre-commit untraced unknown-task"]],
  ["pre-commit install", {}, []],
  ["pre-commit run -a", {}, ["pre-commit untraced missing-file"]],
]);
