import type { Statement, SyntaxNode } from "unbash";
import type { Problem } from "../problem.ts";
import { mentionsCleanUp } from "../clean-up.ts";
import { commandsOf, nameOf, nodesIn, type Place, statementsAfter, textOf, wordsOf } from "./places.ts";

/** The function or process in which a statement runs. */
export interface Scope {
  /** A `stage` is a block that a pipe or `&` runs apart, so that its variables are lost with it. */
  readonly kind: "script" | "subshell" | "function" | "stage";
  /** The outermost statement within it that holds the given one. */
  readonly top: Place;
  /** What may run after the given statement. */
  readonly followers: readonly Statement[];
}

function kindOf({ holders, parent }: Place): Scope["kind"] | undefined {
  if (!parent) return "script";
  const has = (test: (node: SyntaxNode) => boolean): boolean => holders.some(test);
  if (has(({ type }) => type === "Subshell" || type === "CommandExpansion" || type === "ProcessSubstitution"))
    return "subshell";
  if (has(({ type }) => type === "Function")) return "function";
  return parent.statement.background || has((node) => node.type === "Pipeline" && node.commands.length > 1)
    ? "stage"
    : undefined;
}

export function scopeOf(place: Place): Scope {
  const followers = statementsAfter(place);
  const kind = kindOf(place);
  if (kind || !place.parent) return { kind: kind ?? "script", top: place, followers };
  const outer = scopeOf(place.parent);
  return { ...outer, followers: [...followers, ...outer.followers] };
}

const PRINTS = new Set(["echo", "printf", ":", "true"]);
const LEAVES_NO_MARK = new Set([...PRINTS, "cd", "pushd", "popd", "set", "exit", "return"]);

const usesOnly = (node: SyntaxNode, names: ReadonlySet<string>): boolean =>
  nodesIn(node, "Command").every((command) => names.has(nameOf(command)));

export const onlyPrints = (node: SyntaxNode): boolean => usesOnly(node, PRINTS);

/** Whether a statement is just one of the step's checks, or the task or script that leads to one. */
export function isCheck({ step }: Problem, { command }: Statement): boolean {
  const labels = new Set(step.sightings.flatMap(({ check }) => check.chain.map(({ label }) => label)));
  return commandsOf(command).some((each) =>
    labels.has(
      wordsOf(each)
        .map(({ value }) => value)
        .join(" "),
    ),
  );
}

/** Whether nothing is lost if a failure ends the script before these statements. */
export const canBeSkipped = (problem: Problem, place: Place, statements: readonly Statement[]): boolean =>
  statements.every(
    (statement) =>
      (usesOnly(statement, LEAVES_NO_MARK) && !/>(?!&)|::|##/.test(textOf(place, statement))) ||
      (isCheck(problem, statement) && !cleansUp(place, [statement])),
  );

export const cleansUp = (place: Place, statements: readonly Statement[]): boolean =>
  statements
    .flatMap((statement) => nodesIn(statement, "Command"))
    .some((command) => !PRINTS.has(nameOf(command)) && mentionsCleanUp(textOf(place, command)));
