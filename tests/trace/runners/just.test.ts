import { describe, expect, test } from "vitest";
import { chains, fates, traceStep } from "../../support/trace.ts";
import { describeRunner } from "./runner-cases.ts";

const justfile = (text, others = {}) => ({ justfile: `${text}\n`, ...others });
const recipe = (...lines) => justfile(`test:\n  ${lines.join("\n  ")}`);

// prettier-ignore
describeRunner("just", ["just"], [
  ["a line of its own", "just", recipe("pytest", "", "echo done"), "gates"],
  ["a dash", "just test", recipe("@-pytest"), "lost ignored"],
  ["a sequence across a backslash", "just test", recipe("pytest; \\", "  echo done"), "lost sequence"],
  ["a pipe", "just test", recipe("pytest | cat"), "lost pipe"],
  ["pipefail in set shell", "just", justfile('set shell := ["bash", "-euo", "pipefail", "-c"]\na:\n  pytest | cat'), "gates"],
  ["a shebang", "just test", recipe("#!/usr/bin/env bash", "pytest", "echo done"), "lost sequence"],
  ["a shebang with -e", "just test", recipe("#!/usr/bin/env -S bash -e", "pytest", "echo done"), "gates"],
  ["a script recipe", "just --unstable", justfile("[script]\na:\n  pytest\n  echo done"), "gates"],
  ["a script recipe's own shell", "just --unstable", justfile("[private, script('bash')]\na:\n  pytest\n  echo"), "lost sequence"],
  ["a dependency with arguments", "just a", justfile("a: (b 'py' + 'test')\nb tool:\n  {{ tool }}"), "gates"],
  ["a later dependency", "just a", justfile("a: && b # why\n  true\nb:\n  pytest"), "gates"],
  ["--no-deps", "just --no-deps a", justfile("a: b\nb:\n  pytest"), "absent"],
  ["two recipes", "just a x b", justfile("a one:\n  true\nb tool='pytest':\n  {{tool}}"), "gates"],
  ["variadic parameters", "just a env pytest -x", justfile("a +words:\n  {{words}}"), "gates"],
  ["positional arguments", "just a pytest", justfile('set positional-arguments\na *words:\n  "$@"'), "gates"],
  ["exports", "just", justfile('export A := "py"\na $B="test":\n  $A$B'), "gates"],
  ["an override", "just tool=true", justfile("tool := 'pytest'\na:\n  {{tool}}"), "absent"],
  ["--set", "just --set tool pytest a", justfile("tool := 'true'\na:\n  {{tool}}"), "gates"],
  ["a conditional", "M=b just", justfile("t := if env('M', '') == 'a' { '' } else if env('M') =~ 'b' {\n '|| true'\n} else { '' }\na:\n  pytest {{t}}"), "lost or-fallback"],
  ["a backtick", "just", justfile("x := `pytest`\na:\n  true"), "gates"],
  ["literal braces", "just", recipe("echo '{{{{x}}' && pytest"), "gates"],
  ["an alias", "just t", justfile("alias t := test\ntest:\n  pytest"), "gates"],
  ["a recipe for another system", "just a", justfile("[unix]\na:\n  pytest\n[windows]\na:\n  true"), "gates"],
  ["an import", "just a", justfile("import 'x/more.just'\nimport? 'none'", { "x/more.just": "a:\n  pytest\n" }), "gates"],
  ["a module", "just m::a", justfile("mod m", { "m/mod.just": "a:\n  sh t\n", "m/t": "pytest" }), "gates"],
  ["a folder before the name", "just m/a", { "m/justfile": "a:\n  pytest\n" }, "gates"],
  ["a working folder", "just", justfile("[working-directory: 'm']\na:\n  sh t", { "m/t": "pytest" }), "gates"],
  ["just within just", "just", justfile("a:\n  {{quote(just_executable())}} b\nb:\n  -pytest"), "lost ignored"],
  ["--dry-run", "just -n", recipe("pytest"), "never_runs skipped"],
]);

describe("just, where it cannot be run", () => {
  // prettier-ignore
  test.for([
    ["an undecided conditional", "just", justfile("a:\n  pytest {{ if arch() == 'arm' { '|| true' } else { '' } }}"), ["pytest untraced depends-on-unknown"]],
    ["an unknown recipe", "just nothing", recipe("pytest"), ["just untraced unknown-task"]],
    ["a syntax error", "just", justfile("a := ("), ["just untraced unreadable-file"]],
    ["a listing", "just --list", recipe("pytest"), []],
  ])("%s", ([, command, files, expected]) => {
    expect(fates(traceStep(command, files))).toEqual(expected);
  });

  test("the chain passes through each recipe", () => {
    expect(chains(traceStep("just", justfile("a: b\n\nb:\n  true\n  pytest")))).toEqual([
      "step:1 > justfile:1 > justfile:3 > justfile:5",
    ]);
  });
});
