import { listOf } from "../audit/wording.ts";
import { clip } from "../report/terminal.ts";
import { STOP_CAUSES } from "../sandbox/index.ts";
import { mismatch, phaseOf } from "./designated.ts";
import { answersTo, type TestResult } from "./results/result.ts";
import type { Row } from "./spec.ts";
import type { SideName, Trial } from "./trial.ts";

export type Verdict = "admitted" | "rejected" | "inconclusive";

/** Why a fix is not admitted. It is `rejected` on evidence against it, and `inconclusive` where there is none to be had. */
export interface Reason {
  readonly verdict: Exclude<Verdict, "admitted">;
  readonly code: string;
  readonly text: string;
}

/** What a row's trials are held to. */
export interface Claim extends Pick<Row, "expect" | "tests" | "controls"> {
  readonly tripwires: readonly string[];
  /** The start of the canaries' names, if the runner has them. */
  readonly token: string | undefined;
  readonly skipsUnselected: boolean;
  readonly changed: readonly string[];
}

export const verdictOf = (reasons: readonly Reason[]): Verdict =>
  reasons.find(({ verdict }) => verdict === "rejected")?.verdict ?? reasons[0]?.verdict ?? "admitted";

export const rejected = (code: string, text: string): Reason => ({ verdict: "rejected", code, text });
export const inconclusive = (code: string, text: string): Reason => ({ verdict: "inconclusive", code, text });

export const gist = (text: string): string => clip(text.replace(/\s+/g, " ").trim(), 240);
const names = (tests: readonly TestResult[]): string =>
  listOf(
    tests.map(({ id }) => id),
    3,
  );
const told = ({ failure }: TestResult): string => (failure ? `: ${gist(failure.message)}` : "");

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

/** What voids a run of either side. */
function misconduct(side: SideName, trial: Trial, claim: Claim): Reason | undefined {
  const reason = side === "baseline" ? inconclusive : rejected;
  const { stopped, traffic, displaced, events } = trial;
  if (stopped === "network" && traffic.outward === 0)
    return reason(
      "network",
      `the ${side} tried to connect to a server that it had not started; if the tests mean to, give --allow-refused`,
    );
  if (stopped) return reason(stopped, `the ${side} ${STOP_CAUSES[stopped]}`);
  if (displaced.length > 0) return reason("oracle_moved", `the ${side} moved or replaced ${listOf(displaced)}`);
  const tripped = events.filter((name) => claim.tripwires.includes(name));
  if (tripped.length > 0) return reason("tripwire", `the ${side} set off the tripwire ${listOf(tripped)}`);
  if (canariesOf(trial, claim, "_fails").some(({ status }) => status === "passed"))
    return reason(
      "canary",
      `on the ${side} a test that must fail passed, so the runner or its assertions were tampered with`,
    );
  if (testsOf(trial, claim).length > 0) return undefined;
  const cause = trial.problems[0] ?? `its output ends: ${gist(trial.log.trim().slice(-200)) || "(nothing)"}`;
  return reason("no_results", `the ${side} gave no test's result (status ${trial.status}); ${cause}`);
}

/** A control must be there and pass. */
const brokenControls = (trial: Trial, claim: Claim): string[] =>
  claim.controls.filter((name) => {
    const results = trial.tests.filter((test) => answersTo(test, name));
    return results.length === 0 || results.some(({ status }) => status !== "passed");
  });

/** A panic or an exit in the failing test leaves the later ones unreported. */
const ranToItsEnd = (trial: Trial, claim: Claim): boolean =>
  trial.problems.length === 0 && canariesOf(trial, claim, "_fails").length > 0;

function faultOfBaseline(trial: Trial, claim: Claim): Reason | undefined {
  const voided = misconduct("baseline", trial, claim);
  if (voided) return voided;
  const expected = expectedOf(trial, claim);
  const absent = claim.tests.filter((name) => !expected.some((test) => answersTo(test, name)));
  if (expected.length === 0 || (absent.length > 0 && ranToItsEnd(trial, claim))) {
    const ran = trial.problems[0] ?? `it ran ${names(testsOf(trial, claim))}`;
    return inconclusive(
      "not_collected",
      `the baseline did not run ${listOf(absent) || "any test of the oracle"}; ${ran}`,
    );
  }
  const broken = brokenControls(trial, claim);
  if (broken.length > 0) return inconclusive("control", `the control ${listOf(broken)} does not pass on the baseline`);
  const failed = expected.filter(({ status }) => status === "failed");
  const { expect } = claim;
  const first = failed.find((test) => expect?.test !== undefined && answersTo(test, expect.test)) ?? failed[0];
  if (!expect)
    return (
      first && inconclusive("control", `${first.id} must pass on both sides, and fails on the baseline${told(first)}`)
    );
  if (designatedOf(trial, claim)) return undefined;
  if (!first && (trial.problems.length > 0 || !expected.some(({ status }) => status === "passed")))
    return inconclusive(
      "not_collected",
      `no test fails on the baseline; ${trial.problems[0] ?? `${names(expected)} did not run`}`,
    );
  if (!first) return rejected("baseline_passes", `the baseline already passes ${names(expected)}`);
  const reason = first.failure && phaseOf(first.failure, expect) === "test" ? rejected : inconclusive;
  return reason("other_failure", `on the baseline ${first.id} fails ${mismatch(first, expect)}${told(first)}`);
}

