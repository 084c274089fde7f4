import type { TracedStep } from "../audit/edges/steps.ts";
import { edgesAt } from "../audit/look-up.ts";
import type { Audit } from "../audit/index.ts";
import type { ReportCheck } from "../audit/report.ts";
import { type Sighting, sightingsOf } from "../audit/sightings.ts";
import { listOf } from "../audit/wording.ts";
import { InputError } from "../repo/errors.ts";
import type { LegRun } from "../trace/pipeline/leg.ts";
import type { Observation } from "../trace/pipeline/observation.ts";
import type { Check } from "../trace/trace.ts";

/** One check, in the run of its job that is chosen to be drilled. */
export interface Target {
  readonly step: TracedStep;
  readonly index: number;
  readonly reported: ReportCheck;
  readonly check: Check;
  readonly observation: Observation;
  /** Undefined where the audit started the job only to read it, or only after another had failed. */
  readonly leg: LegRun | undefined;
}

/** Each list that is given keeps only the checks that one of its items names. */
export interface Selection {
  /** `FILE:LINE`, an edge's id, or a step's name. */
  readonly step?: readonly string[];
  readonly job?: readonly string[];
  readonly tool?: readonly string[];
}

const legOf = ({ run }: Observation): LegRun | undefined =>
  run.among?.records.flatMap(({ legs }) => legs).find((leg) => leg.run === run);

/** The run most like the sandbox, which a change meets, and that is certain to happen. */
function bestObservation({ seen }: Sighting): Observation | undefined {
  const merit = (observation: Observation): number => {
    const { run, condition } = observation;
    const isCertain = condition.holds === true && run.conditions.length === 0;
    return (
      4 * Number(legOf(observation)?.leg.os === "linux") + 2 * Number(run.trigger.gatesChanges) + Number(isCertain)
    );
  };
  return seen.map((each) => ({ each, merit: merit(each) })).sort((a, b) => b.merit - a.merit)[0]?.each;
}

function targetsOf(step: TracedStep): Target[] {
  return step.sightings.flatMap((sighting, index) => {
    const reported = step.edge.checks[index];
    const observation = bestObservation(sighting);
    if (!reported || !observation) return [];
    // A sighting holds the check as its first run has it, and another leg may give it other arguments.
    const { check } =
      sightingsOf({ site: step.site, observations: [observation] }).find(
        ({ place, check: { cwd, fate } }) =>
          place === sighting.place && cwd === sighting.check.cwd && fate.outcome === reported.outcome,
      ) ?? sighting;
    return { step, index, reported, check, observation, leg: legOf(observation) };
  });
}

/** @throws InputError if a name in the selection, or the selection as a whole, matches no check. */
export function selectTargets({ steps, report }: Audit, selection: Selection): { all: Target[]; chosen: Target[] } {
  const all = steps.flatMap(targetsOf);
  const jobsOf = ({ step, observation }: Target): string[] => [
    step.site.job,
    ...observation.run.jobs.flatMap(({ id, name }) => [id, name]),
  ];
  const tests: Record<keyof Selection, (name: string) => (target: Target) => boolean> = {
    step(name) {
      const edges = new Set(edgesAt(name, report).map(({ id }) => id));
      return ({ step }) => edges.has(step.edge.id) || step.site.title === name;
    },
    job: (name) => (target) => jobsOf(target).includes(name),
    tool: (name) => (target) => target.reported.tool === name,
  };
  const examples = {
    step: "give FILE:LINE, an edge's id or a step's name",
    job: `the jobs with checks are ${listOf(
      all.map(({ step }) => step.site.job),
      12,
    )}`,
    tool: `the tools are ${listOf(
      all.map(({ reported }) => reported.tool),
      12,
    )}`,
  };
  let chosen = all;
  for (const by of ["step", "job", "tool"] as const) {
    const wanted = (selection[by] ?? []).map((name) => {
      const test = tests[by](name);
      if (all.some(test)) return test;
      throw new InputError(`--${by}: "${name}" has no check; ${all.length > 0 ? examples[by] : "CI here runs none"}`);
    });
    if (wanted.length > 0) chosen = chosen.filter((target) => wanted.some((test) => test(target)));
  }
  if (chosen.length === 0 && all.length > 0) throw new InputError("no check matches all of --step, --job and --tool");
  return { all, chosen };
}
