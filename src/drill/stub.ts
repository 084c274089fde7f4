import { posix } from "node:path";
import { code } from "../audit/wording.ts";
import type { LegRun } from "../trace/pipeline/leg.ts";
import type { Bench } from "./bench/index.ts";
import { rootOf } from "./job/checkout.ts";
import { whyNotClean } from "./job/clean-run.ts";
import { plantsFor } from "./real/places.ts";
import { inconclusive, type Ruling } from "./report.ts";
import { evidenceOf } from "./rulings/evidence.ts";
import { rulingOn } from "./rulings/index.ts";
import { ownCheck } from "./stand-ins/encounters.ts";
import { ruleOnUnreached, survey } from "./job/survey.ts";
import { runScene } from "./job/take.ts";
import type { Target } from "./targets.ts";

/** A file for a formatter's stand-in to name or change. */
function fileFor(bench: Bench, target: Target, leg: LegRun): string {
  const folder = leg.steps.workspace.repoPath(target.check.cwd) ?? "";
  const isBelow = (path: string): boolean => path.startsWith(folder) && !/(^|\/)\./.test(path);
  const path = plantsFor(bench, target.check, folder)?.[0]?.path ?? [...bench.entries.keys()].find(isBelow) ?? "file";
  return posix.join(rootOf(leg), path);
}

/** Runs the step with a stand-in for the check, once passing and once failing. */
export async function drillWithStandIn(bench: Bench, target: Target, leg: LegRun): Promise<Ruling> {
  const { check, reported } = target;
  const clean = await survey(bench, target, leg);
  const { encounter } = clean;
  const fault = whyNotClean(clean);
  if (fault !== undefined || !encounter || reported.reason?.code === "task-not-run")
    return {
      ...(fault === undefined ? ruleOnUnreached(target, clean) : inconclusive(fault)),
      ...evidenceOf(clean),
    };

  const fate = ownCheck(check, encounter)?.fate;
  if (fate?.outcome === "untraced")
    return inconclusive(`what ${code(reported.tool)} does on a defect is not known: ${fate.doubt.detail}`);
  // The audit may know that an earlier step has left the check nothing to find, which no stand-in would notice.
  const isBlind = reported.reason?.code === "no-input";
  const file = check.kind === "format" || check.signal ? fileFor(bench, target, leg) : undefined;
  const lead = { identity: encounter.identity, check, part: isBlind ? "passes" : "fails", file } as const;
  const ruling = await rulingOn(bench, target, clean, await runScene(bench, { ...clean.scene, lead }));
  const why = fate && fate.outcome !== "gates" ? fate.loss.detail : isBlind ? reported.reason.detail : undefined;
  return ruling.result === "missed" && why !== undefined
    ? { ...ruling, reason: `${ruling.reason}: ${why}`, assumed: true }
    : ruling;
}
