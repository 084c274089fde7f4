import type { Data } from "../../repo/data.ts";
import { sameLocation } from "../../repo/source.ts";
import { type Entry, entriesOf, itemsAfter } from "../embedding/document.ts";
import { type Candidate, candidate, type Problem, type Repairer } from "../problem.ts";
import { addEntry, addItem, removeEntry } from "../yaml.ts";

const SETTINGS = new Set(["continue-on-error", "allow_failure", "continueOnError"]);

/** Whether a later step loses nothing when this one fails the job: it runs all the same, or is itself a check. */
function isUnaffected({ audit }: Problem, later: Data): boolean {
  const condition = (later.get("if") ?? later.get("condition"))?.text() ?? "";
  const edge = audit.steps.find(({ site }) => sameLocation(site.at, later.at))?.edge;
  return (
    /\balways\(\)|!\s*cancelled\(\)|succeededOrFailed\(\)/.test(condition) ||
    (condition === "" && edge?.class === "anchored")
  );
}

function freeId(steps: Data): string {
  const taken = new Set(steps.items().map((step) => step.get("id")?.text()));
  let id = "check";
  for (let number = 2; taken.has(id); number++) id = `check-${number}`;
  return id;
}

/** Lets the later steps run as they did, and fails the job after them. */
function raiseAtEnd(problem: Problem, setting: Entry, step: Data, steps: Entry): Candidate[] {
  const id = step.get("id")?.text() ?? freeId(steps.data);
  const naming = step.get("id") ? [] : addEntry(step, setting.data, [`id: ${id}`]);
  const raising = addItem(steps.data, [
    `name: Fail if ${id} failed`,
    `if: steps.${id}.outcome == 'failure'`,
    "run: exit 1",
    ...(steps.parent?.key === "runs" ? ["shell: bash"] : []),
  ]);
  return candidate(
    problem,
    "add a last step that fails when this one did",
    naming && raising && [...naming, ...raising],
  );
}

/** Only a plain `true`, on the job or step itself: an expression is a choice, and a template has other users. */
export const repairTolerance: Repairer = (problem) => {
  const setting = entriesOf(problem.file).find(
    ({ key = "", data }) => SETTINGS.has(key) && data.value === true && sameLocation(data.at, problem.at),
  );
  const owner = setting?.parent;
  if (!setting || !owner || owner.key?.startsWith(".")) return [];
  const steps = owner.parent?.key === "steps" ? owner.parent : undefined;
  if (!steps || itemsAfter(owner).every((later) => isUnaffected(problem, later)))
    return candidate(problem, `remove \`${setting.key}\``, removeEntry(owner.data, setting.data));
  return setting.key === "continue-on-error" ? raiseAtEnd(problem, setting, owner.data, steps) : [];
};
