import { movedTo, type Repairer } from "../problem.ts";
import { after } from "../shell/raising.ts";
import { shellRepairer } from "../shell/repairer.ts";
import { cleansUp, scopeOf } from "../shell/scope.ts";

const compare = shellRepairer((place) =>
  place.parent || place.statement.background || cleansUp(place, scopeOf(place).followers)
    ? []
    : [{ summary: "fail if the files changed", edits: [after(place, place.statement, "git diff --exit-code")] }],
);

/** Leaves the formatter as it is, and lets the CI step that starts it compare the result. */
export const compareRewrite: Repairer = (problem) => {
  const start = problem.checks[0]?.chain[0];
  return start?.path === problem.step.site.at.path ? movedTo(problem, start).flatMap(compare) : [];
};
