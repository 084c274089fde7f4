import { replace } from "../edit.ts";
import { commandsOf, textOf } from "../shell/places.ts";
import { commandRepairer, sparingCleanUp } from "../shell/repairer.ts";
import { flagsIn, removeFlag, switchesOf } from "../switches.ts";

/** Maven has a reader of its own, and so no switches in the catalogue. */
const MAVEN_FLAGS = ["-Dmaven.test.failure.ignore", "-DtestFailureIgnore"];

/** Removes `--exit-zero` and its kin. A flag that names the exit status may default to 0, and then gets a 1. */
export const repairLenientFlag = commandRepairer((place, problem) => {
  const terms = [...switchesOf(problem, "verdict-off").flatMap(({ when }) => when ?? []), ...MAVEN_FLAGS];
  return commandsOf(place.node)
    .flatMap((command) => flagsIn(command, terms))
    .flatMap((flag) => {
      const removal = { summary: `remove \`${textOf(place, flag)}\``, edits: [removeFlag(place, flag)] };
      const raised = { summary: `set \`${flag.name}\` to 1`, edits: [replace({ ...flag, pos: flag.end - 1 }, "1")] };
      return /exit.*[= ]0$/i.test(textOf(place, flag)) ? [removal, raised] : [removal];
    })
    .flatMap((change) => sparingCleanUp(place, change));
});
