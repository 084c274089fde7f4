import {
  azure,
  circle,
  CIRCLE_JOB,
  cmd,
  composite,
  doubling,
  doublingFiles,
  filesOf,
  gitlab,
  job,
  LEVELS,
  make,
  node,
  pwsh,
  python,
  scripts,
  shell,
  step,
  times,
  uses,
} from "./builders.ts";

/** Calls and values that double at each level. */
export const DOUBLINGS = {
  "scripts that double": step(
    "bash t0.sh",
    doublingFiles(
      (n) => `t${n}.sh`,
      (n) => `set -e\nbash t${n}.sh\nbash t${n}.sh`,
      "pytest",
    ),
  ),
  "scripts that double with new arguments": step(
    "bash t0.sh",
    doublingFiles(
      (n) => `t${n}.sh`,
      (n) => `set -e\nbash t${n}.sh a$1\nbash t${n}.sh b$1`,
      "pytest $1",
    ),
  ),
  "functions that double": shell(
    `${doubling(
      (n, m) => `f${n}() { f${m}; f${m}; }`,
      (n) => `f${n}() { pytest; }`,
    )}\nf0`,
  ),
  "package scripts that double": scripts(
    filesOf(LEVELS + 1, (n) => [`t${n}`, n < LEVELS ? `npm run t${n + 1} && npm run t${n + 1}` : "pytest"]),
  ),
  "sub-makes that double": make(
    doubling(
      (n, m) => `t${n}:\n\t$(MAKE) t${m}\n\t$(MAKE) t${m}`,
      (n) => `t${n}:\n\tpytest`,
    ),
  ),
  "prerequisites that double": make(
    doubling(
      (n, m) => `t${n} u${n}: t${m} u${m}`,
      (n) => `t${n} u${n}:\n\tpytest`,
    ),
  ),
  "tasks that double": step("task t0", {
    "Taskfile.yml": `version: 3\ntasks:\n${doubling(
      (n, m) => `  t${n}: { cmds: [task: t${m}, task: t${m}] }`,
      (n) => `  t${n}: pytest`,
    )}`,
  }),
  "mise tasks that double": step("mise run t0", {
    "mise.toml": doubling(
      (n, m) => `[tasks.t${n}]\nrun = [{ task = "t${m}" }, { task = "t${m}" }]`,
      (n) => `[tasks.t${n}]\nrun = "pytest"`,
    ),
  }),
  "poe tasks that double": step("poe t0", {
    "pyproject.toml": `[tool.poe.tasks]\n${doubling(
      (n, m) => `t${n} = ["t${m}", "t${m}"]`,
      (n) => `t${n} = "pytest"`,
    )}`,
  }),
  "hatch scripts that double": step("hatch run t0", {
    "pyproject.toml": `[tool.hatch.envs.default.scripts]\n${doubling(
      (n, m) => `t${n} = ["t${m}", "t${m}"]`,
      (n) => `t${n} = "pytest"`,
    )}`,
  }),
  "PDM scripts that double": step("pdm run t0", {
    "pyproject.toml": `[tool.pdm.scripts]\n${doubling(
      (n, m) => `t${n} = { composite = ["t${m}", "t${m}"] }`,
      (n) => `t${n} = "pytest"`,
    )}`,
  }),
  "Composer scripts that double": step("composer t0", {
    "composer.json": `{"scripts": {${doubling(
      (n, m) => `"t${n}": ["@t${m}", "@t${m}"]`,
      (n) => `"t${n}": "phpunit"`,
      ",",
    )}}}`,
  }),
  "Ant targets that double": step("ant t0", {
    "build.xml": `<project>${doubling(
      (n, m) => `<target name="t${n}"><antcall target="t${m}"/><antcall target="t${m}"/></target>`,
      (n) => `<target name="t${n}"><junit/></target>`,
    )}</project>`,
  }),
  "actions that double": uses(
    "./a0",
    doublingFiles(
      (n) => `a${n}/action.yml`,
      (n) => composite(`{ uses: ./a${n} }`, `{ uses: ./a${n} }`),
      composite("{ run: pytest, shell: bash }"),
    ),
  ),
  "GitLab references that fan out": gitlab(
    `${times(9, (n) => `.t${n}: { script: [${times(20, () => `!reference [.t${n + 1}, script]`, ",")}] }`)}\n.t9: { script: [pytest] }\nj: { script: !reference [.t0, script] }`,
  ),
  "GitLab parents that fan out": gitlab(
    `${times(9, (n) => `.t${n}: { extends: [${times(20, () => `.t${n + 1}`, ",")}] }`)}\n.t9: { script: [pytest] }\nj: { extends: .t0 }`,
  ),
  "CircleCI commands that double": circle(
    `${CIRCLE_JOB}commands:\n${doubling(
      (n, m) => `  c${n}: { steps: [c${m}, c${m}] }`,
      (n) => `  c${n}: { steps: [run: pytest] }`,
    )}`,
  ),
  "Azure templates that double": azure(
    "steps: [template: t0.yml]",
    doublingFiles(
      (n) => `t${n}.yml`,
      (n) => `steps: [template: t${n}.yml, template: t${n}.yml]`,
      "steps: [script: pytest]",
    ),
  ),
  "a shell string that doubles": shell(`a=x\n${"a=$a$a\n".repeat(LEVELS)}pytest $a`),
  "a shell array that doubles": shell(`a=(x)\n${'a+=("${a[@]}")\n'.repeat(LEVELS)}pytest "\${a[@]}"`),
  "arguments that double": shell(`set -- x\n${'set -- "$@" "$@"\n'.repeat(LEVELS)}pytest "$@"`),
  "a replacement that squares": shell(`a=xx\n${"a=${a//x/$a}\n".repeat(LEVELS)}pytest $a`),
  "output that doubles": shell(`a=x\n${'a=$(echo "$a"; echo "$a")\n'.repeat(LEVELS)}pytest $a`),
  "a file that doubles": shell(`echo x > a\n${"cat a a > b; cat b b > a\n".repeat(LEVELS)}pytest $(cat a)`),
  "braces that double": shell(
    `pytest ${"{a,b}".repeat(LEVELS)} {1..999999999} $(seq 999999999) $(printf '%999999999s' a)`,
  ),
  "a job's variable that doubles": job(
    `    env: { A: x }\n    steps:\n${times(LEVELS, () => '      - run: echo "A=${{ env.A }}${{ env.A }}" >> $GITHUB_ENV')}\n      - run: pytest $A`,
  ),
  "a make variable that doubles": make(`A := x\n${"A := $(A) $(A)\n".repeat(LEVELS)}t0:\n\tpytest $(A)`),
  "lazy make variables that double": make(
    `${doubling(
      (n, m) => `A${n} = $(A${m})$(A${m})`,
      (n) => `A${n} =`,
    )}\nt0:\n\tpytest $(A0)`,
  ),
  "a just variable that doubles": step("just t0", {
    justfile: `${doubling(
      (n, m) => `a${n} := a${m} + a${m}`,
      (n) => `a${n} := "x"`,
    )}\nt0:\n  pytest {{a0}}`,
  }),
  "a Task variable that doubles": step("task t0", {
    "Taskfile.yml": `version: 3\nvars:\n  A0: x\n${times(LEVELS, (n) => `  A${n + 1}: "{{.A${n}}}{{.A${n}}}"`)}\ntasks: { t0: "pytest {{.A${LEVELS}}}" }`,
  }),
  "a tox setting that doubles": step("tox -e a", {
    "tox.ini": `[testenv]\ncommands = pytest {[s]a0}\n[s]\n${times(9, (n) => `a${n} = ${`{[s]a${n + 1}}`.repeat(20)}`)}\na9 = x`,
  }),
  "a GitLab variable that doubles": gitlab(
    `variables:\n${doubling(
      (n, m) => `  A${n}: $A${m}$A${m}`,
      (n) => `  A${n}: x`,
    )}\nj: { script: pytest $A0 }`,
  ),
  "an Azure variable that doubles": azure(
    `variables:\n${doubling(
      (n, m) => `  A${n}: $(A${m})$(A${m})`,
      (n) => `  A${n}: x`,
    )}\nsteps: [script: pytest $(A0)]`,
  ),
  "a Dockerfile variable that doubles": step("docker build .", {
    Dockerfile: `FROM x\nENV A=x\n${"ENV A=$A$A\n".repeat(LEVELS)}RUN pytest $A`,
  }),
  "Python values that double": python(
    `a = "x"\nb = ["x"]\n${"a = a + a\nb = b + b\nb.extend(b)\n".repeat(LEVELS)}subprocess.run(["pytest", a, "x" * 999999999, *b, *range(999999999)], check=True)`,
  ),
  "JavaScript values that double": node(
    `let a = "x", b = [a];\n${"a = `${a}${a}`; b = [...b, ...b];\n".repeat(LEVELS)}execSync("pytest " + a + b.join(" ") + "x".repeat(999999999))`,
  ),
  "lists that nest and double": node(
    `let b = ["x"];\n${"b = [b, b];\n".repeat(LEVELS)}execSync("pytest " + b); execSync("pytest " + JSON.stringify(b.flat(99)))`,
  ),
  "PowerShell values that double": pwsh(
    `$a = "x"; $b = @(1)\n${'$a = "$a$a"; $b += $b\n'.repeat(LEVELS)}pytest $a @b (1..999999999) ("x" * 999999999)`,
  ),
  "a batch variable that doubles": cmd(
    `set a=x\n${"set a=%a%%a%\n".repeat(LEVELS)}for /l %%i in (1,1,999999999) do pytest %a%`,
  ),
};
