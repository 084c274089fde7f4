import { append } from "../../collections.ts";
import type { Job, Pipeline } from "../../ci/pipeline.ts";
import type { Repo } from "../../repo/repo.ts";
import { formatLocation } from "../../repo/source.ts";
import { JobsRun } from "./jobs.ts";
import { Ledger } from "./ledger.ts";
import type { Stage } from "./leg.ts";
import type { JobRun, ObservedStep, SummaryFault } from "./observation.ts";
import { type Skip, traceSkipped } from "./skips.ts";
import { examineSummaries } from "./summaries.ts";

/** Steps that one trigger of one pipeline may run, legs and callers multiplied out. */
const STEP_BUDGET = 150_000;

export interface ObservedJob {
  readonly job: Job;
  readonly runs: JobRun[];
  isStarted: boolean;
  /** Whether some trigger starts it without tolerating its failure. */
  canFail: boolean;
}

export interface Observed {
  readonly steps: readonly ObservedStep[];
  readonly jobs: readonly ObservedJob[];
  readonly summaryFaults: readonly SummaryFault[];
  /** For each job, the runs of later jobs that fail when it does. */
  readonly relays: ReadonlyMap<Job, readonly JobRun[]>;
}

const identify = (job: Job): string => `${formatLocation(job.at)} ${job.id}`;

/** Runs every pipeline, on paper, for each of its triggers. */
export function observe(repo: Repo, pipelines: readonly Pipeline[], isRequired: Stage["isRequired"]): Observed {
  const ledger = new Ledger();
  const jobs = new Map<string, ObservedJob>();
  const skipped = new Map<string, Skip[]>();
  const summaryFaults: SummaryFault[] = [];
  const relays = new Map<Job, JobRun[]>();

  const runPipeline = (pipeline: Pipeline): void => {
    for (const trigger of pipeline.triggers) {
      let budget = STEP_BUDGET;
      const stage: Stage = {
        repo,
        ledger,
        isRequired,
        admit: (cost) => (budget -= cost) >= 0,
        isNeverStarted: (job) => jobs.get(identify(job))?.isStarted !== true,
        skipJob: (job, skip) => append(skipped, identify(job), skip),
        noteJob(job, run, isStarted, isTolerated) {
          const seen = jobs.get(identify(job)) ?? { job, runs: [], isStarted, canFail: false };
          seen.runs.push(run);
          seen.isStarted ||= isStarted;
          seen.canFail ||= isStarted && !isTolerated;
          jobs.set(identify(job), seen);
        },
      };
      const run = new JobsRun(
        pipeline.jobs,
        { pipeline, trigger, jobs: [], leg: "", statusName: "", conditions: [] },
        stage,
      );
      run.record();
      summaryFaults.push(...examineSummaries(run, (job, relay) => append(relays, job, relay)));
    }
  };
  const traceSkippedJobs = (): void => {
    for (const [key, skips] of skipped) if (!jobs.has(key)) traceSkipped(skips);
  };

  for (const pipeline of pipelines) if (!pipeline.onlyCalled) runPipeline(pipeline);
  traceSkippedJobs();
  // Workflows that only call each other are reached by nothing above.
  for (const pipeline of pipelines)
    if (pipeline.onlyCalled && !pipeline.jobs.some((job) => jobs.has(identify(job)))) runPipeline(pipeline);
  traceSkippedJobs();
  return { steps: ledger.close(), jobs: [...jobs.values()], summaryFaults, relays };
}
