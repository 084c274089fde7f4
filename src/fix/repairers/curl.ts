import { insert } from "../edit.ts";
import { commandsOf, wordsOf } from "../shell/places.ts";
import { commandRepairer, sparingCleanUp } from "../shell/repairer.ts";

export const repairCurl = commandRepairer((place) =>
  commandsOf(place.node)
    .flatMap((command) => wordsOf(command).find(({ value }) => /(^|\/)curl(\.exe)?$/.test(value)) ?? [])
    .flatMap(({ end }) => sparingCleanUp(place, { summary: "add `--fail`", edits: [insert(end, " --fail")] })),
);
