import { stringify } from "yaml";
import { drillRepository } from "../../src/drill/index.ts";
import { CI, scratch } from "../support/scratch.ts";
import { requireSandbox } from "../support/sandbox.ts";

/** A workflow with a job for each entry: its steps, or the job itself. A step may be just its command. */
export function workflowOf(jobs) {
  const complete = (job) => {
    const { steps, ...rest } = Array.isArray(job) ? { steps: job } : job;
    return { "runs-on": "ubuntu-latest", ...rest, steps: steps.map((step) => (step.trim ? { run: step } : step)) };
  };
  const entries = Object.entries(jobs).map(([id, job]) => [id, complete(job)]);
  return {
    [CI]: stringify(
      { on: "pull_request", jobs: Object.fromEntries(entries) },
      { lineWidth: 0, aliasDuplicateObjects: false },
    ),
  };
}

export async function drillFiles(context, files, options = {}, programs = []) {
  await requireSandbox(context, ...programs);
  return (await drillRepository(scratch(context, files), options)).drills;
}

/** Each job's drills, as `pytest caught, ruff missed`. */
export const resultsByJob = (drills) =>
  Object.fromEntries(
    drills.map(({ job }) => [
      job,
      drills
        .filter((drill) => drill.job === job)
        .map(({ tool, result }) => `${tool} ${result}`)
        .join(", "),
    ]),
  );

/** Drills a table of `job: [expected results, ...steps]` in one repository. */
export async function drillTable(context, table, files = {}, options = {}, programs = []) {
  const rows = Object.entries(table);
  const jobs = Object.fromEntries(rows.map(([id, [, ...steps]]) => [id, steps[0].steps ? steps[0] : steps]));
  const drills = await drillFiles(context, { ...workflowOf(jobs), ...files }, { stub: true, ...options }, programs);
  const expected = Object.fromEntries(rows.filter(([, [results]]) => results).map(([id, [results]]) => [id, results]));
  return { drills, seen: resultsByJob(drills), expected, of: (job) => drills.find((drill) => drill.job === job) };
}
