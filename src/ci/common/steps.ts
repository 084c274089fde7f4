import type { Data } from "../../repo/data.ts";
import type { Doubt, DoubtCode } from "../../trace/fate.ts";
import { display } from "../../trace/value.ts";
import {
  type Decision,
  type Job,
  type Leg,
  NO,
  type Step,
  type StepSite,
  type StepState,
  type Work,
} from "../pipeline.ts";

export const siteOf = (item: Data, job: string, title: string): StepSite => ({
  at: item.at,
  endLine: item.endLine,
  job: display(job),
  title: display(title).trim().split("\n", 1)[0] ?? "",
});

export const whileGreen = ({ failed }: StepState): Decision => ({ holds: !failed });

/** A step that runs while the job is green, and fails it. */
export const plainStep = (sites: readonly StepSite[], work: Work): Step => ({
  sites,
  runs: whileGreen,
  tolerated: () => NO,
  work: () => work,
});

export function unknownWork(name: string, code: DoubtCode, { at }: Data, detail: string): Work {
  const doubt: Doubt = { code, at, detail: display(detail) };
  return { kind: "unknown", name: display(name), doubt };
}

/** Variables can be set in each of these services' settings, which the repository does not show. */
export const mayBeSet = (): boolean => true;

export const jobHeader = (id: string, definition: Data): Pick<Job, "id" | "name" | "at" | "endLine"> => ({
  id,
  name: display(id),
  at: definition.at,
  endLine: definition.endLine,
});

/** Holds steps that are written down and that nothing runs. */
export const idleJob = (id: string, definition: Data, why: Omit<Decision, "holds">, legs: readonly Leg[]): Job => ({
  ...jobHeader(id, definition),
  needs: [],
  runs: () => ({ holds: false, at: definition.at, ...why }),
  legs: () => legs,
});
