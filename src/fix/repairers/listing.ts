import { insert } from "../edit.ts";
import { after, raisings } from "../shell/raising.ts";
import { shellRepairer } from "../shell/repairer.ts";

const LISTED = "check_output";

/** `test -z "$(gofmt -l .)"` alone would hide both the list and the tool's own failure, as on a syntax error. */
export const repairListing = shellRepairer((place, problem) => {
  const { node, statement } = place;
  if (node.type !== "Command" || node.redirects.length > 0 || statement.background) return [];
  return raisings(problem, place).map((raising) => ({
    summary: "fail when the tool lists anything",
    edits: [
      insert(node.pos, `${LISTED}=$(`),
      insert(node.end, `) || ${raising.handler()}`),
      after(place, statement, `test -z "$${LISTED}" || { echo "$${LISTED}"; ${raising.handler("1")}; }`),
      ...raising.edits,
    ],
  }));
});
