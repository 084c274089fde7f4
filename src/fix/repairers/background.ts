import type { Statement } from "unbash";
import { type Edit, endBefore, insert, lineEnd, replace, statementAfter } from "../edit.ts";
import { atItsChecks, type Problem } from "../problem.ts";
import { nameOf, type Place, placesIn, touchesLine, wordsOf } from "../shell/places.ts";
import { deferred } from "../shell/raising.ts";
import { shellRepairer } from "../shell/repairer.ts";
import { isCheck } from "../shell/scope.ts";

const IDS = "check_pids";

function noteId({ script: { text, takesLines } }: Place, { pos, command }: Statement): Edit {
  const end = text.indexOf("&", command.end) + 1;
  const code = `${IDS}="\${${IDS}:-} $!"`;
  const own = statementAfter(text, { pos, end }, code, takesLines);
  // The `&` already ends the statement, so no semicolon may follow it.
  const isFollowed = endBefore(text, lineEnd(text, end)) > end;
  return own.text.startsWith(";") ? insert(end, ` ${code}${isFollowed ? ";" : ""}`) : own;
}

function jobsBefore(place: Place, problem: Problem): { checks: Place[]; hasOthers: boolean } {
  const jobs = placesIn(place.script).filter(({ statement }) => statement.background && statement.pos < place.node.pos);
  const onCheckLine = jobs.filter((job) => atItsChecks(problem).some((each) => touchesLine(each, job, job.node)));
  // On a line with several jobs, only their commands tell which are checks.
  const named = onCheckLine.filter(({ statement }) => isCheck(problem, statement));
  const checks = named.length > 0 ? named : onCheckLine;
  return { checks, hasOthers: checks.length < jobs.length };
}

/** Waits for each check by its process id. All of them run to their end, as they did. */
export const repairWait = shellRepairer((place, problem) => {
  const { node } = place;
  if (node.type !== "Command" || !node.name || nameOf(node) !== "wait") return [];
  const ids = wordsOf(node).slice(1);
  if (ids.some(({ value }) => value.startsWith("-")) || node.redirects.length > 0) return [];
  const { checks, hasOthers } = jobsBefore(place, problem);
  const { name } = node;
  return deferred(place).map((raising) => {
    const loop = `; do wait "$check_pid" || ${raising.handler()}; done`;
    const waiting =
      ids.length > 0
        ? [replace(name, "for check_pid in"), insert(node.end, loop)]
        : [
            ...checks.map((job) => noteId(job, job.statement)),
            replace(node, `for check_pid in \${${IDS}:-}${loop}${hasOthers ? "; wait" : ""}`),
          ];
    return { summary: "wait for each check by its process id", edits: [...waiting, ...raising.edits] };
  });
});
