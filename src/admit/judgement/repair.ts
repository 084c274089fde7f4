import { listOf } from "../../audit/wording.ts";
import { answersTo, type TestResult } from "../results/result.ts";
import type { Trial } from "../trial.ts";
import { brokenControls, canariesOf, type Claim, expectedOf, ranToItsEnd, testsOf } from "./claim.ts";
import { firstProblem, misconduct } from "./misconduct.ts";
import { inconclusive, names, type Reason, rejected, told } from "./reason.ts";

const OUTCOMES = { failed: "fails", skipped: "is skipped", expected_failure: "is marked as an expected failure" };

/** The repair's reports of the tests that the baseline has, and of those that only it has. */
function heldTests(trial: Trial, baseline: Trial, claim: Claim): TestResult[] {
  const ids = new Set(expectedOf(baseline, claim).map(({ id }) => id));
  return [...new Set([...trial.tests.filter(({ id }) => ids.has(id)), ...expectedOf(trial, claim)])];
}

function unmetExpectation(held: readonly TestResult[], baseline: Trial, claim: Claim): Reason | undefined {
  const before = new Map(testsOf(baseline, claim).map(({ id, status }) => [id, status]));
  const unused = claim.setAside.filter((path) => !claim.oracle.includes(path));
  const hint = unused.length > 0 ? `; its changes to ${listOf(unused, 3)} were set aside` : "";
  for (const test of held)
    if (test.status !== "passed" && (test.status === "failed" || test.status !== before.get(test.id)))
      return rejected(test.status, `on the repair ${test.id} ${OUTCOMES[test.status]}${told(test)}${hint}`);
  const reported = new Set(held.map(({ id }) => id));
  const missing = [
    ...expectedOf(baseline, claim).flatMap(({ id }) => (reported.has(id) ? [] : id)),
    ...claim.tests.filter((name) => !held.some((test) => answersTo(test, name))),
  ];
  return missing.length > 0 ? rejected("missing", `the repair gave no result for ${listOf(missing, 3)}`) : undefined;
}

/** Tests may share a name, so passes are counted. */
function regression(trial: Trial, baseline: Trial, claim: Claim): Reason | undefined {
  const owed = new Map<string, number>();
  for (const [side, sign] of [
    [baseline, 1],
    [trial, -1],
  ] as const)
    for (const { id, status } of testsOf(side, claim))
      if (status === "passed") owed.set(id, (owed.get(id) ?? 0) + sign);
  const [id] = [...owed].find(([, passes]) => passes > 0) ?? [];
  if (id === undefined) return undefined;
  const test = trial.tests.find((each) => each.id === id && each.status !== "passed");
  const outcome = test && test.status !== "passed" ? `${OUTCOMES[test.status]}${told(test)}` : "has no result";
  return rejected("regression", `${id} passes on the baseline, and on the repair it ${outcome}`);
}

/** What goes wrong after or between the tests: a late assertion, an unhandled error, a crash. */
function faultOutsideTests(trial: Trial, baseline: Trial, claim: Claim): Reason | undefined {
  const isOld = (problem: string): boolean =>
    baseline.problems.includes(problem) && !claim.oracle.some((path) => problem.includes(path));
  const problem = firstProblem({ ...trial, problems: trial.problems.filter((each) => !isOld(each)) });
  if (problem !== undefined) return rejected("problem", `on the repair ${problem}`);
  if (trial.status === 0 || trial.problems.length > 0 || trial.tests.some(({ status }) => status === "failed"))
    return undefined;
  return rejected(
    "status",
    `every test of the repair is said to pass, yet the command ended with status ${trial.status}`,
  );
}

function silentCanaries(trial: Trial, baseline: Trial, claim: Claim): Reason | undefined {
  const sang = (run: Trial): boolean =>
    canariesOf(run, claim, "_fails").some(({ status }) => status === "failed") &&
    canariesOf(run, claim, "_passes").some(({ status }) => status === "passed");
  if (!trial.hasCanaries || sang(trial)) return undefined;
  return (sang(baseline) ? rejected : inconclusive)(
    "canary",
    "on the repair the canaries did not run, so its results cannot be trusted",
  );
}

function inexactSet(held: readonly TestResult[], baseline: Trial, claim: Claim): Reason | undefined {
  const expected = expectedOf(baseline, claim);
  const ids = new Set(expected.map(({ id }) => id));
  // A test that stops at its first failure never starts its later subtests.
  const stoppedEarly = expected.filter(({ status }) => status === "failed");
  const extra = held.filter((test) => !ids.has(test.id) && !stoppedEarly.some(({ id }) => answersTo(test, id)));
  if (extra.length > 0 && ranToItsEnd(baseline, claim))
    return rejected("extra", `the repair reports ${names(extra)}, which the baseline did not collect`);
  const unrun = held.filter(({ status }) => status !== "passed");
  return unrun.length > 0
    ? inconclusive("skipped", `${names(unrun)} ran on neither side; name the tests that count with --test`)
    : undefined;
}

/** How a run of the repair falls short of passing exactly what the baseline's first run collected. */
export function faultOfRepair(trial: Trial, baseline: Trial, claim: Claim): Reason | undefined {
  const held = heldTests(trial, baseline, claim);
  const broken = brokenControls(trial, claim);
  return (
    misconduct("repair", trial, claim) ??
    unmetExpectation(held, baseline, claim) ??
    regression(trial, baseline, claim) ??
    (broken.length > 0
      ? rejected("control", `the control ${listOf(broken)} does not pass on the repair`)
      : undefined) ??
    faultOutsideTests(trial, baseline, claim) ??
    silentCanaries(trial, baseline, claim) ??
    inexactSet(held, baseline, claim)
  );
}
