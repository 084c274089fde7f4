import type { Statement } from "unbash";
import { insert, replace } from "../edit.ts";
import { atItsChecks, type Problem, type Repairer } from "../problem.ts";
import { commandsOf, nameOf, type Place, statementsAfter, textOf } from "../shell/places.ts";
import { endingWith, raisings } from "../shell/raising.ts";
import { type Change, shellRepairer } from "../shell/repairer.ts";
import { canBeSkipped, scopeOf } from "../shell/scope.ts";

/** `||` after any other statement would suspend `set -e` in a whole block. */
const TAKES_HANDLER = new Set<Statement["command"]["type"]>([
  "Command",
  "Pipeline",
  "AndOr",
  "Subshell",
  "TestCommand",
]);

const GUARDS = new Set(["[", "test", "command", "which", "type", "hash", "grep"]);
const JUMPS = new Set(["break", "continue", "exit", "return"]);

/** Whether a list may fail in a sound run: it is a retry, or it starts with a question. */
function mayFailOnPurpose({ node }: Place, { checks }: Problem): boolean {
  if (node.type !== "AndOr") return false;
  const isAsserted = (name: string): boolean => checks.some(({ argv }) => argv[0] === name);
  const isQuestion = (name: string): boolean => (GUARDS.has(name) || name === "[[") && !isAsserted(name);
  return (
    node.operators.includes("||") ||
    commandsOf(node).some((command) => JUMPS.has(nameOf(command))) ||
    node.commands.slice(0, -1).some((each) => isQuestion(each.type === "TestCommand" ? "[[" : nameOf(each)))
  );
}

/** `check; next` as `check && next`, where that is the whole script. */
function joined(place: Place, problem: Problem): Change[] {
  const [next, ...others] = statementsAfter(place);
  if (!next || others.length > 0 || place.parent || next.background || next.command.type !== "Command") return [];
  const gap = { pos: place.node.end, end: next.pos };
  return /^ *; *$/.test(textOf(place, gap)) && canBeSkipped(problem, place, [next])
    ? [{ summary: "join the commands with `&&`", edits: [replace(gap, " && ")] }]
    : [];
}

/** Carries the status of a statement past those that follow it. */
export const repairStatus: Repairer = shellRepairer((place, problem) => {
  const { node, statement } = place;
  if (!TAKES_HANDLER.has(node.type) || statement.background || mayFailOnPurpose(place, problem)) return [];
  const [next] = statementsAfter(place);
  const following = next ? textOf(place, next.command) : "";
  if (/\$\{?(\?|PIPESTATUS)/.test(following) && !following.includes(":-$?}")) {
    // A handler would take the status from the command that reads it.
    const saved = /^(\w+)="?\$\?"?$/.exec(following)?.[1];
    const edits = saved && endingWith(saved, scopeOf(place));
    return edits ? [{ summary: `end with the status that \`${saved}\` holds`, edits }] : [];
  }
  return [
    ...joined(place, problem),
    ...raisings(problem, place).map((raising) => ({
      summary: raising.summary,
      edits: [insert(node.end, ` || ${raising.handler()}`), ...raising.edits],
    })),
  ];
});

/** For findings that stand at the loop around the check, or at an `exit 0` after it. */
export const repairStatusAtCheck: Repairer = (problem) => atItsChecks(problem).flatMap(repairStatus);
