import type { Data } from "../../repo/data.ts";
import { sameLocation } from "../../repo/source.ts";
import { columnOf } from "../edit.ts";
import { entriesOf } from "../embedding/document.ts";
import { type Candidate, candidate, type Problem, type Repairer } from "../problem.ts";
import { addEntry, lastEntry } from "../yaml.ts";

/** Whether a step is seen to set an output: by writing it, by `setOutput`, or as the name of a path filter. */
function setsOutput(step: Data, name: string): boolean {
  const script = (step.get("run") ?? step.get("with", "script"))?.text() ?? "";
  const filters = step.get("with", "filters")?.text() ?? "";
  return (
    (script.includes("GITHUB_OUTPUT") && new RegExp(`["'\\s]${name}(=|<<)`).test(script)) ||
    new RegExp(`setOutput\\(\\s*["']${name}["']`).test(script) ||
    new RegExp(`^${name}:`, "m").test(filters)
  );
}

function declare(problem: Problem, job: Data, name: string): Candidate[] {
  const [setter, ...others] = (job.get("steps")?.items() ?? []).filter((step) => setsOutput(step, name));
  const id = setter?.get("id")?.text();
  const outputs = job.get("outputs");
  if (id === undefined || others.length > 0 || outputs?.get(name)) return [];
  const line = `${name}: \${{ steps.${id}.outputs.${name} }}`;
  const { text } = job.span.file;
  const indent = " ".repeat(columnOf(text, job.span.valueStart) - columnOf(text, job.span.start));
  const edits = outputs
    ? addEntry(outputs, lastEntry(outputs), [line])
    : addEntry(job, job.get("runs-on"), ["outputs:", indent + line]);
  return candidate(problem, `declare the output \`${name}\`, from the step \`${id}\``, edits);
}

/** Declares a job output that a condition reads, where exactly one step of that job sets it. */
export const repairJobOutput: Repairer = (problem) => {
  const { audit, at, file } = problem;
  const condition = entriesOf(file).find(({ key, data }) => key === "if" && sameLocation(data.at, at));
  const reads = [...(condition?.data.text() ?? "").matchAll(/\bneeds\.([\w-]+)\.outputs\.([\w-]+)/g)];
  return reads.flatMap(([, id = "", name = ""]) => {
    const job = audit.repo.data(at.path)?.get("jobs", id);
    return job ? declare(problem, job, name) : [];
  });
};
