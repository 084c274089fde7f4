import { Unknown } from "../../trace/value.ts";
import type { Conclusion, Finished } from "../pipeline.ts";
import { Dictionary, dictionary } from "./expression-value.ts";

/** `success` or `skipped`, and certainly not `failure`. */
const SUCCESS_OR_SKIPPED = `s${Unknown.input}`;

const resultText = (result: Conclusion | undefined): string => result ?? SUCCESS_OR_SKIPPED;

const outputsOf = ({ outputs, otherOutputs }: Finished): Dictionary => new Dictionary([...outputs], otherOutputs);

export const stepsContext = (steps: ReadonlyMap<string, Finished>): Dictionary =>
  new Dictionary(
    [...steps].map(([id, step]) => [
      id,
      dictionary({
        outputs: outputsOf(step),
        outcome: resultText(step.outcome),
        conclusion: resultText(step.conclusion),
      }),
    ]),
  );

export const jobsContext = (jobs: ReadonlyMap<string, Finished>): Dictionary =>
  new Dictionary(
    [...jobs].map(([id, job]) => [
      id,
      dictionary({
        result: resultText(job.conclusion),
        outputs: job.otherOutputs ? dictionary({}, job.otherOutputs) : outputsOf(job),
      }),
    ]),
  );
