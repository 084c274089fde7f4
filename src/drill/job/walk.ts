import type { Decision, ScriptWork, Step, StepState } from "../../ci/pipeline.ts";
import { afterStep, type Handover, NO_HANDOVER, START } from "../../trace/pipeline/handover.ts";
import type { LegRun } from "../../trace/pipeline/leg.ts";
import { perform } from "../../trace/pipeline/steps.ts";
import type { Trace } from "../../trace/trace.ts";
import type { Truth } from "../../trace/value.ts";
import type { Workspace } from "../../trace/workspace.ts";

/** A step that is about to run. */
export interface Turn {
  /** Its position in the job, and in any composite actions: `3`, `3.1`. */
  readonly key: string;
  /** The position of the job's own step that holds it. */
  readonly order: number;
  readonly step: Step;
  /** Undefined for an action. */
  readonly work: ScriptWork | undefined;
  /** What the audit expects of it. */
  readonly trace: Trace;
  readonly files: Workspace;
}

export interface Ending extends Handover {
  readonly status: number;
  /** It fails with nothing wrong too, so its failure says nothing and is not passed on. */
  readonly isExcused: boolean;
}

export interface Played extends Turn {
  /** Undefined where it was left out, and taken to have passed. */
  readonly ending: Ending | undefined;
}

export interface JobEnd {
  readonly played: readonly Played[];
  readonly state: StepState;
  /** The step that failed the job, and whether every condition on the way to that was decided. */
  readonly red?: { readonly at: Played; readonly isCertain: boolean };
}

/** Runs the step, or leaves it out by giving nothing. */
export type Player = (turn: Turn) => Promise<Ending | undefined>;

export const tolerates = ({ holds, statuses }: Decision, status: number): Truth =>
  statuses?.includes(status) === false ? false : holds;

/**
 * Goes through a job as its CI system would, with the statuses and outputs that `play` really saw, until the job has
 * failed. The steps up to `sureUpTo` are run even where their conditions are open.
 */
export async function walkJob({ leg, steps: paper }: LegRun, sureUpTo: number, play: Player): Promise<JobEnd> {
  const played: Played[] = [];
  const shift = { leg, admit: () => true, noteRelay() {} };
  let workspace = paper.runs[0]?.workspace ?? paper.workspace;

  async function walk(steps: readonly Step[], start: StepState, outer?: Turn): Promise<Omit<JobEnd, "played">> {
    let state = start;
    for (const [index, step] of steps.entries()) {
      const { holds, origins } = step.runs(state);
      if (holds === false) {
        state = afterStep(state, step, NO_HANDOVER, { outcome: "skipped" });
        continue;
      }
      const { work, trace, handover, after } = perform(step, state, workspace, shift);
      const turn: Turn = {
        key: outer ? `${outer.key}.${index}` : String(index),
        order: outer?.order ?? index,
        step,
        work: work.kind === "script" ? work : undefined,
        trace,
        files: after,
      };
      let left: Handover | undefined;
      let red: JobEnd["red"];
      if (work.kind === "group") {
        const inner = await walk(work.steps, { ...START, exported: state.exported }, turn);
        left = { outputs: work.outputs(inner.state), exports: inner.state.exported };
        red = inner.red;
      } else {
        const ending = await play(turn);
        const at = { ...turn, ending };
        played.push(at);
        left = ending?.isExcused ? undefined : ending;
        red = left && ending?.status !== 0 ? { at, isCertain: true } : undefined;
      }
      workspace = after;

      const isSure = holds === true || turn.order <= sureUpTo;
      const isTolerated = red && tolerates(step.tolerated(state), red.at.ending?.status ?? 1);
      const outcome = red ? "failure" : isSure || left ? "success" : undefined;
      state = afterStep(state, step, left ?? handover, { outcome, isTolerated, origins });
      if (red && isTolerated !== true)
        return { state, red: { ...red, isCertain: red.isCertain && isSure && isTolerated === false } };
    }
    return { state };
  }

  return { ...(await walk(leg.steps, START)), played };
}
