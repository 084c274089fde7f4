import { replace } from "../edit.ts";
import { nameOf, nodesIn } from "../shell/places.ts";
import { after, before } from "../shell/raising.ts";
import { shellRepairer, sparingCleanUp } from "../shell/repairer.ts";

/** Parts `export x=$(check)` into the assignment, whose status is the check's, and the declaration. */
export const repairDeclaration = shellRepairer((place) => {
  const { node, statement } = place;
  const keyword = nameOf(node);
  if (node.type !== "Command" || node.prefix.length > 0 || node.suffix.length !== 1) return [];
  const [assignment] = node.args;
  if (assignment?.type !== "Assignment" || nodesIn(assignment, "CommandExpansion").length !== 1) return [];
  const declaration = `${keyword} ${assignment.name}`;
  const summary = `assign \`${assignment.name}\` apart from its \`${keyword}\``;
  const bare = replace({ pos: node.pos, end: assignment.pos }, "");
  if (/^(local|declare|typeset)$/.test(keyword)) {
    // A new local would hide the outer value that the command reads.
    if (new RegExp(`\\$\\{?${assignment.name}\\b`).test(assignment.text)) return [];
    return sparingCleanUp(place, { summary, edits: [before(place, statement, declaration), bare] });
  }
  if (!/^(export|readonly)$/.test(keyword)) return [];
  const declared = after(place, statement, declaration);
  const changes = sparingCleanUp(place, { summary, edits: [bare] });
  return changes.map((change) => ({ ...change, edits: [...change.edits, declared] }));
});
