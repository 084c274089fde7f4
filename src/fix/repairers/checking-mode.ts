import type { Effect } from "../../catalog/entry.ts";
import { insert, replace } from "../edit.ts";
import type { Problem } from "../problem.ts";
import { commandsOf } from "../shell/places.ts";
import { type Change, commandRepairer, sparingCleanUp } from "../shell/repairer.ts";
import { allSwitchesOf, flagPosition, flagsIn, removeFlag, switchesOf } from "../switches.ts";

const PASSING_MODES: readonly Effect[] = ["rewrites", "rewrites-and-lists", "lists-only"];

/** A task called `format` or `lint:fix` is there to rewrite files for developers, and must go on doing so. */
function isMeantToCheck({ at, step, checks }: Problem): boolean {
  if (at.path === step.site.at.path) return true;
  return checks.every(({ chain }) => {
    const callers = chain.slice(0, -1).map(({ label }) => label);
    const task = `${callers.findLast((label) => !label.includes(" ")) ?? ""} ${callers.at(-1) ?? ""}`;
    return /check|verify|test|\bci\b/i.test(task) && !/fix|write/i.test(task);
  });
}

/** The plain flags that the catalogue gives as leading to a verdict, the customary `--check` first. */
function checkingFlags(problem: Problem): string[] {
  const customary = allSwitchesOf(problem).flatMap(({ unless }) => unless?.find((flag) => flag === "--check"));
  const excuses = switchesOf(problem, ...PASSING_MODES).map(({ unless }) => unless?.[0]);
  const modes = switchesOf(problem, undefined, "lists").map(({ when }) => when?.[0]);
  const isPlain = (flag: string | undefined): flag is string => /^-(?!-no-)[\w-]+(=\w+)?$/.test(flag ?? "");
  return [...new Set([...customary, ...excuses, ...modes].filter(isPlain))].filter((flag) => !flag.endsWith("=false"));
}

/** Takes the writing flag off a formatter or fixer, and gives it its checking flag where it needs one. */
export const repairCheckingMode = commandRepairer((place, problem) => {
  if (!isMeantToCheck(problem)) return [];
  const writing = switchesOf(problem, "rewrites", "rewrites-and-lists").flatMap(({ when }) => when ?? []);
  return commandsOf(place.node).flatMap((command) => {
    const written = flagsIn(command, writing);
    const [first, ...others] = written;
    const position = flagPosition(problem, command);
    const added = checkingFlags(problem).flatMap((flag): Change[] => {
      const edit = first ? replace(first, flag) : position === undefined ? undefined : insert(position, ` ${flag}`);
      const edits = edit && [edit, ...others.map((each) => removeFlag(place, each))];
      return edits ? [{ summary: `run the tool with \`${flag}\``, edits }] : [];
    });
    const removed = first
      ? [{ summary: `remove \`${first.name}\``, edits: written.map((each) => removeFlag(place, each)) }]
      : [];
    // A linter checks once its fixing flag is gone, whereas a formatter then only prints.
    const isLinter = problem.checks.every(({ kind }) => kind === "lint");
    return (isLinter ? [...removed, ...added] : [...added, ...removed]).flatMap((each) => sparingCleanUp(place, each));
  });
});
