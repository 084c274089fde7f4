import { code, listOf } from "../../audit/wording.ts";
import type { Data } from "../../repo/data.ts";
import { type Edit, insert, surround } from "../edit.ts";
import { entriesOf } from "../embedding/document.ts";
import { scalarPassage } from "../embedding/scalars.ts";
import { candidate, type Problem, type Repairer } from "../problem.ts";
import { addEntry, addItem, addNames } from "../yaml.ts";

/** A skipped job is accepted, as it may be skipped for good reason. One above it that failed is added to `needs`. */
const RESULT_TEST = [
  "name: Fail if a needed job failed",
  "if: contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')",
  "run: exit 1",
];

const jobsOf = ({ audit, at }: Problem): Data | undefined => audit.repo.data(at.path)?.get("jobs");

const summaryOf = (problem: Problem): Data | undefined => jobsOf(problem)?.get(problem.step.site.job);

/** It goes first, so that no step announces a success before it. */
function addResultTest(job: Data): Edit[] | undefined {
  const steps = job.get("steps");
  return steps && addItem(steps, RESULT_TEST, "first");
}

function runAlways({ file }: Problem, job: Data): Edit[] | undefined {
  const condition = job.get("if");
  if (!condition) return addEntry(job, job.get("needs"), ["if: always()"]);
  const text = condition.text() ?? "";
  const entries = entriesOf(file);
  const entry = entries.find(({ data }) => data.span.start === condition.span.start);
  const [pos, end] = /^\s*(?:\$\{\{\s*)?(.+?)(?:\s*\}\})?\s*$/ds.exec(text)?.indices?.[1] ?? [];
  // A condition that looks at the results was written to skip the job on some of them.
  if (!entry || pos === undefined || end === undefined || /\b(success|failure|cancelled|always)\(|\.result/.test(text))
    return undefined;
  const edits = text.includes("||") ? surround({ pos, end }, "always() && (", ")") : [insert(pos, "always() && ")];
  return scalarPassage(entry, entries)?.toFile(edits);
}

export const repairSkippedSummary: Repairer = (problem) => {
  const job = summaryOf(problem);
  const always = job && runAlways(problem, job);
  if (!job || !always) return [];
  const test = addResultTest(job);
  return [
    // Where the job tests the results already, running it is enough.
    ...(JSON.stringify(job.get("steps")?.plain()).includes("needs")
      ? candidate(problem, "run the job with `always()`", always)
      : []),
    ...candidate(problem, "run the job with `always()`, and fail it on a failed result", test && [...always, ...test]),
  ];
};

export const repairIgnoredResult: Repairer = (problem) => {
  const job = summaryOf(problem);
  return candidate(problem, "add a step that fails on a failed result", job && addResultTest(job));
};

export const repairMissedJob: Repairer = (problem) => {
  const needs = summaryOf(problem)?.get("needs");
  const present = [problem.step.site.job, ...(needs?.texts() ?? [])];
  const missed = jobsOf(problem)
    ?.keys()
    .filter((id) => !present.includes(id) && problem.message.includes(code(id)));
  if (!needs || !missed?.length) return [];
  return candidate(problem, `add ${listOf(missed.map(code))} to \`needs\``, addNames(needs, missed));
};
