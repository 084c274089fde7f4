import type { OutsidePart, StepSite } from "../ci/pipeline.ts";
import { formatLocation, type Location } from "../repo/source.ts";
import type { ObservedJob } from "../trace/pipeline/index.ts";
import type { ObservedStep } from "../trace/pipeline/observation.ts";
import { classify } from "./classify.ts";
import type { Edge } from "./report.ts";
import { plainLocation, reportCheck, type Sighting, sightingsOf } from "./sightings.ts";
import { code } from "./wording.ts";

/** A step's edge, with what the rules need to know beyond it. */
export interface TracedStep {
  readonly edge: Edge;
  readonly site: StepSite;
  readonly sightings: readonly Sighting[];
}

const slug = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 48);

/** Hands out ids made of names, so that they survive a shift of lines. */
export class EdgeIds {
  private readonly uses = new Map<string, number>();

  next(path: string, ...names: readonly string[]): string {
    const id = `${path}#${names.map(slug).join("/")}`;
    const use = (this.uses.get(id) ?? 0) + 1;
    this.uses.set(id, use);
    return use === 1 ? id : `${id}~${use}`;
  }
}

export const byLocation = (a: Location, b: Location): number =>
  a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1;

export const distinctLocations = (locations: readonly Location[]): Location[] => [
  ...new Map(locations.map((at) => [formatLocation(at), plainLocation(at)])).values(),
];

const MAX_EVIDENCE = 24;

export function stepEdges(steps: readonly ObservedStep[], ids: EdgeIds): TracedStep[] {
  return steps
    .toSorted((a, b) => byLocation(a.site.at, b.site.at))
    .map((step) => {
      const { site } = step;
      const sightings = sightingsOf(step);
      const checks = sightings.map(reportCheck);
      const evidence = distinctLocations([
        site.at,
        ...checks.flatMap(({ chain, reason, through }) => [...chain, reason?.location ?? through ?? site.at]),
      ]);
      const edge: Edge = {
        id: ids.next(site.at.path, site.job, site.title),
        kind: "ci_step",
        location: { ...plainLocation(site.at), endLine: site.endLine },
        title: site.title,
        job: site.job,
        ...classify(
          sightings.map(({ check }) => check),
          step.observations.flatMap(({ activities }) => activities),
        ),
        evidence: evidence.slice(0, MAX_EVIDENCE),
        decidedBy: "trace",
        checks,
      };
      return { edge, site, sightings };
    });
}

/** Jobs and includes whose steps are written in another repository. */
export function outsideEdges(jobs: readonly ObservedJob[], parts: readonly OutsidePart[], ids: EdgeIds): Edge[] {
  const calls = jobs.flatMap(({ job }) =>
    job.callsOutside === undefined
      ? []
      : { at: job.at, endLine: job.endLine, job: job.id, title: job.name, name: job.callsOutside },
  );
  return [...calls, ...parts].map(({ at, endLine, job, title, name }) => ({
    id: ids.next(at.path, job),
    kind: "ci_job",
    location: { ...plainLocation(at), endLine },
    title,
    job,
    class: "unknown",
    producer: `not established (${code(name)})`,
    actorCanWrite: null,
    argument: `It calls ${code(name)}, which cannot be read from this repository.`,
    confidence: 0.5,
    evidence: [plainLocation(at)],
    decidedBy: "trace",
    checks: [],
  }));
}
