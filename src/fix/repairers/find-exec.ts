import { baseName } from "../../repo/tree.ts";
import { replace } from "../edit.ts";
import { commandsOf, nameOf, wordsOf } from "../shell/places.ts";
import { shellRepairer, sparingCleanUp } from "../shell/repairer.ts";

/** Others may read only their first operand, as `bash -n` does. */
const TAKES_MANY_FILES = new Set(
  "shellcheck shfmt yamllint xmllint hadolint flake8 pylint ruff black eslint prettier markdownlint clang-format".split(
    " ",
  ),
);

export const repairFindExec = shellRepairer((place) =>
  commandsOf(place.node).flatMap((command) => {
    const words = wordsOf(command);
    const [action, ...others] = words.filter(({ value }) => /^-(exec|ok)/.test(value));
    const [file, end] = words.slice(-2);
    if (nameOf(command) !== "find" || !action || others.length > 0 || !file || end?.value !== ";") return [];
    const program = baseName(words[words.indexOf(action) + 1]?.value ?? "");
    const namesFileOnce = words.filter(({ value }) => value.includes("{}")).length === 1 && file.value === "{}";
    if (TAKES_MANY_FILES.has(program) && namesFileOnce)
      return sparingCleanUp(place, { summary: "end `-exec` with `+`", edits: [replace(end, "+")] });
    if (action.value !== "-exec" || command.redirects.length > 0) return [];
    return sparingCleanUp(place, {
      summary: "let `xargs` run the command for each file",
      edits: [replace(action, "-print0 | xargs -0 -I{}"), replace({ pos: file.end, end: end.end }, "")],
    });
  }),
);
