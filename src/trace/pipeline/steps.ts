import type { Decision, GroupWork, Leg, Step, StepState, Work } from "../../ci/pipeline.ts";
import type { Location } from "../../repo/source.ts";
import { baseName } from "../../repo/tree.ts";
import { assertion } from "../assertion.ts";
import { Call } from "../call.ts";
import { type Doubt, type Fate, lost, untraced } from "../fate.ts";
import { revised } from "../reviser.ts";
import { allOf, type Check, NOTHING, type Trace, via } from "../trace.ts";
import { StepTracer } from "../tracer.ts";
import { type Workspace, WORKSPACE_ROOT } from "../workspace.ts";
import { ANY_NAME, isRunnerFile, sameWrites } from "../writes.ts";
import { afterStep, type Handover, handoverOf, NO_HANDOVER } from "./handover.ts";

/** One step in one run of a job in which nothing is wrong. */
export interface StepRun {
  readonly step: Step;
  readonly decision: Decision;
  readonly before: StepState;
  readonly workspace: Workspace;
  /** Undefined if the step is skipped. */
  readonly work: Work | undefined;
  readonly handover: Handover;
  /** Its checks' fates are those of the job: `gates` means that the job fails. */
  trace: Trace;
}

/** What a later step or job makes of something having gone wrong. */
export interface Raised {
  readonly step: Step;
  /** False where it may or may not fail. */
  readonly isCertain: boolean;
}

/** What the steps of one leg share. */
export interface Shift {
  readonly leg: Leg;
  /** Counts work, in steps, against the pipeline's budget; false once that is spent. */
  admit(cost: number): boolean;
  /** Notes a step that fails because an earlier check did. */
  noteRelay(step: Step): void;
}

/** Reading an action or a workflow for one more caller costs about as much as this many steps. */
export const CALL_COST = 10;
/** A step is handed the results of all before it, and this many of those cost as much as the step itself. */
const RESULTS_PER_STEP = 32;

const tooManySteps = (at: Location): Doubt => ({
  code: "limit",
  at,
  detail: "the pipeline expands to too many steps to follow",
});

const startOf = (step: Step): Location | undefined => step.sites[0]?.at;

/** A call that stands for the step itself, to make checks that no command makes. */
export function callForStep(at: Location, name: string, workspace: Workspace, leg: Leg): Call {
  return new Call(
    new StepTracer(workspace, leg.os, () => true),
    [name, `${at.path}:${at.line}`],
    WORKSPACE_ROOT,
    new Map(),
    at,
  );
}

/** A list of steps, run once with nothing wrong and then again from each failure that does not stop it. */
export class StepsRun {
  readonly runs: StepRun[] = [];
  state: StepState;
  workspace: Workspace;

  constructor(
    steps: readonly Step[],
    start: StepState,
    workspace: Workspace,
    private readonly shift: Shift,
  ) {
    this.state = start;
    this.workspace = workspace;
    for (const step of steps) this.take(step);
  }

  /**
   * Follows each failure that the step itself lets through. `beyond` says what becomes of one that reaches the end of
   * the list with this state.
   */
  settle(beyond: (state: StepState) => Fate | undefined): this {
    this.runs.forEach((run, index) => {
      if (run.trace.checks.length === 0) return;
      const tolerated = run.step.tolerated(run.before);
      run.trace = {
        ...run.trace,
        checks: run.trace.checks.map((check) => this.follow(check, index, tolerated, beyond)),
      };
    });
    return this;
  }

  /** The first step that fails although none of its own checks does. */
  raised(): Raised | undefined {
    const failing = this.runs.filter((run) => run.trace.status !== 0 && run.step.tolerated(run.before).holds !== true);
    const run = failing.find(({ decision }) => decision.holds) ?? failing[0];
    return run && { step: run.step, isCertain: run.decision.holds === true };
  }

  private take(step: Step): void {
    const { state: before, workspace } = this;
    const decision = step.runs(before);
    const done = decision.holds === false ? undefined : perform(step, before, workspace, this.shift);
    const handover = done?.handover ?? NO_HANDOVER;
    this.runs.push({ step, decision, before, workspace, work: done?.work, handover, trace: done?.trace ?? NOTHING });
    this.state = afterStep(before, step, handover, {
      outcome: !done ? "skipped" : decision.holds ? "success" : undefined,
      origins: decision.origins,
    });
    this.workspace = done?.after ?? workspace;
  }

  private follow(
    check: Check,
    index: number,
    tolerated: Decision,
    beyond: (state: StepState) => Fate | undefined,
  ): Check {
    const run = this.runs[index];
    const { fate, signal } = check;
    const fails = fate.outcome === "gates";
    // A tolerance that depends on an unknown value leaves runs in which the check gates.
    if (!run?.work || (fails ? tolerated.holds !== true : fate.outcome !== "lost" || !signal?.writes)) return check;
    const at = tolerated.at ?? startOf(run.step);
    const dropped =
      fails && at
        ? lost({
            cause: "tolerated",
            at,
            detail: `\`${tolerated.text}\` turns its failure into success, and no later step raises it`,
          })
        : fate;
    if (run.step.id === undefined && !signal?.writes) return { ...check, fate: dropped };

    const handover =
      run.work.kind === "group" ? run.handover : handoverOf(run.work, run.trace, signal?.writes ?? run.trace.writes);
    const state = afterStep(run.before, run.step, handover, {
      outcome: fails ? "failure" : "success",
      isTolerated: true,
    });
    const later = this.runs.slice(index + 1);
    if (at && !this.shift.admit((later.length * this.state.steps.size) / RESULTS_PER_STEP))
      return { ...check, fate: untraced(tooManySteps(at)) };
    const replay = new StepsRun(
      later.map(({ step }) => step),
      state,
      later[0]?.workspace ?? run.workspace,
      this.shift,
    );
    return {
      ...check,
      fate:
        this.fateAfter(check, later, replay) ??
        beyond(replay.state) ??
        this.doubtAboutMarker(check, run, later) ??
        dropped,
    };
  }

