import { mentionsCleanUp } from "../clean-up.ts";
import { findInLine, replace } from "../edit.ts";
import { isDocument } from "../embedding/document.ts";
import { scriptsAt } from "../embedding/index.ts";
import { candidate, type Repairer } from "../problem.ts";

/** At the start of a line of make, just or tox. */
const IN_RECIPE = /^(?:\s*commands\w*\s*=)?[\s@+]*(- *)(?=\S)/d;

/** At the start of a TOML string, as tox and hatch take it. */
const IN_STRING = /["'](- +)(?=\w)/d;

export const repairDashPrefix: Repairer = (problem) => {
  const { file, at } = problem;
  const pattern = at.path.endsWith(".toml") ? IN_STRING : isDocument(at.path) ? undefined : IN_RECIPE;
  const dash = pattern && findInLine(file.text, at.line, pattern);
  if (!dash || scriptsAt(problem).some(({ later }) => mentionsCleanUp(later))) return [];
  return candidate(problem, "remove the `-` before the command", [replace(dash, "")]);
};
