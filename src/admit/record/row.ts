import { listOf } from "../../audit/wording.ts";
import { sha256 } from "../../repo/hashes.ts";
import { type Claim, designatedOf, expectedOf } from "../judgement/claim.ts";
import { controlsOf } from "../judgement/controls.ts";
import { decide } from "../judgement/decide.ts";
import { inconclusive } from "../judgement/reason.ts";
import type { Row } from "../spec.ts";
import { type SideName, SIDES, type Trial } from "../trial.ts";
import type { RowRecord } from "./record.ts";

export const logPath = (row: number, side: SideName, repeat: number): string =>
  `logs/row-${row + 1}-${side}-${repeat + 1}.log`;

/** Judges a row's trials, and then the judge. */
export function recordRow(
  row: Row,
  index: number,
  runner: string,
  claim: Claim,
  trials: Record<SideName, Trial[]>,
): RowRecord {
  const fault = decide(trials, claim);
  const controls = controlsOf(trials, claim, row, fault === undefined);
  const broken = controls
    .filter(({ held }) => !held)
    .map(({ kind, name }) =>
      kind === "corrupted_result" ? `the checker accepts a result in which ${name}` : `${kind} "${name}"`,
    );
  const reason =
    fault ?? (broken.length > 0 ? inconclusive("control", `a control did not hold: ${listOf(broken)}`) : undefined);
  const [[baseline], [repair]] = [trials.baseline, trials.repair];
  const designated = baseline && designatedOf(baseline, claim);
  const after = new Map(repair?.tests.map(({ id, status }) => [id, status]));
  return {
    name: row.name,
    verdict: reason?.verdict ?? "admitted",
    reason,
    runner,
    results: baseline?.fromLines || repair?.fromLines ? "lines" : "structured",
    command: row.command,
    expect: row.expect,
    designated: designated?.failure && { test: designated.id, ...designated.failure },
    tests: (baseline ? expectedOf(baseline, claim) : []).map(({ id, status }) => ({
      id,
      baseline: status,
      repair: after.get(id) ?? "missing",
    })),
    loaded: repair?.origins && claim.changed.filter((path) => repair.origins?.loaded.includes(path)),
    controls,
    runs: SIDES.flatMap((side) =>
      trials[side].map(({ status, stopped, milliseconds, traffic, events, log }, repeat) => ({
        side,
        status,
        stopped,
        milliseconds,
        traffic,
        events,
        log: { path: logPath(index, side, repeat), sha256: sha256(log) },
      })),
    ),
  };
}
