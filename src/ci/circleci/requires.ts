import type { Data } from "../../repo/data.ts";
import type { Truth } from "../../trace/value.ts";
import type { Finished, JobState } from "../pipeline.ts";
import { every, some } from "../common/logic.ts";
import { invocationOf } from "./library.ts";

export interface Requirement {
  readonly name: string;
  /** The ways in which the required job may end. */
  readonly statuses: readonly string[];
}

export const requirementsIn = (requires: Data | undefined): Requirement[] =>
  (requires?.items() ?? [])
    .map(invocationOf)
    .map(([name, statuses]) => ({ name, statuses: statuses?.texts() ?? ["success"] }));

function isMet({ statuses }: Requirement, finished: Finished | undefined, upstreamFailed: boolean): Truth {
  if (statuses.includes("terminal")) return true;
  if (finished?.conclusion === "failure") return statuses.includes("failed");
  if (finished?.conclusion === "skipped" && upstreamFailed) return statuses.includes("not_run");
  return statuses.includes("success");
}

/** A required job that a filter leaves out is ignored, unless they all are. Names are those of the model's jobs. */
export function decideRequires(requirements: readonly Requirement[], { needs, upstreamFailed }: JobState): Truth {
  if (requirements.length === 0) return true;
  const ran = requirements
    .map(({ name }) => needs.get(name)?.conclusion)
    .map((ending) => ending && ending !== "skipped");
  return every([
    some(ran),
    ...requirements.map((required) => isMet(required, needs.get(required.name), upstreamFailed)),
  ]);
}
