import { entriesOf } from "../embedding/document.ts";
import { candidate, type Repairer } from "../problem.ts";
import { addEntry } from "../yaml.ts";

/** On GitHub, `shell: bash` stops at a failure on every system and sets pipefail, which the default shells do not. */
export const nameBash: Repairer = (problem) => {
  const { file, at, step } = problem;
  const entries = entriesOf(file);
  const run = entries.find(({ key, data }) => key === "run" && data.at.line <= at.line && at.line <= data.endLine);
  const holder = run?.parent?.data;
  // A shell that is named for the job or workflow may have flags that the step needs.
  const hasDefault = entries.some(({ key, data }) => key === "defaults" && data.get("run", "shell"));
  const isGitHub = step.observations.every(({ run: { pipeline } }) => pipeline.system === "github");
  if (!holder || holder.get("shell") || hasDefault || !isGitHub) return [];
  return candidate(problem, "give the step `shell: bash`", addEntry(holder, run?.data, ["shell: bash"]));
};
