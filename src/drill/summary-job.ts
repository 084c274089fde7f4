import { code, listOf } from "../audit/wording.ts";
import type { Finished, Job } from "../ci/pipeline.ts";
import { failedJob, type JobsRun } from "../trace/pipeline/jobs.ts";
import { ancestorsOf, canFail } from "../trace/pipeline/summaries.ts";
import type { Bench } from "./bench/index.ts";
import { inconclusive, type Ruling } from "./report.ts";
import { raisedByJob } from "./rulings/later-jobs.ts";
import type { Target } from "./targets.ts";

async function failOne(bench: Bench, jobs: JobsRun, failing: Job, summary: Job): Promise<Ruling | undefined> {
  const passed: Finished = {
    outputs: new Map(),
    ...jobs.results.get(failing.id),
    outcome: "success",
    conclusion: "success",
  };
  const [usual, now] = [passed, failedJob(passed)].map((result) =>
    jobs.replay(failing, result, (job) => job === summary).get(summary),
  );
  const [leg] = now?.legs ?? [];
  const ruling = leg && (await raisedByJob(bench, usual?.legs[0], leg));
  return ruling?.result === "caught" && !now?.decision.holds
    ? inconclusive("a value that is only known in CI decides whether the job runs")
    : ruling;
}

/** Drills a step that sums up other jobs: each of those fails in turn, and the step's own job really runs. */
export async function drillSummary(bench: Bench, { observation: { run } }: Target): Promise<Ruling> {
  const { among: jobs } = run;
  const summary = run.jobs.at(-1);
  const above = jobs && summary ? ancestorsOf(summary, jobs.records) : new Set();
  const started = jobs?.records.filter(({ job, decision }) => above.has(job.id) && decision.holds !== false) ?? [];
  const fallible = started.some(canFail)
    ? started.filter(canFail)
    : started.filter(({ job }) => summary?.needs.includes(job.id));
  if (!jobs || !summary || fallible.length === 0) return inconclusive("there is no job above it to fail");
  const unnoticed: string[] = [];
  let caught: Ruling | undefined;
  for (const { job } of fallible) {
    const ruling = await failOne(bench, jobs, job, summary);
    if (ruling?.result === "inconclusive") return ruling;
    if (ruling?.result === "caught") caught = ruling;
    else unnoticed.push(code(job.id));
  }
  if (caught && unnoticed.length === 0)
    return { ...caught, through: undefined, reason: "it failed on the failure of each job above it" };
  return { result: "missed", reason: `the job did not fail when ${listOf(unnoticed, 4, "or")} did` };
}
