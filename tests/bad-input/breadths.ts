import { CI, workflow } from "../support/scratch.ts";
import {
  AXES,
  azure,
  calling,
  circle,
  composite,
  doubling,
  filesOf,
  gitlab,
  job,
  LEVELS,
  make,
  nested,
  node,
  pwsh,
  python,
  ruby,
  shell,
  step,
  times,
  uses,
} from "./builders.ts";

/** Many branches or legs, patterns that backtrack, and large files. */
export const BREADTHS = {
  "hundreds of branches": shell(
    `${times(500, (n) => `if [ -n "$(date +${n})" ]; then a${n}=1; else a${n}=2; fi`)}\npytest`,
  ),
  "hundreds of make conditions": make(
    `${times(500, (n) => `ifeq ($(shell date +${n}),1)\nA += ${n}\nendif`)}\nt0:\n\tpytest $(A)`,
  ),
  "hundreds of PowerShell branches": pwsh(`${times(500, (n) => `if (Get-Random) { $a${n} = 1; pytest ${n} }`)}`),
  "endless loops": shell("while true; do until false; do a=$((a + 1)); pytest $a; done; done"),
  "a huge matrix": job(`    strategy: { matrix: { ${AXES} } }\n    steps: [run: "pytest \${{ matrix.k1 }}"]`),
  "a huge GitLab matrix": gitlab(
    `j: { script: pytest $k1, parallel: { matrix: [{ ${AXES} }] } }\nk: { script: pytest, parallel: 999999999 }`,
  ),
  "a huge CircleCI matrix": circle(
    `workflows: { w: { jobs: [j: { matrix: { parameters: { ${AXES} } } }] } }\njobs: { j: { steps: [run: pytest] } }`,
  ),
  "a huge Hatch matrix": step("hatch run test:t", {
    "pyproject.toml": `[tool.hatch.envs.test.scripts]\nt = "pytest"\n[[tool.hatch.envs.test.matrix]]\n${times(12, (n) => `k${n} = [${times(10, (m) => `"${m}"`, ",")}]`)}`,
  }),
  "a huge nox matrix": step("nox", {
    "noxfile.py": `import nox\n@nox.session\n${times(12, (n) => `@nox.parametrize("k${n}", [${times(10, String, ",")}])`)}\ndef t(session, **k):\n  session.run("pytest")`,
  }),

  "a shell pattern that backtracks": shell(`case ${"a".repeat(80)} in ${"*a".repeat(30)}*b) true;; esac\npytest`),
  "a shell regex that backtracks": shell(
    `[[ ${"a".repeat(80)}c =~ ^(a+)+$ ]]\necho ${"a".repeat(80)}c | grep -E '^(a+)+$' | sed -E 's/(a*)*b//'\necho ${"a".repeat(80)}c | sed -E 's/(a*)*b//'\npytest`,
  ),
  "a glob that backtracks": step(`pytest ${"*a".repeat(30)}*b`, { ["a".repeat(80)]: "" }),
  "a branch filter that backtracks": {
    [CI]: workflow("pytest").replace(
      "pull_request",
      `{ pull_request: { branches: ["${"*".repeat(400)}x"], paths: ["${"*a".repeat(30)}*b"] } }`,
    ),
    ["a".repeat(80)]: "",
  },
  "a GitLab regex that backtracks": gitlab(
    `j: { script: pytest, variables: { A: ${"a".repeat(80)}c }, rules: [if: $A =~ /^(a+)+$/] }`,
  ),
  "a CircleCI regex that backtracks": circle(
    `workflows: { w: { when: { matches: { pattern: "^(a+)+$", value: ${"a".repeat(80)}c } }, jobs: [j] } }\njobs: { j: { steps: [run: pytest] } }`,
  ),
  "a hook's regex that backtracks": step("pre-commit run -a", {
    ".pre-commit-config.yaml":
      'repos: [{ repo: local, hooks: [{ id: a, entry: mypy, language: system, files: "^(a+)+$" }] }]',
    [`${"a".repeat(80)}c`]: "",
  }),
  "a PowerShell regex that backtracks": pwsh(
    `if ("${"a".repeat(80)}c" -match "^(a+)+$") { echo a }\n"${"a".repeat(80)}c" -replace "^(a+)+$"\npytest`,
  ),
  "a test's name that backtracks": step("go test -run '^Test(a+)+$' ./...", {
    "go.mod": "module a",
    "a_test.go": `func Test${"a".repeat(80)}c(t *testing.T) {}`,
  }),
  "owners and ignores that backtrack": step(`bash ${"a".repeat(80)}; bash ${"a".repeat(81)}`, {
    CODEOWNERS: `${"*a".repeat(30)}*b @a`,
    ".gitignore": `${"*a".repeat(30)}*b`,
    ["a".repeat(80)]: "pytest",
  }),
  "a loop's glob that backtracks": step(
    `for f in ${"*a".repeat(30)}*b +(a|aa)+(a|aa)b ${"{a,b}".repeat(40)}*; do pytest $f; done`,
    { ["a".repeat(80)]: "" },
  ),
  "a tool's glob that backtracks": step(`markdownlint '${"*a".repeat(30)}*b'; ruff check`, {
    ["a".repeat(80)]: "",
    [`${"a".repeat(80)}.py`]: "",
    "ruff.toml": `exclude = ["${"*a".repeat(30)}*b"]`,
  }),
  "a workspace glob that backtracks": step(`pnpm --filter './${"*a".repeat(30)}*b' test; npm test -ws`, {
    "pnpm-workspace.yaml": "packages: ['*']",
    "package.json": `{"workspaces": ["${"*a".repeat(30)}*b"]}`,
    [`${"a".repeat(80)}/package.json`]: "{}",
  }),
  "a GitLab glob that backtracks": gitlab(
    `include: ["${"*a".repeat(30)}*b.yml"]\nj: { script: pytest, rules: [exists: ["${"*a".repeat(30)}*b"]] }`,
    { ["a".repeat(80)]: "" },
  ),
  "ignores with many folder wildcards": step(`bash ${"a/".repeat(40)}c`, {
    ".gitignore": `${"**/a/".repeat(20)}b`,
    CODEOWNERS: `${"**/a/".repeat(20)}b @a`,
    [`${"a/".repeat(40)}d`]: "",
  }),
  "the largest workflow": { [CI]: `${workflow("pytest")}env: { A: [${"a,".repeat(4_000_000)}] }` },
  "the largest script": shell(":\n".repeat(4_000_000)),
  "one long word": shell(`pytest ${"a".repeat(2_000_000)}`),
  "one long line of spaces": make(`t0:${" ".repeat(500_000)}\n\tpytest${" ".repeat(500_000)}a`, {
    "setup.cfg": `${" ".repeat(500_000)}\n[flake8]`,
  }),
  "a file that is too large": shell("#".repeat(9 << 20)),
};

