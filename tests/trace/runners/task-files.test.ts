import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { chains, fates, traceStep } from "../../support/trace.ts";
import { describeRunner } from "./runner-cases.ts";

const yaml = (tasks, top = {}) => stringify({ version: "3", ...top, tasks });
const taskfile = (tasks, top = {}, others = {}) => ({ "Taskfile.yml": yaml(tasks, top), ...others });
const only = (task, top) => taskfile({ default: task }, top);

// prettier-ignore
describeRunner("Task", ["task"], [
  ["a sequence stops", "task", only({ cmds: ["pytest; echo done"] }), "gates"],
  ["a pipe", "task", only(["pytest | cat"]), "lost pipe"],
  ["pipefail", "task", only("pytest | cat", { set: ["pipefail"] }), "gates"],
  ["ignore_error on a command", "task", only({ cmds: [{ cmd: "pytest", ignore_error: true }] }), "lost ignored"],
  ["ignore_error on a task", "task", only({ cmd: "pytest", ignore_error: true }), "lost ignored"],
  ["ignore_error and a dependency", "task", taskfile({ default: { deps: ["a"], ignore_error: true }, a: "pytest" }), "gates"],
  ["ignore_error and a called task", "task", taskfile({ default: { cmds: [{ task: "a" }], ignore_error: true }, a: "pytest" }), "lost ignored"],
  ["ignore_error on a call", "task", taskfile({ default: [{ task: "a", ignore_error: true }], a: "pytest" }), "lost ignored"],
  ["defer", "task", only([{ defer: "pytest" }, "true"]), "lost ignored"],
  ["variables of a call", "task", taskfile({ default: [{ task: "a", vars: { T: "pytest" } }], a: "{{.T}}" }, { vars: { T: "true" } }), "gates"],
  ["the command line", "task T=true", only("{{.T}}", { vars: { T: "pytest" } }), "absent"],
  ["a default", "task", only("{{.T}}", { vars: { T: '{{.T | default "pytest"}}' } }), "gates"],
  ["a conditional", "M=a task", only('pytest {{- if and .M (eq .M "a")}} || true{{else}} -x{{end}}'), "lost or-fallback"],
  ["CLI_ARGS", "task -- pytest", only("env {{.CLI_ARGS}}"), "gates"],
  ["a variable from a command", "task", only("{{.T}}", { vars: { T: { sh: "echo pytest" } } }), "gates"],
  ["env", "task", only({ env: { T: "pytest" }, cmd: "$T" }), "gates"],
  ["for", "task", only([{ for: ["true", "pytest"], cmd: "{{.ITEM}}" }]), "gates"],
  ["for over a variable", "task", only([{ for: { var: "L", as: "T" }, cmd: "{{.T}}" }], { vars: { L: "true pytest" } }), "gates"],
  ["a precondition", "task", only({ preconditions: [{ sh: "pytest" }] }), "gates"],
  ["a status that always holds", "task", only({ status: ["true"], cmd: "pytest" }), "never_runs task-not-run"],
  ["sources", "task", only({ sources: ["*.yml"], cmd: "pytest" }), "gates"],
  ["another platform", "task", only({ platforms: ["windows"], cmd: "pytest" }), "absent"],
  ["a wildcard", "task run:pytest", taskfile({ "run:*": "{{index .MATCH 0}}" }), "gates"],
  ["an include", "task w:a", taskfile({}, { includes: { web: { taskfile: "web", dir: "web", aliases: ["w"] } } }, { "web/Taskfile.yml": yaml({ a: [{ task: "b" }], b: "sh t" }), "web/t": "pytest" }), "gates"],
  ["--dry", "task --dry", only("pytest"), "never_runs skipped"],
]);

const mise = (text, others = {}) => ({ "mise.toml": `${text}\n`, ...others });

