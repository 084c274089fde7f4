import type { Location } from "../../../repo/source.ts";
import type { Cause } from "../../fate.ts";
import type { Run } from "./run.ts";
import { optionsOf, ownOrigin, stringOf, type Value } from "./values.ts";
import { basisOf } from "./verdict.ts";

/** Words that announce a failed check, whatever the script is called. */
const VERDICT = /\bFAIL(ED|URE)?\b(?! [tT][oO]\b)|::error\b|\b([cC]hecks?|[vV]alidation|[tT]ests?) failed\b/;
/** Words that do so in a script which says that it checks. */
const COMPLAINT = /(?<!\b(no|0|without|any) )\b(errors?|fail(ed|ures?)?(?! to)|invalid|violations?)\b(?!: 0)|[❌✗✖✘]/i;

/**
 * The script has found a problem, by a test of values with this origin, and lets it go. That is reported only if it
 * turns out to have no way to fail.
 */
export function noteSwallowed(run: Run, origin: string, cause: Cause, at: Location, detail: string): void {
  if (basisOf(origin) === "assertion") run.study.seen.swallowed.push({ cause, at, detail });
}

/** `isError` is set where the text is logged at the level of an error. */
export function notePrinted(run: Run, values: readonly Value[], at: Location, isError: boolean): void {
  const isChecker = run.study.purpose === "check";
  const complains = (value: Value): boolean => {
    const text = stringOf(value) ?? "";
    return VERDICT.test(text) || (isChecker && COMPLAINT.test(text));
  };
  // In `print("PASS" if ok else "FAIL")` the test is in the value.
  const chosen = values.find((value) => value.type === "opaque" && optionsOf(value).some(complains));
  if (!chosen && !(isError && isChecker) && !values.some(complains)) return;
  const detail = "the script prints the problem that it found and still exits with 0";
  noteSwallowed(run, run.guard + (chosen ? ownOrigin(chosen) : ""), "forced-exit", at, detail);
}
