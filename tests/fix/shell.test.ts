import { describe, expect, test } from "vitest";
import { auditFiles, falseGreens } from "../support/audit.ts";
import { requirePrograms } from "../support/programs.ts";
import { runForReal } from "../support/real-run.ts";
import { repaired, running, versions, WORKFLOW } from "./support.ts";

const CLEAN_UP = "rm -rf build && echo cleaned";
const KEEP = "«→ || check_status=$?»";
const RAISE = '«→\nexit "${check_status:-$?}"»';

/** Script files, which start without `set -e`. */
const POSIX = {
  "a message follows": "pytest«→ || exit»\necho done",
  "another check follows": "pytest«→ || exit» # the suite\nruff check .",
  "two checks and a message": "pytest«→ || exit»\nruff check .«→ || exit»\necho done",
  "two checks on one line": "pytest«→ || exit»; ruff check .«; → && »echo done",
  "a clean-up follows": `pytest${KEEP}\n${CLEAN_UP}${RAISE}`,
  "two checks share one ending": `pytest${KEEP}\nmypy .${KEEP}\n${CLEAN_UP}${RAISE}`,
  "set +e": `set -eu\nset +e\npytest${KEEP}\n${CLEAN_UP}${RAISE}`,
  "a status that is saved and never raised": `pytest\nrc=$?\n${CLEAN_UP}«→\nexit "\${rc:-$?}"»`,
  "exit 0": `pytest${KEEP}\n${CLEAN_UP}\nexit «0→"\${check_status:-0}"»`,
  "a continued line": "pytest \\\n  -q«→ || exit»\necho done",
  "a here-document": "pytest <<END«→ || exit»\ninput\nEND\necho done",
  "a loop": 'for name in a b; do\n  pytest "$name"«→ || exit»\ndone',
  "a loop that cleans up": `for name in a b; do\n  pytest "$name"${KEEP}\n  ${CLEAN_UP}\ndone${RAISE}`,
  "a subshell": `(\n  pytest${KEEP}\n  ${CLEAN_UP}«→\n  exit "\${check_status:-$?}"»\n)`,
  "an and-list": "set -e\npytest && echo passed«→ || exit»\necho done",
  "a tested function": "set -e\nsuite() {\n  pytest«→ || return»\n  echo done\n}\nsuite || exit 1",
  "a tested function that cleans up": `set -e\nsuite() {\n«→  local check_status=\n»  pytest${KEEP}\n  ${CLEAN_UP}«→\n  return "\${check_status:-$?}"»\n}\nsuite || exit 1`,
  "|| true": "set -e\npytest« || true→»\necho done",
  "|| true without set -e": "pytest ||« true→ exit»\necho done",
  "|| true before a clean-up": `set -e\npytest || «true→check_status=$?»\n${CLEAN_UP}${RAISE}`,
  "|| echo": 'pytest || «→{ »echo "red"«→; exit 1; }»',
  "|| a group": 'pytest || {\n  echo "red"«→\n  exit 1»\n}',
  "if without else": "if pytest; then\n  echo green\n«→else\n  exit 1\n»fi",
  "if on one line": "if pytest; then echo green; «→else exit 1; »fi",
  "if not": "if ! pytest; then\n  echo red«→\n  exit 1»\nfi",
  export: 'set -e\n«export →»REPORT="$(pytest)"«→\nexport REPORT»\necho "$REPORT"',
  "export without set -e": '«export →»REPORT="$(pytest)"«→ || check_status=$?\nexport REPORT»\necho "$REPORT"' + RAISE,
  local: 'set -e\nsuite() {\n  local «→out\n  »out=$(pytest)\n  echo "$out"\n}\nsuite',
  "bare wait": `pytest &«→\ncheck_pids="\${check_pids:-} $!"»\nsleep 0 &\n«→for check_pid in \${check_pids:-}; do wait "$check_pid" || check_status=$?; done; »wait${RAISE}`,
  "wait on one line": `pytest & «→check_pids="\${check_pids:-} $!"; for check_pid in \${check_pids:-}; do »wait«→ "$check_pid" || check_status=$?; done; exit "\${check_status:-$?}"»`,
  "wait for two": `pytest &\na=$!\nmypy . &\nb=$!\n«wait→for check_pid in» $a $b«→; do wait "$check_pid" || check_status=$?; done»${RAISE}`,
  "a trap": `trap '${CLEAN_UP}«; exit 0→»' EXIT\npytest`,
  "find -exec": "find . -name '*.sh' «-exec→-print0 | xargs -0 -I{}» pytest {}« \\;→»",
  "sh -c": "sh -c 'pytest«→ || exit»; echo a; echo b'",
  'sh -c "…"': `sh -c "pytest«→ || check_status=\\$?»; ${CLEAN_UP}«→; exit \\"\\\${check_status:-\\$?}\\"»"`,
  "a pipe in sh": "«→bash -o pipefail -c '»pytest | tee log«→'»",
};

