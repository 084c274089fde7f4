import { parse, type Pipeline, type SyntaxNode } from "unbash";
import { surround } from "../edit.ts";
import { isWrittenIn, languageOf } from "../embedding/index.ts";
import { stepScriptsAt } from "../embedding/interpreters.ts";
import { MASK } from "../embedding/passage.ts";
import type { Problem, Repairer } from "../problem.ts";
import { nameOf, nodesIn, type Place, placesAt, textOf } from "../shell/places.ts";
import { before } from "../shell/raising.ts";
import { type Change, isPosix, offer, sparingCleanUp } from "../shell/repairer.ts";
import { cleansUp, scopeOf } from "../shell/scope.ts";
import { nameBash } from "./step-shell.ts";

const pipesIn = (node: SyntaxNode): Pipeline[] =>
  nodesIn(node, "Pipeline").filter(({ commands }) => commands.length > 1);

/** A reader that stops early kills its writer, and under pipefail that fails a sound run. */
const breaksEarly = (place: Place, { commands }: Pipeline): boolean =>
  commands.some(
    (command, index) =>
      nameOf(command) === "yes" ||
      (index > 0 && /^(head\b|grep\b.* (-\w*[qlm]|--quiet|--silent|--max-count))/.test(textOf(place, command))),
  );

const outermost = (place: Place): Place => (place.parent ? outermost(place.parent) : place);

/** Whether pipefail can be set for the whole script without changing what any other pipeline means. */
function isOnlyPipe({ script }: Place): boolean {
  const root = parse(script.text);
  const readsOthers = nodesIn(root, "Command").some((command) => /^(source|\.|eval)$/.test(nameOf(command)));
  return pipesIn(root).length === 1 && !readsOthers && !script.sharesShell;
}

/** Whether bash is known to be on the machine, and the pipeline means the same in a bash of its own. */
function canMoveToBash({ step, checks }: Problem, place: Place, pipe: Pipeline): boolean {
  const works = checks.flatMap(({ chain: [first] }) => (first ? stepScriptsAt(step, first) : []));
  return (
    works.length > 0 &&
    works.every((work) => languageOf(work) === "bash") &&
    !new RegExp(`['$\`\\\\\n${MASK}]`).test(textOf(place, pipe)) &&
    nodesIn(parse(place.script.text), "Function").length === 0
  );
}

function withPipefail(problem: Problem, place: Place, pipe: Pipeline): Change[] {
  if (!isWrittenIn(place.script, "bash")) {
    const summary = "run the pipeline in `bash -o pipefail`, as `sh` may lack that option";
    return canMoveToBash(problem, place, pipe)
      ? [{ summary, edits: surround(pipe, "bash -o pipefail -c '", "'") }]
      : [];
  }
  const top = outermost(place);
  return isOnlyPipe(place)
    ? [{ summary: "set `pipefail`", edits: [before(top, top.statement, "set -o pipefail")] }]
    : [{ summary: "set `pipefail` for this pipeline alone", edits: surround(pipe, "(set -o pipefail; ", ")") }];
}

export const repairPipe: Repairer = (problem) =>
  placesAt(problem)
    .filter(isPosix)
    .flatMap((place) => {
      const { node, script } = place;
      const own = (node.type === "AndOr" ? node.commands : [node]).filter((each) => each.type === "Pipeline");
      const pipes = own.filter((pipe) => pipe.commands.length > 1 && !breaksEarly(place, pipe));
      const mayNameShell =
        pipes.length > 0 &&
        isWrittenIn(script, "bash") &&
        isOnlyPipe(place) &&
        !cleansUp(place, scopeOf(place).followers);
      const changes = pipes.flatMap((pipe) => withPipefail(problem, place, pipe));
      return [
        ...(mayNameShell && !script.takesLines ? nameBash(problem) : []),
        ...changes.flatMap((change) => sparingCleanUp(place, change)).flatMap((each) => offer(problem, place, each)),
      ];
    });
