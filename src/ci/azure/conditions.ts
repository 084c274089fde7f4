import type { Data } from "../../repo/data.ts";
import { display, type Truth, Unknown } from "../../trace/value.ts";
import type { Decision, Finished, StepState } from "../pipeline.ts";
import { every, some } from "../common/logic.ts";
import { evaluate, type Names } from "./evaluate.ts";
import { type Dictionary, toTruth } from "./values.ts";
import { runtimeExpression, type Variables } from "./variables.ts";

/** How a job or stage ended, in the service's words; undefined if that cannot be known. */
export type Result = "Succeeded" | "SucceededWithIssues" | "Failed" | "Skipped" | undefined;

export function resultOf(finished: Finished | undefined): Result {
  if (finished?.conclusion === "success") return finished.outcome === "failure" ? "SucceededWithIssues" : "Succeeded";
  if (finished?.conclusion === "failure") return "Failed";
  return finished?.conclusion === "skipped" ? "Skipped" : undefined;
}

/** A stage is as bad as its worst job, and is skipped only if they all are. */
export function stageResult(jobs: readonly Result[]): Result {
  const ran = (["Failed", "SucceededWithIssues", "Succeeded"] as const).find((result) => jobs.includes(result));
  return ran ?? (jobs.length === 0 || jobs.includes(undefined) ? undefined : "Skipped");
}

function statusFunction(name: string, results: readonly Result[]): Truth {
  const are = (...wanted: Result[]): Truth[] => results.map((result) => result && wanted.includes(result));
  switch (name) {
    case "always":
    case "succeededorfailed":
      return true;
    case "canceled":
      return false;
    case "succeeded":
      return every(are("Succeeded", "SucceededWithIssues"));
    case "failed":
      return some(results.map((result) => result === "Failed"));
    default:
      return undefined;
  }
}

/** A `condition` replaces the default `succeeded()`; it is not added to it. */
function decide(condition: Data | undefined, names: Names): Decision {
  const written = condition?.text()?.trim();
  if (!condition || !written) return { holds: names.status?.("succeeded", []) };
  const holds = toTruth(evaluate(runtimeExpression(written) ?? written, names));
  // A test of a flag, or of constants alone, is a switch that the file or a template's caller has set.
  const deliberate =
    holds === false &&
    !/dependencies|failed\s*\(|canceled|jobstatus/i.test(written) &&
    (/true|false/i.test(written) || !/variables/i.test(written));
  return {
    holds,
    at: condition.at,
    text: display(written),
    origins: holds === undefined ? Unknown.input : undefined,
    deliberate,
  };
}

/** For a job or a stage, given the results of those that it depends on by lower-case name. */
export function decideAfter(
  condition: Data | undefined,
  results: ReadonlyMap<string, Result>,
  variables: Variables,
): Decision {
  const dependencies: Dictionary = (name) => (part) =>
    (part === "result" ? results.get(name) : undefined) ?? Unknown.input;
  const contexts = new Map([
    ["variables", variables.context],
    ["dependencies", dependencies],
  ]);
  return decide(condition, {
    value: (name) => contexts.get(name),
    status: (name, args) =>
      statusFunction(name, args.length > 0 ? args.map((job) => results.get(job.toLowerCase())) : [...results.values()]),
  });
}

/** `Agent.JobStatus` */
export function jobStatus({ failed, steps }: StepState): NonNullable<Result> {
  if (failed) return "Failed";
  return [...steps.values()].some(({ outcome }) => outcome === "failure") ? "SucceededWithIssues" : "Succeeded";
}

export function decideStep(condition: Data | undefined, state: StepState, variables: Variables): Decision {
  const status = jobStatus(state);
  const context: Dictionary = (name) => (name === "agent.jobstatus" ? status : variables.context(name));
  return decide(condition, {
    value: (name) => (name === "variables" ? context : undefined),
    status: (name) => statusFunction(name, [status]),
  });
}
