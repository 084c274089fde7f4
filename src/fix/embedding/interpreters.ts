import type { TracedStep } from "../../audit/edges/steps.ts";
import type { ScriptWork, Step, StepState } from "../../ci/pipeline.ts";
import { MAX_CALL_DEPTH } from "../../repo/limits.ts";
import { type Location, sameLocation } from "../../repo/source.ts";

const FRESH: StepState = { failed: false, steps: new Map(), exported: new Map() };

function scriptsOf(steps: readonly Step[], depth = 0): ScriptWork[] {
  return steps.flatMap((step) => {
    const work = step.work(FRESH);
    if (work.kind === "group" && depth < MAX_CALL_DEPTH) return scriptsOf(work.steps, depth + 1);
    return work.kind === "script" ? [work] : [];
  });
}

/** The step's scripts that hold a line, one for each matrix leg: the default shell differs between systems. */
export function stepScriptsAt({ site, observations }: TracedStep, { path, line }: Location): ScriptWork[] {
  const triggers = new Map(observations.map(({ run }) => [run.jobs.at(-1), run.trigger]));
  const steps = [...triggers]
    .flatMap(([job, trigger]) => job?.legs({ trigger, needs: new Map(), upstreamFailed: false }) ?? [])
    .flatMap((leg) => leg.steps)
    .filter(({ sites }) => sites.some(({ at }) => sameLocation(at, site.at)));
  return scriptsOf(steps).filter(({ script }) =>
    [...script.text.matchAll(/\S+/g)].some(({ index }) => sameLocation(script.locate(index), { path, line })),
  );
}
