import { describe, expect, test } from "vitest";
import { auditFiles } from "../../support/audit.ts";
import { requirePrograms } from "../../support/programs.ts";
import { runForReal } from "../../support/real-run.ts";

/** Runs items the way that GitLab Runner's bash does: printed one by one, inside one `eval` at the end of a pipe. */
function runLikeTheRunner(items, testsEachItem) {
  const after = testsEachItem ? ['code=$?; [ "$code" -eq 0 ] || exit "$code"'] : [];
  const body = items.flatMap((item) => ["echo next item", item, ...after]).join("\n");
  return runForReal(["bash", "-c", 'set -eo pipefail; : | eval "$1"; exit 0', "runner", body], {}).outcome;
}

describe.each([
  [["pytest", "echo done"], false, "gates"],
  [["pytest | tee log", "echo done"], false, "gates"],
  [["pytest && echo ok"], false, "gates"],
  [["pytest && echo ok", "echo done"], false, "lost"],
  [["pytest && echo ok", "echo done"], true, "gates"],
  [["pytest\necho done"], false, "gates"],
  [["set +e", "pytest", "echo done"], false, "lost"],
  [["set +e", "pytest", "echo done"], true, "gates"],
  [["set +e", "pytest", "exit $?"], false, "lost"],
  [["set +e", "pytest; exit $?"], false, "gates"],
  [["pytest || failed=1", 'exit "${failed:-0}"'], false, "gates"],
])("%j, with each item's status tested: %s", (script, testsEachItem, expected) => {
  test("is traced", () => {
    const unit = { script, variables: { FF_ENABLE_BASH_EXIT_CODE_CHECK: testsEachItem } };
    const { edges } = auditFiles({ ".gitlab-ci.yml": JSON.stringify({ unit }, null, 2) });
    expect(edges.flatMap(({ checks }) => checks).map(({ outcome }) => outcome)).toEqual([expected]);
  });

  test("in real bash", (context) => {
    requirePrograms(context, "bash");
    expect(runLikeTheRunner(script, testsEachItem)).toBe(expected);
  });
});