/** These take a second or more to reach their limit, so they run only when asked for. */
export const COSTLY = {
  "recipes that double": step("just t0 a", {
    justfile: doubling(
      (n, m) => `t${n} x: (t${m} x + "a") (t${m} x + "b")`,
      (n) => `t${n} x:\n  pytest {{x}}`,
    ),
  }),
  "actions that fan out": uses(
    "./a0",
    filesOf(8, (n) => [
      `a${n}/action.yml`,
      composite(times(20, () => (n < 7 ? `{ uses: ./a${n + 1} }` : "{ run: pytest, shell: bash }"), ",")),
    ]),
  ),
  "hundreds of tolerated steps": job(
    `    steps:\n${times(500, (n) => `      - { id: s${n}, if: vars.A${n}, continue-on-error: true, run: pytest ${n} }`)}\n      - { if: "contains(steps.*.outcome, 'failure')", run: exit 1 }`,
  ),
  "the largest Python script": python("a=1\n".repeat(2_000_000)),
  "the largest JavaScript": node("a=1\n".repeat(2_000_000)),
  "the largest TOML": step("pytest", { "pyproject.toml": `a = [${"1,".repeat(4_000_000)}]` }),
  "the largest JSON": step("npm test", { "package.json": `[${"1,".repeat(4_000_000)}1]` }),
  "deep TOML": step("tox", { "tox.toml": `a = ${nested("[", "", "]", 100_000)}` }),
  "long elif chain": shell(`if a; then b; ${times(5000, (n) => `elif [ "$A" = ${n} ]; then pytest;`)} fi`),
  "long pipe": shell(`pytest${" | cat".repeat(20_000)}`),
  "deep Gradle": step("gradle test", { "build.gradle": nested("test {", "", "}", 20_000) }),

  "workflows that fan out": filesOf(8, (n) => [
    `.github/workflows/w${n}.yml`,
    n < 7 ? calling(...Array(20).fill(`w${n + 1}.yml`)) : workflow("pytest").replace("pull_request", "workflow_call"),
  ]),
  "tox factors that double": step("tox", {
    "tox.ini": `[tox]\nenvlist = ${"{a,b}".repeat(LEVELS)},py{1-999999999}\n[testenv]\ncommands = pytest`,
  }),
  "hundreds of branches with checks": shell(
    `${times(500, (n) => `if [ -n "$(date +${n})" ]; then pytest ${n} || a${n}=1; fi`)}\nexit $a0`,
  ),
  "hundreds of Python branches": python(
    `a = []\n${times(500, (n) => `if input(): a.append(subprocess.call(["pytest", "${n}"]))`)}\nsys.exit(any(a))`,
  ),
  "hundreds of jobs in a row": job(
    `    steps: [run: pytest]\n${times(500, (n) => `  j${n}: { needs: [${n ? `j${n - 1}, ` : ""}${n > 1 ? `j${n - 2}` : "a"}], if: always(), steps: [run: pytest ${n}] }`)}`,
  ),
  "nested loops": shell(nested("for a in 1 2 3 4 5 6 7 8; do ", "pytest $a", "; done", 30)),
  "matrices of matrices": filesOf(4, (n) => [
    `.github/workflows/w${n}.yml`,
    `on: ${n ? "workflow_call" : "pull_request"}\njobs:\n  a:\n    strategy: { matrix: { k: [${times(250, String, ",")}] } }\n    ${n < 3 ? `uses: ./.github/workflows/w${n + 1}.yml\n    with: { a: "\${{ inputs.a }}-\${{ matrix.k }}" }` : 'steps: [run: "pytest ${{ inputs.a }} ${{ matrix.k }}"]'}`,
  ]),
  "nested Azure loops": azure(
    `parameters: [{ name: a, type: object, default: [${times(50, String, ",")}] }]\nsteps: ${nested('[{ "${{ each x in parameters.a }}": ', "[script: pytest]", " }]", 10)}`,
  ),
  "a workflow just within the limits": { [CI]: `${workflow("pytest")}env: { A: [${"a,".repeat(490_000)}] }` },
  "a script just within the limits": shell("a\n".repeat(990_000)),
  "Python just within the limits": python("a\n".repeat(990_000)),
  "JavaScript just within the limits": node("a\n".repeat(990_000)),
  "Ruby just within the limits": ruby("a\n".repeat(990_000)),
  "TOML just within the limits": step("pytest", { "pyproject.toml": `a = [${"1,".repeat(490_000)}]` }),
};
