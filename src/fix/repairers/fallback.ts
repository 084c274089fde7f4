import type { PipelineNode } from "unbash";
import { endBefore, insert, replace, surround } from "../edit.ts";
import type { Problem } from "../problem.ts";
import { type Place, textOf } from "../shell/places.ts";
import { after, raisings } from "../shell/raising.ts";
import { type Change, shellRepairer } from "../shell/repairer.ts";
import { canBeSkipped, onlyPrints, scopeOf } from "../shell/scope.ts";

const DOES_NOTHING = /^(true|:|\/(usr\/)?bin\/true|(exit|return) 0)$/;

function withoutFallback(place: Place, problem: Problem, check: PipelineNode, fallback: PipelineNode): Change[] {
  const removal = { summary: "remove the fallback", edits: [replace({ pos: check.end, end: fallback.end }, "")] };
  const replacements = raisings(problem, place).map((raising) => ({
    summary: raising.summary,
    edits: [replace(fallback, raising.handler()), ...raising.edits],
  }));
  return canBeSkipped(problem, place, scopeOf(place).followers) ? [removal, ...replacements] : replacements;
}

function failingAfter(place: Place, problem: Problem, fallback: PipelineNode): Change[] {
  const summary = "fail after the fallback";
  const last = fallback.type === "BraceGroup" ? fallback.body.commands.at(-1) : undefined;
  const portable = place.script.isPortable && fallback.type === "Command" && scopeOf(place).followers.length === 0;
  if (portable) return [{ summary, edits: surround(fallback, "(", " && exit 1)") }];
  return raisings(problem, place).map((raising) => {
    const handler = raising.handler("1");
    const own = last
      ? [after(place, last, handler)]
      : [insert(fallback.pos, "{ "), insert(endBefore(place.script.text, fallback.end), `; ${handler}; }`)];
    return { summary, edits: [...own, ...raising.edits] };
  });
}

/** A fallback that does more than print may be a real second way, and is left alone. */
export const repairFallback = shellRepairer((place, problem) => {
  const { node } = place;
  if (node.type !== "AndOr" || node.operators.indexOf("||") !== node.operators.length - 1) return [];
  const [check, fallback] = node.commands.slice(-2);
  // In `question && check || true` the fallback also answers the question.
  const isGuarded = node.commands.slice(0, -2).some((each) => !/^(cd|pushd) /.test(textOf(place, each)));
  if (!check || !fallback || (isGuarded && !onlyPrints(check))) return [];
  if (DOES_NOTHING.test(textOf(place, fallback))) return withoutFallback(place, problem, check, fallback);
  return onlyPrints(fallback) ? failingAfter(place, problem, fallback) : [];
});