const BASH = {
  "a pipe": "«→set -o pipefail\n»pytest | tee log",
  "a pipe without set -e": "«→set -o pipefail\n»pytest | tee log«→ || exit»\necho done",
  "a pipe beside another": "set -e\nls | head -1\n«→(set -o pipefail; »pytest | tee log«→)»",
  "a pipe before a clean-up": `set -e\n«→set -o pipefail\n»pytest | tee log${KEEP}\n${CLEAN_UP}${RAISE}`,
};

const script = (shell, body) => `#!/bin/${shell}\n${body}\n`;
const project = (text) => ({ [WORKFLOW]: running("./check.sh"), "check.sh": text });

describe.for([
  ["sh", "dash", POSIX],
  ["bash", "bash", BASH],
])("in %s", ([shell, program, table]) => {
  const cases = Object.entries(table).map(([name, marked]) => ({ name, ...versions(script(shell, marked)) }));

  test.for(cases)("$name", ({ before, after }) => {
    expect(repaired(project(before))["check.sh"]).toBe(after);
    expect(falseGreens(auditFiles(project(after)))).toEqual([]);
  });

  test.for(cases)("$name, for real", ({ before, after }, context) => {
    requirePrograms(context, program);
    const run = (text, options?) => runForReal([program, "check.sh"], { "check.sh": text }, options);
    const failed = run(after);
    expect(failed.outcome).toBe("gates");
    expect(failed.log.includes("cleaned")).toBe(before.includes("cleaned"));
    expect(run(after, { failing: "", passing: ["pytest", "ruff", "mypy"] }).outcome).toBe("never_runs");
  });
});

test.for(
  Object.entries({
    "a retry": "set -e\nfor try in 1 2 3; do\n  pytest && break\n  sleep 1\ndone\necho done",
    "a list that starts with a question": 'set -e\n[ -n "$CI" ] && pytest && echo passed\necho done',
    "a status that a message reads": 'pytest\necho "status $?"',
    "a fallback that does work": "pytest || touch failed",
    "a branch that does work": "if pytest; then\n  touch passed\nfi",
    "a reader that stops early": "pytest | head -20",
    "a pipe with variables, in sh": 'pytest | tee "$LOG"',
  }),
)("leaves %s alone", ([, body]) => {
  const files = project(script("sh", body));
  expect(falseGreens(auditFiles(files))).not.toEqual([]);
  expect(repaired(files)).toEqual(files);
});

test("gives no pipefail to a bash script that sh runs", () => {
  const files = { [WORKFLOW]: running("sh check.sh"), "check.sh": script("bash", 'pytest | tee "$LOG"') };
  expect(repaired(files)).toEqual(files);
});

test("returns from a sourced file, and does not exit its caller", () => {
  const files = { [WORKFLOW]: running("set +e\nsource check.sh"), "check.sh": "pytest\necho done\n" };
  expect(repaired(files)["check.sh"]).toBe("pytest || return\necho done\n");
});
