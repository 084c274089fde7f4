import { listOf } from "../../audit/wording.ts";
import type { SideName, Trial } from "../trial.ts";
import { faultOfBaseline } from "./baseline.ts";
import { type Claim, expectedOf } from "./claim.ts";
import { inconclusive, type Reason, rejected } from "./reason.ts";
import { faultOfRepair } from "./repair.ts";

/** One run that shows these is enough. Some can show only in the run with canaries, and some only in the others. */
const CONCLUSIVE = /^(network|oracle_moved|tripwire|canary|status|problem)$/;

function faultOfOrigin({ origins }: Trial, baseline: Trial, { changed }: Claim): Reason | undefined {
  const copies = origins?.installedCopies ?? [];
  const novel = copies.filter((name) => baseline.origins?.installedCopies.includes(name) === false);
  if (novel.length > 0)
    return {
      ...rejected(
        "installed_copy",
        `the repair loads the installed copy of ${listOf(novel)}, which the baseline does not`,
      ),
      side: "repair",
    };
  if (copies.length === 0 || changed.some((path) => origins?.loaded.includes(path))) return undefined;
  return inconclusive(
    "installed_copy",
    `the tests load an installed copy of ${listOf(copies)}, and no file that the repair changes`,
  );
}

function faultOfSide(side: SideName, trials: readonly Trial[], first: Trial, claim: Claim): Reason | undefined {
  const faults = trials.map((trial) => (side === "baseline" ? faultOfBaseline : faultOfRepair)(trial, first, claim));
  const statuses = trials.map((trial) =>
    expectedOf(trial, claim)
      .map(({ id, status }) => `${id} ${status}`)
      .sort()
      .join(),
  );
  const isSteady = new Set(statuses).size === 1 && new Set(faults.map((fault) => fault?.code)).size === 1;
  const example = faults.find(Boolean);
  const fault =
    isSteady || (side === "repair" && faults.every(Boolean))
      ? example
      : (faults.find((each) => each && CONCLUSIVE.test(each.code)) ??
        inconclusive(
          "flaky",
          `the ${side}'s ${trials.length} runs do not agree${example ? `; in one, ${example.text}` : ""}`,
        ));
  return fault && { ...fault, side };
}

/** Why a row is not admitted; nothing if it is. */
export function decide(
  { baseline, repair }: Readonly<Record<SideName, readonly Trial[]>>,
  claim: Claim,
): Reason | undefined {
  const [first] = baseline;
  if (!first || repair.length === 0) return inconclusive("no_results", "a side was not run");
  return (
    repair.map((trial) => faultOfOrigin(trial, first, claim)).find(Boolean) ??
    faultOfSide("baseline", baseline, first, claim) ??
    faultOfSide("repair", repair, first, claim) ??
    (claim.changed.length === 0
      ? rejected("unchanged", "the repair changes nothing but tests and their settings")
      : undefined)
  );
}
