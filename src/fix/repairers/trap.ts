import { replace } from "../edit.ts";
import { candidate, type Repairer } from "../problem.ts";
import { placesAt, textOf } from "../shell/places.ts";

/** An EXIT trap that does not exit leaves the script's status as it is. */
export const repairTrap: Repairer = (problem) =>
  placesAt(problem).flatMap((place) => {
    const [previous, last] = place.siblings.slice(-2);
    if (!previous || last !== place.statement || !/^exit (0|"?\$\?"?)$/.test(textOf(place, place.node))) return [];
    if (textOf(place, { pos: previous.command.end, end: last.pos }).includes("#")) return [];
    const edits = place.script.toFile([replace({ pos: previous.command.end, end: place.node.end }, "")]);
    return candidate(problem, "remove the trap's `exit`", edits);
  });
