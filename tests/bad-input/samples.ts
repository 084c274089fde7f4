import { CI, workflow } from "../support/scratch.ts";

/* One small repository for each reader, which between them use most of each language. */

const step = (run, files) => ({ [CI]: workflow(JSON.stringify(run)), ...files });
const raw = String.raw;

export const SAMPLES = {
  github: {
    [CI]: `on: { pull_request: { branches: [main, "r/**"], paths-ignore: ["**.md"] }, push: { tags: ["v*"] } }
env: { T: pytest }
jobs:
  a:
    strategy: { matrix: { os: [ubuntu-latest, windows-latest], v: [1, 2], include: [{ v: 3, x: true }], exclude: [{ v: 1 }] } }
    runs-on: \${{ matrix.os }}
    continue-on-error: \${{ matrix.x == true }}
    outputs: { r: "\${{ steps.t.outcome }}" }
    steps:
      - { uses: actions/checkout@v4, with: { path: . } }
      - id: t
        continue-on-error: true
        run: \${{ env.T }} \${{ format('-k {0}', fromJSON('["a"]')[0]) }}
      - if: steps.t.outcome != 'success' && !contains(github.event.head_commit.message, '[skip]') || hashFiles('x') != ''
        run: exit 1
      - { uses: ./act, with: { tool: mypy } }
  b: { uses: ./.github/workflows/b.yml, needs: a, with: { n: 1 } }
  c: { needs: [a, b], if: always(), steps: [{ if: "contains(needs.*.result, 'failure')", run: exit 1 }] }
`,
    ".github/workflows/b.yml":
      "on: { workflow_call: { inputs: { n: { type: number, default: 0 } } } }\njobs: { d: { if: inputs.n > 0, steps: [run: ruff check] } }\n",
    "act/action.yml":
      "inputs: { tool: { default: a } }\nruns: { using: composite, steps: [{ shell: sh, run: '${{ inputs.tool }} | cat' }] }\n",
    CODEOWNERS: "* @a\n/.github/ @b # ci\ndocs/* @c\n",
    "groundwire.toml": '[[waiver]]\nrule = "or-fallback"\nreason = "known"\npath = "a/**"\n',
  },
  gitlab: {
    ".gitlab-ci.yml": `include: [{ local: b.yml, inputs: { t: mypy } }]
variables: { A: x$B }
.base: { before_script: [set +e], rules: [{ if: '$CI_COMMIT_BRANCH =~ /^m.*/i && ($A != "" || $C == null)', when: manual }, { exists: ["*.yml"] }] }
a: { extends: .base, script: [!reference [.base, before_script], pytest $K], parallel: { matrix: [{ K: [a, b] }] }, allow_failure: { exit_codes: [5] } }
b: { needs: [a], only: [merge_requests], script: ruff check, after_script: [mypy] }
`,
    "b.yml": "spec: { inputs: { t: { default: a } } }\n---\nc: { script: '$[[ inputs.t ]] .' }\n",
  },
  circleci: {
    ".circleci/config.yml": `version: 2.1
orbs: { node: circleci/node@5 }
parameters: { p: { type: boolean, default: true } }
commands: { t: { parameters: { c: { type: string } }, steps: [run: "<< parameters.c >> <<# pipeline.parameters.p >>-q<</ pipeline.parameters.p >>"] } }
jobs:
  a: { parameters: { v: { type: string } }, docker: [image: x], steps: [checkout, t: { c: pytest }, when: { condition: { and: [equal: [a, << parameters.v >>], not: false] }, steps: [run: { command: mypy, background: true }] }] }
workflows: { w: { jobs: [a: { matrix: { parameters: { v: [a, b] } }, filters: { branches: { ignore: /x.*/ } } }] } }
`,
  },
  azure: {
    "azure-pipelines.yml": `pr: { branches: { include: ["*"] } }
variables: { T: pytest }
stages:
- stage: s
  jobs:
  - job: a
    strategy: { matrix: { x: { V: 1 } } }
    condition: and(succeeded(), ne(variables['Build.Reason'], 'Schedule'))
    steps: [{ script: $(T) $(V), continueOnError: true }, { template: t.yml, parameters: { list: [mypy] } }]
`,
    "t.yml":
      "parameters: [{ name: list, type: object }]\nsteps:\n- ${{ each t in parameters.list }}:\n  - ${{ if eq(length(t), 4) }}:\n    - bash: ${{ format('{0} .', t) }}\n",
  },
  shell: step("bash t.sh a", {
    "t.sh": `set -euo pipefail
trap 'rc=$?; exit $rc' EXIT
a=(x "y z"); n=$((1 + \${#a[@]} * 2))
f() { local o; o=$(pytest "\${1:-t}" "\${a[@]}") || return; }
for d in {a,b} *.sh; do f "\${d%.*}" & done; wait
case $1 in a|b*) [[ $n -gt 1 && $1 =~ ^a ]] && mypy . ;; esac
while read -r l; do [ -z "$l" -o -f "$l" ] || ruff check; done < <(git ls-files | sed 's/a/b/' | cut -d: -f1)
cat <<END | grep -q a
$(printf '%s\\n' a | awk '{ print $1 }' | tr a b | jq -e .a)
END
find . -name '*.py' -exec black --check {} + | xargs -n 1 env A=1 timeout 5 flake8
`,
  }),
  powershell: step("pwsh t.ps1 -A 1", {
    "t.ps1": `param([int]$A = 0, [switch]$B)
$ErrorActionPreference = 'Stop'
function F($x) { & pytest @x; if ($LASTEXITCODE -ne 0) { throw "a $($x[0])" } }
try { F @('a', "b$A") } catch { Write-Error $_ } finally { $h = @{ a = 1..3 } }
foreach ($i in $h.a) { switch ($i) { 1 { mypy } default { break } } }
'a,b'.Split(',') | ForEach-Object { ruff check $_ }
exit $LASTEXITCODE
`,
  }),
  cmd: {
    [CI]: workflow("call t.bat a").replace("ubuntu", "windows").replace("- run", "- shell: cmd\n        run"),
    "t.bat":
      '@echo off\nsetlocal enabledelayedexpansion\nset /a n=1+2\nfor %%a in (x y) do (\n  call :f %%a || goto e\n)\nif "%~1"=="a" (mypy !n!) else exit /b 0\n:f\npytest %1\nexit /b %errorlevel%\n:e\nexit /b 1\n',
  },
  make: step("make test V=1", {
    Makefile: `-include b.mk
T ?= pytest
S := $(patsubst %.py,%,$(wildcard *.py)) $(shell echo a)
define run
$(1): ; @$(2)
endef
$(foreach t,mypy,$(eval $(call run,types,$(t))))
ifeq ($(V),1)
test: F += -q
endif
.PHONY: test
test: types a.lint | b
\t-$(T) $(F) \\
\t  $(if $(S),$<,$@)
%.lint: ; ruff check $*
`,
    "b.mk": "b:\n\t$(MAKE) -C . types\n",
  }),
  just: step("just test a", {
    justfile: `set shell := ["bash", "-cu"]
t := if os() == "linux" { "py" + 'test' } else { env("T", \`echo a\`) / "b" }
alias c := test
[unix]
test k *rest='-q': (lint k) && types
  -{{t}} {{k}} {{rest}}
lint $d:
  #!/bin/sh
  ruff check $d
@types:
  mypy \\
    .
`,
  }),
  task: step("task test -- -q", {
    "Taskfile.yml": `version: 3
vars: { T: { sh: echo pytest }, L: [a, b] }
tasks:
  test: { deps: [lint], cmds: ['{{.T}} {{.CLI_ARGS}} {{if eq OS "linux"}}-x{{else}}{{.A | default "b"}}{{end}}', { for: { var: L }, cmd: "mypy {{.ITEM}}", ignore_error: true }] }
  lint: { cmds: [{ defer: echo }, ruff check], status: [test -f a] }
`,
  }),
  "other task files": step("mise run t\ncargo make t\ncargo t\ncomposer t", {
    "mise.toml":
      '[tasks.t]\ndepends = ["l:*"]\nrun = ["pytest {{arg(name=\'a\', default=\'b\')}}"]\n[tasks."l:a"]\nrun = "mypy"\n',
    "Makefile.toml":
      '[tasks.t]\ndependencies = ["a"]\nscript = ["pytest"]\n[tasks.a]\ncommand = "cargo"\nargs = ["clippy", "${A}"]\nignore_errors = true\n',
    ".cargo/config.toml": '[alias]\nt = "test --all"\n',
    "composer.json": '{"scripts": {"t": ["@l", "@php vendor/bin/phpunit"], "l": "phpstan analyse"}}\n',
  }),
  packages: step("npm test\npnpm -r --filter '...a' t\nturbo run t\nnx run-many -t t", {
    "package.json":
      '{"workspaces": ["p/*"], "scripts": {"pretest": "tsc", "test": "run-p l:* && concurrently \\"npm:l:*\\" jest", "l:a": "eslint . || true"}}\n',
    "pnpm-workspace.yaml": "packages: [p/*]\n",
    "p/a/package.json": '{"name": "a", "scripts": {"t": "wireit"}, "wireit": {"t": {"command": "vitest run"}}}\n',
    "turbo.json": '{"tasks": {"t": {"dependsOn": ["^t"]}}}\n',
    "nx.json": '{"targetDefaults": {"t": {"dependsOn": ["^t"]}}}\n',
    "jest.config.js": "module.exports = { passWithNoTests: true, ...{ roots: ['<rootDir>/p'] } };\n",
  }),
  tox: step("tox -e py312-a,lint -- -q\npre-commit run -a", {
    "tox.ini":
      "[tox]\nenvlist = py3{11-12}-{a,b}\n[testenv]\nsetenv = A={env:B:c}\ncommands =\n  a,!b: pytest {posargs:t} \\\n    {[x]f}\n  - mypy\n[testenv:lint]\ncommands = ruff check\n[x]\nf = -x\n[flake8]\nexclude = a\n",
    ".pre-commit-config.yaml":
      "exclude: ^a/\nrepos: [{ repo: local, hooks: [{ id: a, entry: mypy, language: system, files: '\\.ini$' }] }]\n",
  }),
  pyproject: step("hatch run t:a\npoe t\npdm run t\ntox", {
    "pyproject.toml": `[tool.hatch.envs.t.scripts]
a = ["- b", "pytest {args:t}"]
b = "mypy {env:A:.}"
[tool.poe.tasks]
t = { sequence = [{ cmd = "pytest" }, { shell = "mypy" }], ignore_fail = true }
[tool.pdm.scripts]
t = { composite = ["ruff check {args}"] }
[tool.tox.env_run_base]
commands = [["pytest", { replace = "posargs", default = ["t"], extend = true }]]
[tool.pytest.ini_options]
addopts = "-k 'not a' --deselect b"
`,
  }),
  python: step("python check.py --all a\nnox -s t\ninvoke t", {
    "check.py": `import argparse, subprocess as s, sys
from pathlib import Path
class R:
    def __init__(self, *a, **k): self.bad = []
    def run(self, c):
        try:
            with s.Popen(f"{c} -q".split()) as p: p.wait()
            assert not p.returncode, "no"
        except (OSError, AssertionError) as e: self.bad += [e]
p = argparse.ArgumentParser(); p.add_argument("--all", action="store_true"); p.add_argument("x", nargs="*")
r = R()
for i, c in enumerate([c for c in ("pytest", "mypy") if p.parse_args().all][::-1]): r.run(c)
match Path("a").read_text():
    case "a" | "b": sys.exit(2)
sys.exit(1 if len(r.bad) > 0 else {"a": 0}.get("a", lambda: 1))
`,
    "noxfile.py":
      'import nox\n@nox.session(python=["3.12"])\n@nox.parametrize("a", [1, 2])\ndef t(s, a):\n    s.run("pytest", *s.posargs, success_codes=[0, 5])\n',
    "tasks.py": 'from invoke import task\n@task\ndef t(c, a=1):\n    c.run("mypy %s" % a, warn=True)\n',
  }),
  javascript: step("node check.mjs a", {
    "check.mjs": `import { spawn, execSync as x } from "node:child_process";
import { tools } from "./b.ts";
class R { static async run([c, ...a]) { return new Promise((ok) => spawn(c, a).on("close", ok)); } }
let bad = 0;
for (const { name = "a" } of tools) bad ||= await R.run(\`\${name} -q\`.split(" "));
try { x("mypy"); } catch (e) { process.exitCode = e?.status ?? 1; } finally { bad++; }
switch (process.argv.slice(2)[0]) { case "a": await Promise.all(tools.map((t) => x(t.name))); break; default: throw new Error(); }
`,
    "b.ts": 'export const tools: { name: string }[] = [{ name: "pytest" }];\n',
  }),
  ruby: step("ruby check.rb\nrake", {
    "check.rb":
      'def go(c, *a, k: 1)\n  system(c, *a) or raise "no #{c}"\nrescue => e\n  $bad = true\nend\n%w[rspec rubocop].each_with_index { |c, i| go c unless i > 1 }\ncase `mypy`\nwhen /a/ then exit $?.exitstatus\nend\nabort if $bad\n',
    Rakefile:
      'require "rake/testtask"\nRake::TestTask.new { |t| t.pattern = "t/*.rb" }\nnamespace :a do\n  task(:b, [:c]) { sh "rubocop" }\nend\ntask default: [:test, "a:b"]\n',
  }),
  perl: step("perl check.pl", {
    "check.pl": '# a\nmy $s = q{a};\n$s =~ s{a}{b}g;\nprint <<END;\na\nEND\nexit system("pytest", "-q") >> 8;\n',
  }),
  xtask: step("cargo xtask ci", {
    ".cargo/config.toml": '[alias]\nxtask = "run -p xtask --"\n',
    "Cargo.toml": '[workspace]\nmembers = ["xtask"]\n',
    "xtask/Cargo.toml": '[package]\nname = "xtask"\n',
    "xtask/src/main.rs": `use std::process::Command;
fn go(a: &[&str]) -> Result<(), Error> { let s = Command::new("cargo").args(a).status()?; if !s.success() { bail!("no {}", 1); } Ok(()) }
fn main() -> Result<(), Error> {
    match std::env::args().nth(1).as_deref() { Some("ci") => { for a in ["test", "clippy"] { go(&[a])?; } let _ = cmd!(sh, "cargo fmt --check").run(); } _ => {} }
    Ok(())
}
`,
  }),
  "Java builds": step("mvn -Pa verify\ngradle check -x b\nant t\nsbt '+test; doc'", {
    "pom.xml":
      '<?xml version="1.0"?>\n<project><!-- a --><properties><s>true</s></properties><profiles><profile><id>a</id><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration><testFailureIgnore>${s}</testFailureIgnore><a b="c"/><![CDATA[&amp;]]></configuration></plugin></plugins></build></profile></profiles></project>\n',
    "build.gradle":
      "plugins { id 'java'; id 'checkstyle' }\ntest { ignoreFailures = true /* a */ }\ntasks.register('b', Exec) { commandLine 'pytest' }\ncheck.dependsOn b\n",
    "build.xml":
      '<project><property name="a" value="pytest"/><target name="t" depends="u"><exec executable="${a}" failonerror="true"><arg line="-q"/></exec></target><target name="u"><junit/></target></project>\n',
    "build.sbt": 'addCommandAlias("a", "test")\n',
  }),
  "other builds": step(
    "cmake -B b -DT=ON\ncmake --build b -t c\nctest --test-dir b -R a\ndotnet test\ndotnet cake\ngo test -run TestA ./...",
    {
      "CMakeLists.txt":
        'option(T "a" OFF)\nif(T AND NOT U) # a\n  enable_testing()\n  add_test(NAME a COMMAND b)\nendif()\nadd_custom_target(c COMMAND pytest "${A}")\n',
      "a.csproj": '<Project><ItemGroup><PackageReference Include="xunit" /></ItemGroup></Project>\n',
      "build.cake":
        'Task("Default").IsDependentOn("T");\nTask("T").ContinueOnError().Does(() => { DotNetTest("a"); });\nRunTarget("Default");\n',
      "a_test.go": "func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\nfunc TestA(t *testing.T) {}\n",
    },
  ),
  containers: step("docker build --target t .\ndocker compose up --exit-code-from a", {
    Dockerfile: raw`ARG B=python
FROM $B AS base
ENV T=pytest
WORKDIR /a
COPY . .
FROM base AS t
RUN --mount=type=cache,target=/c $T \
  -q
RUN <<END
mypy
END
CMD ["ruff", "check"]
`,
    "compose.yml":
      "services: { a: { build: ., command: '${T:-pytest}', volumes: ['.:/a'], depends_on: { b: { condition: service_completed_successfully } } }, b: { extends: a } }\n",
  }),
};
