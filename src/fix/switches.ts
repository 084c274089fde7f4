import type { Command, Word } from "unbash";
import type { Effect, Switch } from "../catalog/entry.ts";
import { baseName } from "../repo/tree.ts";
import { parseTerm } from "../trace/tools/conditions.ts";
import { entryOfCheck, findAction, matchTool } from "../trace/tools/lookup.ts";
import { matchesPattern } from "../trace/tools/patterns.ts";
import { type Edit, endBefore, type Range, replace } from "./edit.ts";
import type { Problem } from "./problem.ts";
import { type Place, wordsOf } from "./shell/places.ts";

/* The catalogue says which flags switch a tool's verdict on and off, so no repairer lists them again. */

/** An action may report under the name of the tool that it wraps, and has switches of its own. */
export const allSwitchesOf = ({ checks }: Problem): Switch[] => [
  ...new Set(checks.flatMap((check) => (findAction(check.argv[0] ?? "") ?? entryOfCheck(check))?.switches ?? [])),
];

/** The switches of the problem's tools that have one of these effects. */
export const switchesOf = (problem: Problem, ...effects: readonly (Effect | undefined)[]): Switch[] =>
  allSwitchesOf(problem).filter(({ effect, role }) => role === undefined && effects.includes(effect));

export interface Flag extends Range {
  readonly name: string;
}

/** Where a command has any of these flags, each with its value. */
export function flagsIn(command: Command, terms: readonly string[]): Flag[] {
  const words = wordsOf(command);
  const flagAt = ({ value, pos, end }: Word, next: Word | undefined, term: string): Flag[] => {
    const { subject: name, pattern } = parseTerm(term);
    const fits = (text: string): boolean => pattern === undefined || matchesPattern(text, pattern);
    if (!name.startsWith("-")) return [];
    if (value.startsWith(`${name}=`)) return fits(value.slice(name.length + 1)) ? [{ name, pos, end }] : [];
    if (value !== name) return [];
    if (pattern === undefined) return [{ name, pos, end }];
    return next && fits(next.value) ? [{ name, pos, end: next.end }] : [];
  };
  return words.flatMap((word, index) => terms.flatMap((term) => flagAt(word, words[index + 1], term)).slice(0, 1));
}

/** Removes a flag with the space, or the line continuation, before it; or after it, where it comes first. */
export function removeFlag({ script: { text } }: Place, { pos, end }: Range): Edit {
  const previous = endBefore(text, pos);
  if (previous === 0) return replace({ pos, end: end + Math.max(0, text.slice(end).search(/\S/)) }, "");
  return replace({ pos: text[previous - 1] === "\\" ? endBefore(text, previous - 1) : previous, end }, "");
}

/** Where a flag for the problem's tool goes: after its name and subcommands. Undefined if the command does not name it. */
export function flagPosition({ checks }: Problem, command: Command): number | undefined {
  const words = wordsOf(command);
  const programs = new Set(checks.map(({ argv }) => baseName(argv[0] ?? "")));
  const index = words.findIndex(({ value }) => programs.has(baseName(value).replace(/@.*/, "")));
  const [program, ...args] = words.slice(index).map(({ value }) => value);
  if (index < 0 || program === undefined) return undefined;
  const tail = matchTool(baseName(program), args)?.tail ?? args;
  return words[words.length - tail.length - 1]?.end;
}
