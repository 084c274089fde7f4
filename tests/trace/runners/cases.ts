import { describe, expect, test } from "vitest";
import { requirePrograms } from "../../support/programs.ts";
import { runForReal } from "../../support/real-run.ts";
import { fates, traceStep } from "../../support/trace.ts";

/** Each case is a command, the repository's files, and the fates of all its checks in any order. */
export function traced(title, cases, options) {
  test.for(cases)(`${title} %#: %s`, ([command, files, expected]) => {
    expect(fates(traceStep(command, files, options)).toSorted()).toEqual(expected.toSorted());
  });
}

/**
 * Each case is a name, a command, the repository's files, and what becomes of a failing pytest: `gates`, `lost` or
 * `never_runs`, then the cause if there is a finding. The tracer and the real programs must both agree with it.
 * `setup` is shell text that readies the real run.
 */
export function tracedAndRun(programs, cases, setup = ":") {
  describe.for(cases)(`${programs[0]}: %s`, ([, command, files, expected]) => {
    test("traced", () => {
      const checks = traceStep(command, files).checks.filter(({ kind }) => kind === "test");
      const found = fates({ checks });
      expect(found.map((fate) => fate.replace(/^\S+ /, ""))).toEqual(expected === "never_runs" ? [] : [expected]);
    });

    test("run", (context) => {
      requirePrograms(context, ...programs);
      const { outcome, log } = runForReal(["bash", "-ec", `export HOME="$PWD/../home"; ${setup}; ${command}`], files);
      expect({ outcome, log }).toEqual({ outcome: expected.split(" ")[0], log });
    });
  });
}
