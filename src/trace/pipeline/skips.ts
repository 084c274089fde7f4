import type { Decision, Finished } from "../../ci/pipeline.ts";
import type { Location } from "../../repo/source.ts";
import type { Loss } from "../fate.ts";
import { Unknown } from "../value.ts";

/** One run's way of passing a step or job by, and of tracing it all the same. */
export interface Skip {
  why(): Loss | undefined;
  trace(why: Loss | undefined): void;
}

/** Traces what every run skips. If any run has an innocent reason, that one counts. */
export function traceSkipped(skips: readonly Skip[]): void {
  const reasons = skips.map((skip) => ({ skip, why: skip.why() }));
  const { skip, why } = reasons.find((each) => !each.why || each.why.cause === "after-failure") ?? reasons[0] ?? {};
  skip?.trace(why);
}

type Results = ReadonlyMap<string, Finished>;

const mapResults = (results: Results, change: (result: Finished) => Finished): Results =>
  new Map([...results].map(([id, result]) => [id, change(result)]));

export const allFailed = (results: Results): Results =>
  mapResults(results, (result) => ({ ...result, outcome: "failure", conclusion: "failure" }));

/** The same results, with nothing assumed about the values of the outputs that are set. */
export const withOpenOutputs = (results: Results): Results =>
  mapResults(results, (result) => ({
    ...result,
    outcome: undefined,
    conclusion: undefined,
    outputs: new Map([...result.outputs].map(([name, value]) => [name, value === "" ? value : Unknown.input])),
    otherOutputs: result.outcome === "skipped" ? Unknown.input : result.otherOutputs,
  }));

/**
 * Why a step or job that every run skips never runs; undefined if it may run after all, because the skip rests on the
 * value of an output, which the tracer does not claim to know for every run.
 */
export function whyNever(
  decision: Decision,
  place: Location,
  others: { afterFailure: () => Decision[]; withOpenOutputs: () => Decision },
): Loss | undefined {
  const at = decision.at ?? place;
  const condition = `\`${decision.text ?? "its condition"}\``;
  if (decision.deliberate) return { cause: "skipped", at, detail: `${condition} switches it off` };
  if (others.afterFailure().some(({ holds }) => holds !== false))
    return { cause: "after-failure", at, detail: "it runs only after something else has failed" };
  if (others.withOpenOutputs().holds !== false) return undefined;
  if (decision.mistake)
    return {
      cause: "condition-never-holds",
      at,
      detail: decision.text ? `${decision.mistake}, so ${condition} is never true` : decision.mistake,
    };
  return { cause: "condition-never-holds", at, detail: `${condition} is false for every trigger and matrix leg` };
}
