import type { Decision, Job, Leg, Step, StepState } from "../../ci/pipeline.ts";
import type { Repo } from "../../repo/repo.ts";
import { type Fate, type Loss, lost } from "../fate.ts";
import { allOf, type Check, mapChecks, NOTHING, skipping, type Trace, via } from "../trace.ts";
import { Unknown } from "../value.ts";
import { Workspace } from "../workspace.ts";
import { ANY_NAME } from "../writes.ts";
import { applyConsequences } from "./consequences.ts";
import { START } from "./handover.ts";
import type { Ledger } from "./ledger.ts";
import type { JobRun } from "./observation.ts";
import { allFailed, type Skip, whyNever, withOpenOutputs } from "./skips.ts";
import { callForStep, perform, type Shift, type StepRun, StepsRun, withRaise } from "./steps.ts";
import { markVacuous } from "./vacuous.ts";

/** What all the runs of one audit share. */
export interface Stage {
  readonly repo: Repo;
  readonly ledger: Ledger;
  admit(cost: number): boolean;
  /** Whether branch rules require the status of this name. */
  isRequired(statusName: string): boolean;
  noteJob(job: Job, run: JobRun, isStarted: boolean, isTolerated: boolean): void;
  /** Notes a job that this run skips, to be traced at the end if every other run has skipped it too. */
  skipJob(job: Job, skip: Skip): void;
  isNeverStarted(job: Job): boolean;
}

/** The kinds of check that exist to judge a change, as a bot's own build does not. */
const JUDGES_CHANGE = new Set(["test", "types", "lint", "format"]);

/** A tolerated job still shows as red on the pull request, and so gates if its status is required. */
function inPipeline(check: Check, { tolerated, seesOnlyBase }: Leg, { trigger }: JobRun, isRequired: boolean): Check {
  if (check.fate.outcome !== "gates") return check;
  if (tolerated.holds && tolerated.at && !isRequired && (tolerated.statuses?.includes(check.fate.status) ?? true)) {
    return {
      ...check,
      fate: lost({
        cause: "tolerated",
        at: tolerated.at,
        detail: `\`${tolerated.text}\` on the job keeps the pipeline green`,
      }),
    };
  }
  const at = seesOnlyBase ?? (trigger.gatesChanges ? check.onBaseSince : undefined);
  if (!at || check.basis !== "tool" || !JUDGES_CHANGE.has(check.kind)) return check;
  const detail = `this ${seesOnlyBase ? "checkout fetches" : "command switches to"} the base branch, so the change is never seen`;
  const remedy = seesOnlyBase
    ? undefined
    : "Run the check before the switch, or put the base branch in a `git worktree`.";
  return { ...check, fate: lost({ cause: "wrong-code", at, detail, remedy }) };
}

/** One leg of a job, run with nothing wrong. */
export class LegRun {
  readonly steps: StepsRun;
  private readonly shift: Shift;

  constructor(
    readonly leg: Leg,
    readonly run: JobRun,
    private readonly stage: Stage,
  ) {
    this.shift = { leg, admit: (cost) => stage.admit(cost), noteRelay: (step) => this.noteRelay(step) };
    this.steps = new StepsRun(leg.steps, START, new Workspace(stage.repo), this.shift);
  }

  get outputs(): ReadonlyMap<string, string> {
    return this.leg.outputs?.(this.steps.state) ?? new Map();
  }

  noteRelay(step: Step): void {
    const site = step.sites.at(-1);
    if (!site) return;
    const relay = callForStep(site.at, "relay", new Workspace(this.stage.repo), this.leg).check({
      tool: "relay",
      kind: "assertion",
      basis: "relay",
    });
    for (const check of via(relay, site.at, site.title).checks)
      this.stage.ledger.add(site, this.run, this.inPipeline(check));
  }

  /** Writes what each step does into the ledger. With `never`, this job is one that no trigger starts. */
  record(beyond: (state: StepState) => Fate | undefined, never?: Loss): void {
    const { ledger, repo } = this.stage;
    const { runs } = this.steps.settle(beyond);
    const traces = applyConsequences(
      markVacuous(runs.map((run) => this.complete(run))),
      (name) => repo.kind(name) !== undefined,
    );
    runs.forEach((stepRun, order) => {
      const note = (trace: Trace, loss: Loss | undefined, condition: Decision): void => {
        const seen = loss
          ? { ...skipping(trace, loss), activities: trace.activities }
          : mapChecks(trace, (check) => this.inPipeline(check));
        // A command that is not understood stays so, whether or not it runs.
        const opaque = loss ? trace.checks.filter(({ basis }) => basis === "opaque") : [];
        ledger.record(stepRun.step, this.run, order, condition, { ...seen, checks: [...seen.checks, ...opaque] });
      };
      if (stepRun.work) note(traces[order] ?? NOTHING, never, stepRun.decision);
      else {
        ledger.skip(stepRun.step, {
          why: () => never ?? this.whySkipped(stepRun),
          trace: (why) =>
            note(perform(stepRun.step, stepRun.before, stepRun.workspace, this.shift).trace, why, {
              ...stepRun.decision,
              holds: undefined,
            }),
        });
      }
    });
  }

  private inPipeline(check: Check): Check {
    return inPipeline(
      check,
      this.leg,
      this.run,
      this.leg.tolerated.holds === true && this.stage.isRequired(this.run.statusName),
    );
  }

  private complete(run: StepRun): Trace {
    const trace = withRaise(run, this.run.conditions.at(-1), this.shift);
    const at = run.step.sites[0]?.at;
    const isUnexplained =
      trace.status !== 0 && run.decision.holds && this.run.conditions.length === 0 && run.work?.kind === "script";
    // Either the step is broken or something in it was misread, and in both cases what follows the failure is unseen.
    if (!at || !isUnexplained || /^\s*(echo\b.*\s*)*(exit \d+|false)\s*$/.test(run.work.script.text)) return trace;
    const doubt = callForStep(at, "step", run.workspace, this.leg).unknown(
      "depends-on-unknown",
      "as far as it can be read it always fails, so it must depend on something that is not visible",
    );
    return allOf([trace, via(doubt, at, "step")]);
  }

  private whySkipped({ step, decision, before }: StepRun): Loss | undefined {
    const place = step.sites[0]?.at ?? this.run.trigger.at;
    return whyNever(decision, place, {
      afterFailure: () =>
        [true, false].map((failed) => step.runs({ ...before, failed, steps: allFailed(before.steps) })),
      withOpenOutputs: () =>
        step.runs({ ...before, steps: withOpenOutputs(before.steps), exported: this.openExports(before) }),
    });
  }

  private openExports({ exported }: StepState): StepState["exported"] {
    const written = this.steps.runs.flatMap(({ trace }) =>
      trace.checks.flatMap(({ signal }) => (signal?.writes ? [ANY_NAME] : [])),
    );
    return new Map([...exported.keys(), ...written].map((name) => [name, Unknown.input]));
  }
}
