import type { Statement } from "unbash";
import { type Edit, insert, statementAfter, statementBefore, surround } from "../edit.ts";
import type { Problem } from "../problem.ts";
import { nameOf, nodesIn, type Place, textOf, wordsOf } from "./places.ts";
import { canBeSkipped, cleansUp, type Scope, scopeOf } from "./scope.ts";

const STATUS = "check_status";

/** A way to make a failure that is seen at some place end its script. */
export interface Raising {
  /** The command to run on the failure. Without a status, it takes that of the command before it. */
  handler(status?: string): string;
  /** What else must change. These go after any edit to the place itself. */
  readonly edits: readonly Edit[];
  readonly summary: string;
}

const leaving = (keyword: string): Raising => ({
  handler: (status) => (status ? `${keyword} ${status}` : keyword),
  edits: [],
  summary: `\`${keyword}\` when the check fails`,
});

/** Puts a statement after another. One that has a here-document ends on a later line, so this goes on the same. */
export const after = ({ script }: Place, { command }: Statement, code: string): Edit =>
  statementAfter(script.text, command, code, script.takesLines && nodesIn(command, "HereDoc").length === 0);

export const before = ({ script }: Place, { pos }: Statement, code: string): Edit =>
  statementBefore(script.text, pos, code, script.takesLines);

/** Makes a scope end with the status in `variable` where that is set, and otherwise as it did. */
export function endingWith(variable: string, { kind, top }: Scope): Edit[] | undefined {
  const last = top.siblings.at(-1);
  if (!last || last.background || kind === "stage") return undefined;
  const { command } = last;
  if (textOf(top, command).includes(`\${${variable}:-`)) return [];
  if (command.type === "Command" && /^(exit|return)$/.test(nameOf(command))) {
    const status = wordsOf(command)[1];
    if (!status) return [insert(command.end, ` "\${${variable}:-$?}"`)];
    return /^"[^"]*"$/.test(status.text)
      ? surround({ pos: status.pos + 1, end: status.end - 1 }, `\${${variable}:-`, "}")
      : surround(status, `"\${${variable}:-`, '}"');
  }
  const status = `"\${${variable}:-$?}"`;
  if (kind === "function") return [after(top, last, `return ${status}`)];
  // The subshell sets the status without ending a shell that has more to run.
  return [after(top, last, kind === "script" && top.script.sharesShell ? `(exit ${status})` : `exit ${status}`)];
}

/** Notes the failure and goes on, so that all that ran after it still does. */
export function deferred(place: Place): Raising[] {
  const scope = scopeOf(place);
  const ending = endingWith(STATUS, scope);
  const [first] = scope.top.siblings;
  if (!ending || !first) return [];
  // Each call of a function starts afresh.
  const opening = scope.kind === "function" && ending.length > 0 ? [before(place, first, `local ${STATUS}=`)] : [];
  return [
    {
      handler: (status = "$?") => `${STATUS}=${status}`,
      edits: [...opening, ...ending],
      summary: "keep the check's status, and end with it after the commands that follow",
    },
  ];
}

/** The ways to raise a failure at a place, the simplest first. */
export function raisings(problem: Problem, place: Place): Raising[] {
  const { kind, top, followers } = scopeOf(place);
  if (kind === "stage") return cleansUp(place, followers) ? [] : [leaving("exit")];
  if (!canBeSkipped(problem, place, followers)) return deferred(place);
  if (kind !== "function") return [leaving(kind === "script" && place.script.isSourced ? "return" : "exit")];
  const mayExit = !cleansUp(place, top.parent ? scopeOf(top.parent).followers : []);
  return mayExit ? [leaving("return"), leaving("exit")] : [leaving("return")];
}
