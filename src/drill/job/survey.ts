import { code } from "../../audit/wording.ts";
import type { LegRun } from "../../trace/pipeline/leg.ts";
import type { Bench } from "../bench/index.ts";
import { type CleanRun, runClean } from "./clean-run.ts";
import { inconclusive, type Ruling } from "../report.ts";
import { type Encounter, encounterOf } from "../stand-ins/encounters.ts";
import type { Target } from "../targets.ts";

/** A clean run of a step in which stand-ins pass for every tool, and the call in it that is the drilled check. */
export interface Survey extends CleanRun {
  readonly encounter: Encounter | undefined;
}

const cleanRuns = new WeakMap<LegRun, Map<number, Promise<CleanRun>>>();

/** The checks of one step share the run. */
export async function survey(bench: Bench, { check, observation: { order } }: Target, leg: LegRun): Promise<Survey> {
  const runs = cleanRuns.get(leg) ?? new Map<number, Promise<CleanRun>>();
  const running = runs.get(order) ?? runClean(bench, { leg, order, isReal: false });
  cleanRuns.set(leg, runs.set(order, running));
  const clean = await running;
  const seen = clean.take.encounters.filter(({ step }) => Number.parseInt(step) === order);
  return { ...clean, encounter: encounterOf(check, leg.steps.runs[order]?.trace.checks ?? [], seen) };
}

/** The result where the step passed and the check was not seen. */
export function ruleOnUnreached({ reported: { reason, tool, chain } }: Target, { take }: Survey): Ruling {
  const isSkippedTask = reason?.code === "task-not-run" || (reason?.code === "no-input" && chain.length > 1);
  return isSkippedTask && take.encounters.length > 0
    ? { result: "missed", reason: `the step passed without running a check: ${reason.detail}` }
    : inconclusive(`the step never reached ${code(tool)}`);
}
