import type { StepSite } from "../../ci/pipeline.ts";
import type { JobRun, Observation, ObservedStep } from "../../trace/pipeline/observation.ts";
import type { Boundary } from "../boundary/index.ts";
import { decide } from "../deciders.ts";
import { byLocation, distinctLocations, plainLocation } from "../locations.ts";
import type { Edge } from "../report.ts";
import { reportCheck, type Sighting, sightingsOf } from "../sightings.ts";
import type { Ids } from "./ids.ts";

/** A step's edge, with what the rules need to know beyond it. */
export interface TracedStep {
  readonly edge: Edge;
  readonly site: StepSite;
  /** One for each of the edge's checks. */
  readonly sightings: readonly Sighting[];
  readonly observations: readonly Observation[];
}

const MAX_EVIDENCE = 24;

export function stepEdges(steps: readonly ObservedStep[], boundary: Boundary, ids: Ids): TracedStep[] {
  return steps
    .toSorted((a, b) => byLocation(a.site.at, b.site.at))
    .map((step) => {
      const { site, observations } = step;
      const sightings = sightingsOf(step);
      const checks = sightings.map((sighting) => ({
        ...reportCheck(sighting),
        ...boundary.around(sighting, sightings),
      }));
      const evidence = distinctLocations([
        site.at,
        ...checks.flatMap(({ chain, reason, through }) => [...chain, reason?.location ?? through ?? site.at]),
      ]);
      const edge: Edge = {
        id: ids.forEdge(site.at.path, site.job, site.title),
        kind: "ci_step",
        location: { ...plainLocation(site.at), endLine: site.endLine },
        title: site.title,
        job: site.job,
        ...decide(
          sightings.map(({ check }) => check),
          observations.flatMap(({ activities }) => activities),
        ),
        evidence: evidence.slice(0, MAX_EVIDENCE),
        checks,
      };
      return { edge, site, sightings, observations };
    });
}

/** Every sighting of a check that can fail its job, with its step. */
export const gatingChecks = (
  steps: readonly TracedStep[],
): { step: TracedStep; sighting: Sighting; reported: Edge["checks"][number] }[] =>
  steps.flatMap((step) =>
    step.sightings.flatMap((sighting, index) => {
      const reported = step.edge.checks[index];
      return reported?.outcome === "gates" ? { step, sighting, reported } : [];
    }),
  );

/** Whether something that was not traced may run anything at all. */
export const hasBlindSpots = (edges: readonly Edge[], likely: RegExp): boolean =>
  edges.some(
    (edge) =>
      (edge.kind === "ci_job" ||
        edge.checks.some(({ basis, reason }) => basis === "opaque" && reason?.code !== "outside-repository")) &&
      likely.test(`${edge.job} ${edge.title} ${edge.producer}`),
  );

/** The runs of jobs that commit the changes which they make. */
export const committingRuns = (steps: readonly TracedStep[]): Set<JobRun> =>
  new Set(
    steps.flatMap(({ observations }) =>
      observations.filter(({ activities }) => activities.some(({ role }) => role === "commit")).map(({ run }) => run),
    ),
  );
