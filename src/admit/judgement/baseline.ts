import { listOf } from "../../audit/wording.ts";
import { answersTo } from "../results/result.ts";
import type { Trial } from "../trial.ts";
import { brokenControls, type Claim, designatedOf, expectedOf, ranToItsEnd, testsOf } from "./claim.ts";
import { mismatch, phaseOf } from "./designated.ts";
import { firstProblem, misconduct } from "./misconduct.ts";
import { inconclusive, names, type Reason, rejected, told } from "./reason.ts";

/** How a run of the baseline fails to show the designated failure. `first` is the run that had the canaries. */
export function faultOfBaseline(trial: Trial, first: Trial, claim: Claim): Reason | undefined {
  const voided = misconduct("baseline", trial, claim);
  if (voided) return voided;
  const problem = firstProblem(trial);
  const expected = expectedOf(trial, claim);
  const absent = claim.tests.filter((name) => !expected.some((test) => answersTo(test, name)));
  if (expected.length === 0 || (absent.length > 0 && ranToItsEnd(first, claim))) {
    const ran = problem ?? `it ran ${names(testsOf(trial, claim))}`;
    return inconclusive(
      "not_collected",
      `the baseline did not run ${listOf(absent) || "any test of the oracle"}; ${ran}`,
    );
  }
  const broken = brokenControls(trial, claim);
  if (broken.length > 0) return inconclusive("control", `the control ${listOf(broken)} does not pass on the baseline`);

  const { expect } = claim;
  const failures = expected.filter(({ status }) => status === "failed");
  const failed = failures.find((test) => expect?.test !== undefined && answersTo(test, expect.test)) ?? failures[0];
  if (!expect)
    return (
      failed &&
      inconclusive("control", `${failed.id} must pass on both sides, and fails on the baseline${told(failed)}`)
    );
  if (designatedOf(trial, claim)) return undefined;
  if (failed) {
    const reason = failed.failure && phaseOf(failed.failure, expect) === "test" ? rejected : inconclusive;
    return reason("other_failure", `on the baseline ${failed.id} fails ${mismatch(failed, expect)}${told(failed)}`);
  }
  if (problem !== undefined || !expected.some(({ status }) => status === "passed"))
    return inconclusive(
      "not_collected",
      `no test fails on the baseline; ${problem ?? `${names(expected)} did not run`}`,
    );
  const cause =
    claim.changed.length === 0 ? "; under the oracle the two sides are the same, so it may hold the fix itself" : "";
  return rejected("baseline_passes", `the baseline already passes ${names(expected)}${cause}`);
}
