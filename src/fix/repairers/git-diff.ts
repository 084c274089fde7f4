import { insert } from "../edit.ts";
import { commandsOf, nameOf, wordsOf } from "../shell/places.ts";
import { commandRepairer } from "../shell/repairer.ts";

export const repairGitDiff = commandRepairer((place) =>
  commandsOf(place.node)
    .filter((command) => nameOf(command) === "git")
    .flatMap((command) => wordsOf(command).find(({ value }) => value === "diff") ?? [])
    .map(({ end }) => ({ summary: "add `--exit-code`", edits: [insert(end, " --exit-code")] })),
);
