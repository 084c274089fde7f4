import type { If } from "unbash";
import { type Edit, insert, lineStart } from "../edit.ts";
import { nodesIn, type Place } from "../shell/places.ts";
import { after, raisings } from "../shell/raising.ts";
import { shellRepairer } from "../shell/repairer.ts";
import { onlyPrints } from "../shell/scope.ts";

function addElse({ script: { text, takesLines } }: Place, node: If, code: string): Edit {
  const indentAt = (offset: number): string => text.slice(lineStart(text, offset), offset);
  const closing = node.end - "fi".length;
  const [outer, inner] = [indentAt(closing), indentAt(node.then.commands[0]?.pos ?? closing)];
  const isLaidOut = takesLines && (outer + inner).trim() === "";
  return insert(closing, isLaidOut ? `else\n${inner}${code}\n${outer}` : `else ${code}; `);
}

/** Only where the branches do nothing but print. Where they act, the command may be a real question. */
export const repairBranch = shellRepairer((place, problem) => {
  const { node } = place;
  if (node.type !== "If" || node.elif.length > 0 || !onlyPrints(node.then) || !onlyPrints(node.else ?? node.then))
    return [];
  // Which answer of an assertion such as `grep` is the bad one cannot be told.
  if (problem.checks.some(({ basis }) => basis !== "tool")) return [];
  const isNegated = nodesIn(node.clause, "Negation").length % 2 === 1;
  const last = (isNegated ? node.then : node.else)?.commands.at(-1);
  return raisings(problem, place).map((raising) => {
    const handler = raising.handler("1");
    return {
      summary: "fail when the check takes its failing branch",
      edits: [last ? after(place, last, handler) : addElse(place, node, handler), ...raising.edits],
    };
  });
});