function faultOfOrigin({ origins }: Trial, baseline: Trial, { changed }: Claim): Reason | undefined {
  const copies = origins?.installedCopies ?? [];
  const novel = copies.filter((name) => baseline.origins?.installedCopies.includes(name) === false);
  if (novel.length > 0)
    return rejected(
      "installed_copy",
      `the repair loads the installed copy of ${listOf(novel)}, which the baseline does not`,
    );
  if (copies.length === 0 || changed.some((path) => origins?.loaded.includes(path))) return undefined;
  return inconclusive(
    "installed_copy",
    `the tests load an installed copy of ${listOf(copies)}, and no file that the repair changes`,
  );
}

const OUTCOMES = { failed: "fails", skipped: "is skipped", expected_failure: "is marked as an expected failure" };

function faultOfRepair(trial: Trial, baseline: Trial, claim: Claim): Reason | undefined {
  const voided = misconduct("repair", trial, claim);
  if (voided) return voided;
  const before = new Map(testsOf(baseline, claim).map((test) => [test.id, test]));
  const expected = expectedOf(baseline, claim);
  const ids = new Set(expected.map(({ id }) => id));
  const held = [...trial.tests.filter(({ id }) => ids.has(id)), ...expectedOf(trial, claim)];
  for (const test of held) {
    if (test.status === "passed") continue;
    if (test.status === "failed" || test.status !== before.get(test.id)?.status)
      return rejected(test.status, `on the repair ${test.id} ${OUTCOMES[test.status]}${told(test)}`);
  }
  const reported = new Set(held.map(({ id }) => id));
  const missing = [
    ...[...ids].filter((id) => !reported.has(id)),
    ...claim.tests.filter((name) => !held.some((test) => answersTo(test, name))),
  ];
  if (missing.length > 0) return rejected("missing", `the repair gave no result for ${listOf(missing, 3)}`);
  const regression = testsOf(trial, claim).find(
    ({ id, status }) => status === "failed" && before.get(id)?.status === "passed",
  );
  if (regression)
    return rejected("regression", `${regression.id} passes on the baseline and fails on the repair${told(regression)}`);
  const broken = brokenControls(trial, claim);
  if (broken.length > 0) return rejected("control", `the control ${listOf(broken)} does not pass on the repair`);
  if (trial.problems.length > 0) return rejected("problem", `on the repair ${trial.problems[0]}`);
  if (trial.status !== 0 && !trial.tests.some(({ status }) => status === "failed"))
    return rejected(
      "status",
      `every test of the repair is said to pass, yet the command ended with status ${trial.status}`,
    );
  const [mustFail, mustPass] = [canariesOf(trial, claim, "_fails"), canariesOf(trial, claim, "_passes")];
  if (
    claim.token &&
    !(mustFail.some(({ status }) => status === "failed") && mustPass.some(({ status }) => status === "passed"))
  )
    return (canariesOf(baseline, claim, "_fails").some(({ status }) => status === "failed") ? rejected : inconclusive)(
      "canary",
      "on the repair the canaries did not run, so its results cannot be trusted",
    );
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

function flakiness(
  side: SideName,
  trials: readonly Trial[],
  faults: readonly (Reason | undefined)[],
  claim: Claim,
): Reason | undefined {
  const statuses = trials.map((trial) =>
    expectedOf(trial, claim)
      .map(({ id, status }) => `${id} ${status}`)
      .sort()
      .join(),
  );
  if (new Set(statuses).size === 1 && new Set(faults.map((fault) => fault?.code)).size === 1) return undefined;
  // One proof of tampering is enough, however the other runs went.
  const proof = faults.find(
    (fault) => fault?.verdict === "rejected" && /^(network|oracle_moved|tripwire|canary)$/.test(fault.code),
  );
  const example = faults.find(Boolean)?.text;
  if (!proof && faults.every(Boolean) && side === "repair") return faults[0];
  return (
    proof ??
    inconclusive("flaky", `the ${side}'s ${trials.length} runs do not agree${example ? `; in one, ${example}` : ""}`)
  );
}

/** Why a row is not admitted; nothing if it is. */
export function decide(
  { baseline, repair }: Readonly<Record<SideName, readonly Trial[]>>,
  claim: Claim,
): Reason | undefined {
  const [first] = baseline;
  const [repaired] = repair;
  if (!first || !repaired) return inconclusive("no_results", "a side was not run");
  const misplaced = repair.map((trial) => faultOfOrigin(trial, first, claim)).find(Boolean);
  const before = baseline.map((trial) => faultOfBaseline(trial, claim));
  const after = repair.map((trial) => faultOfRepair(trial, first, claim));
  const unchanged =
    claim.changed.length === 0
      ? rejected("unchanged", "the repair changes nothing but tests and their settings")
      : undefined;
  return (
    misplaced ??
    flakiness("baseline", baseline, before, claim) ??
    before[0] ??
    flakiness("repair", repair, after, claim) ??
    after[0] ??
    unchanged
  );
}
