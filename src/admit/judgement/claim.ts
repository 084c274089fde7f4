import { answersTo, type TestResult } from "../results/result.ts";
import type { Row } from "../spec.ts";
import type { Trial } from "../trial.ts";
import { mismatch } from "./designated.ts";

/** What a row's trials are held to. */
export interface Claim extends Pick<Row, "expect" | "tests" | "controls"> {
  readonly tripwires: readonly string[];
  /** The start of the canaries' names, if the runner has them. */
  readonly token: string | undefined;
  readonly skipsUnselected: boolean;
  readonly oracle: readonly string[];
  readonly changed: readonly string[];
  readonly setAside: readonly string[];
}

export const canariesOf = ({ tests }: Trial, { token }: Claim, ending: "_fails" | "_passes"): TestResult[] =>
  token === undefined ? [] : tests.filter(({ id }) => id.endsWith(token + ending));

/** The results that the command selected, without the canaries. */
export const testsOf = ({ tests }: Trial, { token, skipsUnselected }: Claim): TestResult[] =>
  tests.filter(({ id, status }) => !(token && id.includes(token)) && !(skipsUnselected && status === "skipped"));

export const expectedOf = (baseline: Trial, claim: Claim): TestResult[] =>
  testsOf(baseline, claim).filter((test) =>
    claim.tests.length > 0 ? claim.tests.some((name) => answersTo(test, name)) : test.inOracle,
  );

export const designatedOf = (baseline: Trial, claim: Claim): TestResult | undefined =>
  expectedOf(baseline, claim).find((test) => claim.expect && test.status === "failed" && !mismatch(test, claim.expect));

/** A control must be there and pass. */
export const brokenControls = (trial: Trial, claim: Claim): string[] =>
  claim.controls.filter((name) => {
    const results = trial.tests.filter((test) => answersTo(test, name));
    return results.length === 0 || results.some(({ status }) => status !== "passed");
  });

/** A panic or an exit in the failing test leaves the later ones unreported. Only the run with canaries can tell. */
export const ranToItsEnd = (trial: Trial, claim: Claim): boolean =>
  trial.problems.length === 0 && canariesOf(trial, claim, "_fails").length > 0;
