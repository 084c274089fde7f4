import { weaklyMemoised } from "../../collections.ts";
import { Unknown } from "../../trace/value.ts";
import type { Conclusion, Finished } from "../pipeline.ts";
import { Dictionary, dictionary } from "./expression-value.ts";

/** `success` or `skipped`, and certainly not `failure`. */
const SUCCESS_OR_SKIPPED = `s${Unknown.input}`;

const resultText = (result: Conclusion | undefined): string => result ?? SUCCESS_OR_SKIPPED;

const outputsOf = ({ outputs, otherOutputs }: Finished): Dictionary => new Dictionary([...outputs], otherOutputs);

const stepContext = weaklyMemoised((step: Finished) =>
  dictionary({ outputs: outputsOf(step), outcome: resultText(step.outcome), conclusion: resultText(step.conclusion) }),
);

const jobContext = weaklyMemoised((job: Finished) =>
  dictionary({
    result: resultText(job.conclusion),
    outputs: job.otherOutputs ? dictionary({}, job.otherOutputs) : outputsOf(job),
  }),
);

export const stepsContext = (steps: ReadonlyMap<string, Finished>): Dictionary =>
  new Dictionary([...steps].map(([id, step]) => [id, stepContext(step)]));

export const jobsContext = (jobs: ReadonlyMap<string, Finished>): Dictionary =>
  new Dictionary([...jobs].map(([id, job]) => [id, jobContext(job)]));
