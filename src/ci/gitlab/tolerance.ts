import type { Data } from "../../repo/data.ts";
import { type Decision, NO } from "../pipeline.ts";
import { isOn, present } from "../common/data.ts";

function byExitCode(codes: Data): Decision {
  const listed = codes.texts();
  return {
    holds: true,
    at: codes.at,
    text: `allow_failure: exit_codes: ${listed.join(", ")}`,
    statuses: listed.map(Number),
  };
}

/** Whether the pipeline stays green when the job fails, given the rule that created it. */
export function toleranceOf(job: Data, rule: Data | undefined): Decision {
  const setting = present(rule, "allow_failure") ?? job.get("allow_failure");
  const codes = setting?.get("exit_codes");
  if (codes) return byExitCode(codes);
  if (isOn(setting)) return { holds: true, at: setting?.at, text: "allow_failure: true" };
  // `when: manual` makes a job optional by default, but not when it is a rule that says so.
  const when = job.get("when");
  if (!setting && when?.text() === "manual") return { holds: true, at: when.at, text: "when: manual" };
  const trigger = job.get("trigger");
  if (trigger && !trigger.get("strategy")) {
    return { holds: true, at: trigger.at, text: "trigger without strategy: depend" };
  }
  return NO;
}
