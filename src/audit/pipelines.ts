import type { Pipeline } from "../ci/pipeline.ts";
import { formatLocation } from "../repo/source.ts";
import type { TracedStep } from "./edges/steps.ts";
import { plainLocation, spanHolds } from "./locations.ts";
import type { Edge, ReportPipeline } from "./report.ts";

/** The shape of each pipeline, for drawing it. */
export function describePipelines(
  pipelines: readonly Pipeline[],
  steps: readonly TracedStep[],
  gates: readonly Edge[],
): ReportPipeline[] {
  const stepsByJob = new Map<string, Map<string, number>>();
  const callees = new Map<string, string>();
  const meetsChanges = new Set<string>();
  for (const { edge, observations } of steps) {
    for (const { run, order } of observations) {
      const [job, caller] = run.jobs.toReversed();
      if (!job) continue;
      const key = `${formatLocation(job.at)} ${job.id}`;
      const own = stepsByJob.get(key) ?? new Map<string, number>();
      stepsByJob.set(key, own.set(edge.id, Math.min(order, own.get(edge.id) ?? order)));
      if (caller) callees.set(formatLocation(caller.at), job.at.path);
      if (run.trigger.gatesChanges) meetsChanges.add(job.at.path);
    }
  }
  return pipelines.map(({ system, path, name, triggers, jobs }) => ({
    system,
    path,
    name,
    events: [...new Set(triggers.map(({ event }) => event))],
    beforeMerge: meetsChanges.has(path) || triggers.some(({ gatesChanges }) => gatesChanges),
    jobs: jobs.map(({ id, name: jobName, at, endLine, needs }) => {
      const location = { ...plainLocation(at), endLine };
      const own = [...(stepsByJob.get(`${formatLocation(at)} ${id}`) ?? [])]
        .sort(([, a], [, b]) => a - b || 0)
        .map(([edge]) => edge);
      const held = gates.filter((edge) => edge.job === id && spanHolds(location, edge.location)).map((edge) => edge.id);
      return { id, name: jobName, location, needs, edges: [...held, ...own], calls: callees.get(formatLocation(at)) };
    }),
  }));
}
