import { CI } from "../support/scratch.ts";
import {
  ALIAS_BOMB,
  azure,
  calling,
  circle,
  CIRCLE_JOB,
  cmd,
  composite,
  gitlab,
  job,
  make,
  nested,
  node,
  pwsh,
  python,
  ruby,
  scripts,
  shell,
  step,
  times,
  uses,
} from "./builders.ts";

/** Files that nest too deep, and programs that call themselves. */
export const DEPTHS = {
  "aliases in a workflow": { [CI]: ALIAS_BOMB },
  "aliases in a Taskfile": step("task t0", { "Taskfile.yml": ALIAS_BOMB }),
  "aliases to a long script": gitlab(
    `.a0: &a0 "${"echo a;".repeat(20_000)}"\n${times(18, (n) => `.a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}\nj: { script: *a15 }`,
  ),
  "deep YAML": { [CI]: `a: ${nested("[", "", "]")}` },
  "deep block YAML": { [CI]: `${"- ".repeat(5000)}a` },
  "YAML that is deep through aliases": gitlab(
    `.a0: &a0 [pytest]\n${times(1300, (n) => `.a${n + 1}: &a${n + 1} [*a${n}]`)}\nj: { script: *a1300 }`,
  ),
  "deep JSON": step("npm test", { "package.json": nested("[", "", "]", 100_000) }),
  "deep TOML keys": step("pytest", { "pyproject.toml": `[tool.pytest.${times(20_000, () => "a", ".")}]\nb = 1` }),
  "deep XML": step("mvn test", { "pom.xml": `<project>${nested("<a>", "", "</a>", 50_000)}</project>` }),
  "deep subshells": shell(nested("( ", "pytest", " )")),
  "deep groups": shell(nested("{ ", "pytest", "; }")),
  "deep substitutions": shell(nested("echo $(", "pytest", ")")),
  "deep quoted substitutions": shell(nested('echo "$(', "pytest", ')"')),
  "deep ifs": shell(nested("if a; then ", "pytest", "; fi")),
  "deep defaults": shell(`pytest ${nested("${a:-", "x", "}")}`),
  "deep arithmetic": shell(`pytest $((${nested("(", "1", ")")}))`),
  "long arithmetic": shell(`pytest $((${"1+".repeat(50_000)}1))`),
  "deep tests": shell(`[[ ${nested("( ", "-f a", " )")} ]] && pytest`),
  "long test": shell(`[ ${"! ".repeat(50_000)}-f a ] && pytest`),
  "deep braces": shell(`pytest ${nested("{a,", "b", "}")}`),
  "deep wrappers": shell(`${"env ".repeat(5000)}pytest`),
  "long and-list": shell(`pytest${" && true".repeat(20_000)}`),
  "deep expression": job(`    steps:\n      - if: ${nested("(", "true", ")")}\n        run: pytest`),
  "long expression": job(`    steps:\n      - if: ${times(5000, (n) => `env.a${n}`, " || ")}\n        run: pytest`),
  "expression that doubles": job(
    `    steps:\n      - run: pytest \${{ ${nested("format('{0}{0}', ", "'a'", ")", 40)} }}`,
  ),
  "unclosed expressions": step(`pytest ${"${{ ".repeat(50_000)}`),
  "deep GitLab rule": gitlab(`j: { script: pytest, rules: [{ if: '${nested("(", "$A", ")")}' }] }`),
  "long GitLab rule": gitlab(`j: { script: pytest, rules: [{ if: '${times(20_000, () => "$A", " || ")}' }] }`),
  "deep Azure condition": azure(`steps:\n- script: pytest\n  condition: ${nested("not(", "true", ")")}`),
  "deep make functions": make(`t0:\n\tpytest ${nested("$(strip ", "a", ")")}`),
  "deep make conditions": make(`${nested("ifdef A\n", "", "endif\n")}t0:\n\tpytest`),
  "deep just expression": step("just t0", { justfile: `a := ${nested("(", '"a"', ")")}\nt0:\n  pytest {{a}}` }),
  "deep Task template": step("task t0", {
    "Taskfile.yml": `version: 3\ntasks: { t0: "${nested("{{if true}}", "pytest", "{{end}}")}" }`,
  }),
  "deep Python": python(`x = ${nested("[", "", "]")}\nsubprocess.run(["pytest"], check=True)`),
  "long Python sum": python(`x = ${"1 + ".repeat(20_000)}1\nsubprocess.run(["pytest"], check=True)`),
  "deep JavaScript": node(`x = ${nested("[", "", "]")}; execSync("pytest")`),
  "long JavaScript chain": node(`x${".a()".repeat(20_000)}; execSync("pytest")`),
  "deep Ruby": ruby(`x = ${nested("[", "", "]")}\nsystem("pytest") or exit 1`),
  "deep PowerShell": pwsh(nested("& {", "pytest", "}")),
  "long PowerShell sum": pwsh(`$a = ${"1 + ".repeat(20_000)}1; pytest`),
  "a script that calls itself": shell("bash t.sh\npytest"),
  "a script that calls itself twice with new arguments": shell('bash t.sh "a$1"\nbash t.sh "b$1"\npytest'),
  "a script that sources itself": shell(". ./t.sh\n. ./t.sh\npytest"),
  "functions that call each other": shell("f() { g; g; }\ng() { f; f; }\nf\npytest"),
  "a fork bomb": shell(":() { : | : & }; :\npytest"),
  "an eval of itself": shell('a=\'eval "$a"; eval "$a"\'\neval "$a"\npytest'),
  "a trap that sets itself off": shell("trap 'false; exit 1' ERR EXIT\npytest"),
  "a variable that names itself": shell("a=a\ndeclare -n b=b\npytest $((a + 1)) ${!a} $b"),
  "package scripts that call each other": scripts({ t0: "npm run t1", t1: "npm run t0 && pytest" }),
  "targets that need each other": make("t0: t1\n\tpytest\nt1: t0\n\t$(MAKE) t0"),
  "a makefile that includes itself": make("include Makefile Makefile\nt0:\n\tpytest"),
  "a make variable that holds itself": make("A = $(A) $(A)\nf = $(call f)$(call f)\nt0:\n\tpytest $(A) $(call f)"),
  "pattern rules without end": make("%: %.a\n\tpytest\n%: %.b\n\tpytest\n%.a: %.a.a\n\tpytest"),
  "recipes that need each other": step("just t0", {
    justfile: "import 'justfile'\nmod m 'justfile'\nt0: t1\n  pytest\nt1: t0\n  just t0",
  }),
  "tasks that need each other": step("task t0", {
    "Taskfile.yml":
      "version: 3\nincludes: { a: Taskfile.yml, b: Taskfile.yml }\ntasks: { t0: { deps: [t1], cmds: [pytest] }, t1: { cmds: [{ task: t0 }] } }",
  }),
  "tox settings that hold each other": step("tox -e a", {
    "tox.ini":
      "[testenv:a]\ncommands = {[testenv:b]commands} {[testenv:b]commands}\n[testenv:b]\ncommands = {[testenv:a]commands}",
  }),
  "a cargo alias of itself": step("cargo a", { ".cargo/config.toml": '[alias]\na = "b"\nb = "a"' }),
  "stages built from each other": step("docker build .", {
    Dockerfile: "FROM b AS a\nRUN pytest\nFROM a AS b\nCOPY --from=b a a\n",
  }),
  "services that extend each other": step("docker compose run a", {
    "compose.yml":
      "include: [compose.yml]\nservices: { a: { extends: b, depends_on: [b] }, b: { extends: a, depends_on: [a] } }",
  }),
  "a Maven module of itself": step("mvn test", {
    "pom.xml":
      "<project><parent><relativePath>pom.xml</relativePath></parent><properties><a>${a}${a}</a></properties><name>${a}</name><modules><module>.</module><module>./</module></modules></project>",
  }),
  "an action that uses itself": uses("./a", { "a/action.yml": composite("{ uses: ./a }", "{ uses: ./a }") }),
  "a workflow that calls itself": { [CI]: calling("ci.yml", "ci.yml") },
  "jobs that need each other": job("    needs: b\n    steps: [run: pytest]\n  b: { needs: a, steps: [run: pytest] }"),
  "GitLab files that include each other": gitlab("include: [b.yml]\nj: { script: pytest }", {
    "b.yml": "include: [.gitlab-ci.yml]",
  }),
  "GitLab jobs that extend each other": gitlab(
    "a: { extends: b, script: !reference [b, script] }\nb: { extends: a, script: !reference [a, script] }",
  ),
  "a GitLab pipeline that triggers itself": gitlab(
    "a: { trigger: { include: .gitlab-ci.yml } }\nb: { trigger: { include: .gitlab-ci.yml } }\nc: { script: pytest }",
  ),
  "CircleCI commands that call each other": circle(
    `${CIRCLE_JOB}commands: { c0: { steps: [c1, c1] }, c1: { steps: [c0] } }`,
  ),
  "an Azure template of itself": azure("steps: [template: t.yml]", {
    "t.yml": "steps: [template: t.yml, template: t.yml]",
  }),
  "Python that calls itself": python('def f(n):\n  f(n + 1)\n  f(n + 2)\nf(0)\nsubprocess.run(["pytest"], check=True)'),
  "a Python class of itself": python(
    'class A: pass\nA.a = A\nx = []\nx.append(x)\nsubprocess.run(["pytest", str(x), f"{x}"], check=x == x)',
  ),
  "JavaScript that calls itself": node(
    'const f = () => [f(), f()]; f(); const a = []; a.push(a); execSync("pytest " + a.flat(Infinity))',
  ),
  "PowerShell that calls itself": pwsh("function f { f; f }\nf\npytest"),
  "a batch file that calls itself": cmd("call t.bat a%1\ncall t.bat b%1\npytest"),
};
