import type { Action } from "../../catalog/entry.ts";
import type { ActionWork } from "../../ci/pipeline.ts";
import { parseJson } from "../../repo/json.ts";
import { orUndefined } from "../../repo/repo.ts";
import { sourceAt } from "../../repo/source.ts";
import type { Call } from "../call.ts";
import type { Trace } from "../trace.ts";
import { isKnown, Unknown } from "../value.ts";

/** An action that is given the results of the jobs that its own job needs, and fails on a bad one. */
export function traceRelay(call: Call, { name, inputs }: ActionWork, relay: NonNullable<Action["relay"]>): Trace {
  const text = (input = ""): string => inputs.get(input)?.text.replaceAll(Unknown.results, "") ?? "";
  // A list is written as JSON or with commas. Where it is the `needs` object itself, its keys are the jobs.
  const lists = (input: string | undefined, job: string): boolean =>
    text(input)
      .split(/[^\w-]+/)
      .includes(job);
  const jobs = orUndefined(() => parseJson(sourceAt(text(relay.jobs), call.at)));
  if (!jobs?.isMap) return call.unknown("depends-on-unknown", `the results given to \`${name}\` cannot be read`, name);
  const fails = jobs.entries().some(([job, state]) => {
    const result = state.get("result")?.text() ?? "";
    if (result === "success" || !isKnown(result) || lists(relay.mayFail, job)) return false;
    return result !== "skipped" || (isKnown(text(relay.maySkip)) && !lists(relay.maySkip, job));
  });
  return { ...call.check({ tool: name, kind: "assertion", basis: "relay" }), status: fails ? 1 : 0 };
}
