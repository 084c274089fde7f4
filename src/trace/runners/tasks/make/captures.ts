import type { Location } from "../../../../repo/source.ts";
import { gates, lost, untraced } from "../../../fate.ts";
import { allOf, type Check, type CheckKind, NOTHING, type Trace } from "../../../trace.ts";
import { Unknown } from "../../../value.ts";

/** A compiler or a search inside a substitution is a probe or a look-up. These kinds are only ever run as checks. */
const DELIBERATE_KINDS = new Set<CheckKind>(["test", "types", "lint", "format", "security", "coverage"]);

/** A command whose output a task file takes, and whose exit status it drops. */
export interface Capture {
  readonly trace: Trace;
  readonly at: Location;
}

/**
 * Adds the checks that ran inside substitutions to the trace of the whole run. Their output or status may still be
 * tested, so `rerun` repeats the run with one of them failing.
 */
export function withCaptures(
  whole: Trace,
  captures: readonly Capture[],
  branchesOnOutput: boolean,
  rerun: (failing: Check) => Trace,
): Trace {
  const detail = "make drops the exit status of `$(shell …)`";
  const checks = captures.flatMap(({ trace, at }) =>
    trace.checks
      .filter(({ basis, kind }) => basis === "tool" && DELIBERATE_KINDS.has(kind))
      .filter(({ fate, signal }) => fate.outcome === "gates" || signal?.stdout !== undefined)
      .map((check): Check => {
        const faulty = rerun(check);
        if (faulty.status !== whole.status) return { ...check, fate: gates(faulty.status) };
        const isRead = faulty.checks.some(({ argv }) => argv.some((arg) => arg.includes(Unknown.report)));
        if (isRead || branchesOnOutput)
          return { ...check, fate: untraced({ code: "verdict-from-output", at, detail }) };
        return check.fate.outcome === "gates" ? { ...check, fate: lost({ cause: "substitution", at, detail }) } : check;
      }),
  );
  return checks.length === 0 ? whole : allOf([whole, { ...NOTHING, checks }]);
}