  private fateAfter(check: Check, usual: readonly StepRun[], replay: StepsRun): Fate | undefined {
    let doubt: Fate | undefined;
    for (const [index, run] of replay.runs.entries()) {
      const at = startOf(run.step);
      const before = usual[index];
      if (!at || !before || !run.work || run.step.tolerated(run.before).holds === true) continue;
      const isReaction = before.work === undefined;
      const raises =
        run.trace.status !== 0 &&
        (before.trace.status === 0 || (run.decision.holds === true && before.decision.holds !== true));
      const retries = run.trace.checks.some(
        ({ key, tool, fate }) => fate.outcome === "gates" && (key === check.key || (isReaction && tool === check.tool)),
      );
      if (raises) this.shift.noteRelay(run.step);
      if ((raises || retries) && run.decision.holds) return { outcome: "gates", status: 1, through: at };
      if (raises || retries || (isReaction && run.trace.checks.some(({ basis }) => basis === "opaque"))) {
        doubt ??= untraced({
          code: "depends-on-unknown",
          at,
          detail: "a later step reacts to its failure, and whether that step then fails cannot be told",
        });
      }
    }
    return doubt;
  }

  /** A failure that is only recorded in a file may be raised by any later step that names the file. */
  private doubtAboutMarker({ signal }: Check, run: StepRun, later: readonly StepRun[]): Fate | undefined {
    const markers = [...(signal?.writes ?? [])].filter(
      ([path, text]) => !isRunnerFile(path) && run.trace.writes?.get(path) !== text,
    );
    for (const [path] of markers) {
      const name = baseName(path);
      const reader = later.find(
        ({ work, decision }) =>
          decision.text?.includes(name) || (work?.kind === "script" && work.script.text.includes(name)),
      );
      const at = reader && startOf(reader.step);
      if (at)
        return untraced({
          code: "verdict-from-output",
          at,
          detail: `its failure is recorded in \`${name}\`, which a later step reads`,
        });
    }
    return undefined;
  }
}

interface Performed {
  readonly work: Work;
  readonly trace: Trace;
  readonly handover: Handover;
  readonly after: Workspace;
}

function performGroup(work: GroupWork, before: StepState, workspace: Workspace, shift: Shift): Performed {
  shift.admit(CALL_COST);
  const inner = new StepsRun(work.steps, { failed: false, steps: new Map(), exported: before.exported }, workspace, {
    ...shift,
    noteRelay() {},
  });
  const outputs = work.outputs(inner.state);
  const { exported } = inner.state;
  inner.settle((state) =>
    sameWrites(work.outputs(state), outputs) && sameWrites(state.exported, exported)
      ? undefined
      : untraced({
          code: "verdict-from-output",
          at: work.at,
          detail: `\`${work.label}\` hands its failure on as an output`,
        }),
  );
  const traces = inner.runs.map((run) => ({ ...withRaise(run, undefined, shift), status: 0, stdout: "" }));
  const status = inner.raised()?.isCertain ? 1 : 0;
  return {
    work,
    trace: via({ ...allOf(traces), status }, work.at, work.label),
    handover: { outputs, exports: exported },
    after: inner.workspace,
  };
}

export function perform(step: Step, before: StepState, workspace: Workspace, shift: Shift): Performed {
  const at = startOf(step);
  const work: Work =
    shift.admit(1) || !at
      ? step.work(before)
      : {
          kind: "unknown",
          name: "step",
          doubt: tooManySteps(at),
        };
  if (work.kind === "group") return performGroup(work, before, workspace, shift);
  if (work.kind !== "unknown") {
    const { leg } = shift;
    const after = workspace.copy();
    const tracer = new StepTracer(after, leg.os, (name) => work.env.has(ANY_NAME) || leg.mayBeSet(name));
    const trace = tracer.trace(work, step.sites);
    return { work, trace, after, handover: handoverOf(work, trace) };
  }
  const { code, detail } = work.doubt;
  const call = callForStep(work.doubt.at, work.name, workspace, shift.leg);
  const trace = via(revised(call.unknown(code, detail, work.name), call, work), call.at, work.name);
  return { work, trace, after: workspace, handover: handoverOf(work, trace) };
}

/** A step that always fails, under a condition that cannot be decided, asserts that the condition is false. */
export function withRaise({ trace, decision, workspace }: StepRun, job: Decision | undefined, shift: Shift): Trace {
  const condition = decision.holds === undefined ? decision : job;
  if (trace.status === 0 || !condition?.at || condition.holds !== undefined) return trace;
  const call = callForStep(condition.at, "if", workspace, shift.leg);
  return allOf([trace, via(assertion(call, condition.origins ?? "", "if"), condition.at, `if: ${condition.text}`)]);
}
