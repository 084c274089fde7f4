import { formatLocation } from "../../repo/source.ts";
import type { Observed } from "../../trace/pipeline/index.ts";
import type { JobRun } from "../../trace/pipeline/observation.ts";
import { display } from "../../trace/value.ts";
import type { TracedStep } from "../edges/steps.ts";
import { isRequired, type MergeRules, producesStatus } from "../merge-rules.ts";
import { code, listOf } from "../wording.ts";
import { bypass, type Finder, type Raised } from "./rule.ts";

const NOT_REQUIRED = bypass(
  "check-not-required",
  "warning",
  "A real check does not block a merge",
  "Require the job's status in the branch rules, or add the job to a required summary job.",
);
const NOT_PRODUCED = bypass(
  "required-status-not-produced",
  "note",
  "The branch rules require a status that no job produces",
  "Require the name that the job has now, or remove the old one from the rules.",
);

export const REQUIRED_RULES = [NOT_REQUIRED, NOT_PRODUCED];

const earlyRuns = ({ sightings }: TracedStep): JobRun[] =>
  sightings
    .filter(({ check }) => check.fate.outcome === "gates")
    .flatMap(({ seen }) => seen.map(({ run }) => run))
    .filter((run) => run.trigger.gatesChanges && run.pipeline.system === "github");

/** Whether the step's failure turns a required status red; undefined where no change meets it. */
export function blocksMerge(step: TracedStep, rules: MergeRules, { relays }: Observed): boolean | undefined {
  const blocks = (run: JobRun): boolean =>
    isRequired(rules, run.statusName) || run.jobs.some((job) => relays.get(job)?.some(blocks));
  const runs = earlyRuns(step);
  return runs.length === 0 ? undefined : runs.some(blocks);
}

export const findUnrequiredChecks: Finder = ({ steps, observed, mergeRules }) => {
  if (!mergeRules) return [];
  const byJob = new Map<string, { step: TracedStep; run: JobRun; tools: string[] }>();
  for (const step of steps) {
    const [run] = earlyRuns(step);
    const job = run?.jobs.at(-1);
    if (!run || !job || step.edge.class !== "anchored" || step.edge.relay || blocksMerge(step, mergeRules, observed))
      continue;
    const entry = byJob.get(formatLocation(job.at)) ?? { step, run, tools: [] };
    byJob.set(formatLocation(job.at), entry);
    entry.tools.push(...step.edge.checks.filter(({ outcome }) => outcome === "gates").map(({ tool }) => code(tool)));
  }
  const unrequired = [...byJob.values()].map(({ step, run, tools }): Raised => ({
    rule: NOT_REQUIRED,
    message: `a failure of ${listOf(tools)} does not block a merge: no rule requires ${code(display(run.statusName))}`,
    edge: step.edge,
    at: run.jobs.at(-1)?.at ?? step.edge.location,
  }));

  const early = steps.flatMap((step) =>
    step.observations.filter(({ run }) => run.trigger.gatesChanges).map(({ run }) => ({ step, run })),
  );
  const outside = observed.jobs.filter(({ job }) => job.callsOutside).map(({ runs }) => `${runs[0]?.statusName} / `);
  const unproduced = mergeRules.requiredStatuses.flatMap(({ name, isFromAnotherApp }): Raised[] => {
    if (
      isFromAnotherApp ||
      early.some(({ run }) => producesStatus(run.statusName, name)) ||
      outside.some((prefix) => name.startsWith(prefix))
    )
      return [];
    const stem = (status: string): string => status.replace(/ \(.*/, "").toLowerCase();
    const near = early.find(({ run }) => stem(run.statusName) === stem(name));
    const { step, run } = near ?? early[0] ?? {};
    const hint = near
      ? `; the nearest is ${code(display(near.run.statusName))}`
      : ", so unless an app posts it every merge waits";
    return step && run
      ? [
          {
            rule: NOT_PRODUCED,
            message: `the rules require ${code(name)}, which no job produces before a merge${hint}`,
            edge: step.edge,
            at: near?.run.jobs.at(-1)?.at ?? run.trigger.at,
            key: name,
          },
        ]
      : [];
  });
  return [...unrequired, ...unproduced];
};