// prettier-ignore
describeRunner("mise", ["mise"], [
  ["a sequence stops", "mise run a", mise('tasks.a = "pytest; echo done"'), "gates"],
  ["a pipe", "mise a", mise('[tasks.a]\nrun = ["true", "pytest | cat"]'), "lost pipe"],
  ["a shell of its own", "mise run a", mise('[tasks.a]\nshell = "bash -c"\nrun = "pytest; echo done"'), "lost sequence"],
  ["a shebang", "mise run a", mise('[tasks.a]\nrun = """\n#!/bin/bash\npytest\necho done\n"""'), "lost sequence"],
  ["depends with a wildcard", "mise run a", mise('[tasks.a]\ndepends = ["b:*"]\n[tasks."b:c"]\nrun = "pytest"'), "gates"],
  ["arguments", "mise run b ::: a pytest", mise('tasks.a = "env"\ntasks.b = "true"'), "gates"],
  ["variables", "mise run a", mise('vars.t = "py"\nenv.E = "test"\ntasks.a = "{{vars.t}}$E"'), "gates"],
  ["a file task", "mise run ci:a", mise('tasks.b = "pytest"', { "mise-tasks/ci/a": '#!/bin/sh\n#MISE depends=["b"]\ntrue\n' }), "gates"],
  ["exec", "mise exec -- pytest", mise(""), "gates"],
], { MISE_TRUSTED_CONFIG_PATHS: "/", MISE_OFFLINE: "1" });

const composer = (scripts) => ({ "composer.json": JSON.stringify({ scripts }, undefined, 2) });

// prettier-ignore
describeRunner("Composer", ["composer"], [
  ["a list stops", "composer test", composer({ test: ["Composer\\Config::disableProcessTimeout", "pytest", "true"] }), "gates"],
  ["a sequence", "composer run-script test", composer({ test: "pytest; true" }), "lost sequence"],
  ["a reference with arguments", "composer ci", composer({ ci: "@go pytest", go: "env" }), "gates"],
  ["arguments after --", "composer go -- pytest", composer({ go: "env" }), "gates"],
  ["@putenv", "composer go", composer({ go: ["@putenv T=pytest", "$T"] }), "gates"],
  ["a script that only prints", "composer test", composer({ test: "echo none" }), "never_runs no-input"],
], { COMPOSER_ALLOW_SUPERUSER: "1", COMPOSER_DISABLE_NETWORK: "1" });

const cargoMake = (text) => ({ "Makefile.toml": `[config]\nskip_core_tasks = true\n${text}\n` });

// prettier-ignore
describeRunner("cargo-make", ["makers"], [
  ["a dependency", "makers a", cargoMake('[tasks.a]\ndependencies = ["b"]\n[tasks.b]\ncommand = "env"\nargs = ["pytest"]'), "gates"],
  ["ignore_errors", "makers a", cargoMake('[tasks.a]\ncommand = "pytest"\nignore_errors = true'), "lost ignored"],
  ["a script stops", "makers a", cargoMake('[tasks.a]\nscript = ["pytest", "echo done"]'), "gates"],
  ["a script with a shebang", "makers a", cargoMake('[tasks.a]\nscript = ["#!/bin/bash", "pytest", "echo done"]'), "lost sequence"],
  ["extend and run_task", "makers a", cargoMake('[tasks.a]\nextend = "b"\n[tasks.b]\nrun_task = "c"\n[tasks.c]\ncommand = "pytest"'), "gates"],
]);

describe("commands that need a network or a toolchain", () => {
  test.for([
    ["composer install && composer validate --strict", composer({ "post-install-cmd": "pytest" }), ["composer gates"]],
    ["composer test", composer({ test: "@php phpunit" }), ["phpunit gates"]],
    ["composer test", composer({ test: "App\\Checks::run" }), ["composer untraced unsupported-syntax"]],
    ["mise install", mise(""), []],
    ["task nothing", only("pytest"), ["task untraced unknown-task"]],
  ])("%s", ([command, files, expected]) => {
    expect(fates(traceStep(command, files))).toEqual(expected);
  });

  test("a Cargo alias is a hop", () => {
    const files = { ".cargo/config.toml": '[alias]\nci = "t --locked"\nt = ["test"]\n' };
    expect(chains(traceStep("cargo +stable ci", files))).toEqual([
      "step:1 > .cargo/config.toml:2 > .cargo/config.toml:3",
    ]);
  });
});
