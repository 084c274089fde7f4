import type { Decision, Job, Pipeline, StepSite, Trigger } from "../../ci/pipeline.ts";
import type { Location } from "../../repo/source.ts";
import type { Activity, Check } from "../trace.ts";
import type { JobsRun } from "./jobs.ts";

/** One run of a job: for one trigger, one leg and one caller. */
export interface JobRun {
  readonly pipeline: Pipeline;
  readonly trigger: Trigger;
  /** The jobs that lead here through reusable workflows, outermost first, and then this one. */
  readonly jobs: readonly Job[];
  readonly leg: string;
  /** The name of its status on a pull request. */
  readonly statusName: string;
  /** The conditions on those jobs that cannot be decided. */
  readonly conditions: readonly Decision[];
  /** The run of its workflow. */
  readonly among?: JobsRun;
}

/** What one step does in one run of its job. A check that `gates` here turns the pipeline red. */
export interface Observation {
  readonly run: JobRun;
  /** The step's position in its job. */
  readonly order: number;
  readonly condition: Decision;
  readonly checks: readonly Check[];
  readonly activities: readonly Activity[];
}

export interface ObservedStep {
  readonly site: StepSite;
  readonly observations: Observation[];
}

/** A way in which a job that sums up others stays green when one of them fails. */
export interface SummaryFault {
  readonly kind: "skipped" | "ignores-result" | "misses-upstream" | "misses-job";
  readonly run: JobRun;
  readonly summary: Job;
  readonly site: StepSite;
  readonly at: Location;
  readonly missed: readonly Job[];
  /** Whether it fails for any job at all. */
  readonly relaysSome: boolean;
}
