import { mentionsCleanUp } from "../clean-up.ts";
import { type Edit, insert } from "../edit.ts";
import { isWrittenIn } from "../embedding/index.ts";
import { type Candidate, candidate, type Problem, type Repairer } from "../problem.ts";
import { type Place, placesAt } from "./places.ts";
import { deferred } from "./raising.ts";
import { cleansUp, isCheck, scopeOf } from "./scope.ts";

/** Edits to a place's script. */
export interface Change {
  readonly summary: string;
  readonly edits: readonly Edit[];
}

export type Mender = (place: Place, problem: Problem) => Change[];

export const isPosix = ({ script }: Place): boolean => isWrittenIn(script, "bash", "sh");

/** A clean-up in a later recipe line or list item has a shell of its own, so no edit here can keep it running. */
export const offer = (problem: Problem, { script }: Place, { summary, edits }: Change): Candidate[] =>
  mentionsCleanUp(script.later) ? [] : candidate(problem, summary, script.toFile(edits));

/** Tries `mend` on each statement of the problem's line, and first on those that are seen to be checks. */
export const commandRepairer =
  (mend: Mender): Repairer =>
  (problem) => {
    const rank = ({ statement }: Place): number => Number(!isCheck(problem, statement));
    return placesAt(problem)
      .sort((a, b) => rank(a) - rank(b))
      .flatMap((place) => mend(place, problem).flatMap((change) => offer(problem, place, change)));
  };

/** For edits that are written in the shell's own language. */
export const shellRepairer = (mend: Mender): Repairer =>
  commandRepairer((place, problem) => (isPosix(place) ? mend(place, problem) : []));

/** For a change that lets a statement fail: under `set -e` that would cut off a clean-up, so its status is kept. */
export function sparingCleanUp(place: Place, change: Change): Change[] {
  if (!cleansUp(place, scopeOf(place).followers)) return [change];
  return (isPosix(place) && !place.statement.background ? deferred(place) : []).map((raising) => ({
    summary: `${change.summary}; ${raising.summary}`,
    edits: [...change.edits, insert(place.node.end, ` || ${raising.handler()}`), ...raising.edits],
  }));
}
