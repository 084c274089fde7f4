import { listOf } from "../../audit/wording.ts";
import { STOP_CAUSES } from "../../sandbox/index.ts";
import type { SideName, Trial } from "../trial.ts";
import { canariesOf, type Claim, testsOf } from "./claim.ts";
import { gist, inconclusive, type Reason, rejected } from "./reason.ts";

/** A runner that only says that a file failed has the cause in its log. */
export function firstProblem({ problems: [problem], log }: Trial): string | undefined {
  const error = /^\s*(\w*Error\b.*)/m.exec(log)?.[1];
  return problem && error && !problem.includes(": ") ? `${problem}: ${gist(error)}` : problem;
}

const UNREAD =
  "groundwire does not know this command's runner, and found no JUnit XML (--junit), TAP or libtest's lines";

/** What voids a run of either side. */
export function misconduct(side: SideName, trial: Trial, claim: Claim): Reason | undefined {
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
  const cause = firstProblem(trial) ?? `its output ends: ${gist(trial.log.trim().slice(-200)) || "(nothing)"}`;
  const hint = side === "baseline" && trial.fromLines ? `${UNREAD}; ` : "";
  return reason("no_results", `the ${side} gave no test's result (status ${trial.status}); ${hint}${cause}`);
}
