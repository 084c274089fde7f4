import { weaklyMemoised } from "../../../../collections.ts";
import { type Location, replaceInSource, sliceSource, type Source } from "../../../../repo/source.ts";

/** Cuts text at each line break that no backslash escapes. */
export function logicalLines(source: Source): Source[] {
  const { text } = source;
  const lines: Source[] = [];
  let start = 0;
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 1) continue;
    lines.push(sliceSource(source, start, end));
    start = end + 1;
  }
  if (start < text.length) lines.push(sliceSource(source, start));
  return lines;
}

/** The index just past the reference whose `$` stands at `start`. */
export function endOfReference(text: string, start: number): number {
  const open = text[start + 1];
  if (open !== "(" && open !== "{") return Math.min(start + 2, text.length);
  const close = open === "(" ? ")" : "}";
  let depth = 0;
  for (let index = start + 1; index < text.length; index++) {
    if (text[index] === open) depth++;
    else if (text[index] === close && --depth === 0) return index + 1;
  }
  return text.length;
}

/** The index of the first of these characters that is neither escaped nor inside a reference; -1 if there is none. */
export function findOutsideReferences(text: string, characters: string): number {
  if (characters.length === 1 && !text.includes(characters)) return -1;
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (character === "$") index = endOfReference(text, index) - 1;
    else if (character === "\\") index++;
    else if (characters.includes(character)) return index;
  }
  return -1;
}

/** Splits at commas outside parentheses and references. The last of `limit` parts keeps its commas. */
export function splitArguments(text: string, limit = Infinity): string[] {
  const parts: string[] = [];
  let start = 0;
  let depth = 0;
  for (let index = 0; index < text.length && parts.length < limit - 1; index++) {
    const character = text[index];
    if (character === "$") index = endOfReference(text, index) - 1;
    else if (character === "(") depth++;
    else if (character === ")") depth = Math.max(0, depth - 1);
    else if (character === "," && depth === 0) {
      parts.push(text.slice(start, index));
      start = index + 1;
    }
  }
  return [...parts, text.slice(start)];
}

export const joinContinued = (line: Source): Source =>
  line.text.includes("\n") ? replaceInSource(line, /(?<![ \t])(?:[ \t]*\\\n)+[ \t]*/g, () => " ") : line;

/** A line that is not part of a recipe, as make sees it: on one line, with no comment or indent. */
function statementOf(line: Source): string {
  const { text } = joinContinued(line);
  const comment = text.includes("#") ? findOutsideReferences(text, "#") : -1;
  return (comment < 0 ? text : text.slice(0, comment)).replaceAll("\\#", "#").trimStart();
}

export interface Assignment {
  readonly name: string;
  readonly operator: string;
  readonly value: string;
  readonly modifiers: readonly string[];
}

export function parseAssignment(statement: string): Assignment | undefined {
  const index = findOutsideReferences(statement, ":=");
  const match = index < 0 ? null : /^:{0,3}=/.exec(statement.slice(index));
  if (!match) return undefined;
  const operatorStart = match[0] === "=" && /[+?!]/.test(statement.charAt(index - 1)) ? index - 1 : index;
  const head = statement.slice(0, operatorStart).trim();
  const modifiers = /^(?:(?:export|override|private)\s+)*/.exec(head)?.[0] ?? "";
  const name = head.slice(modifiers.length);
  if (findOutsideReferences(name, " \t") >= 0) return undefined;
  return {
    name,
    operator: statement.slice(operatorStart, index + match[0].length),
    value: statement.slice(index + match[0].length).trimStart(),
    modifiers: modifiers.split(/\s+/),
  };
}

export interface Statement {
  readonly text: string;
  readonly at: Location;
  readonly assignment: Assignment | undefined;
  /** Its first word, if that may be a directive. */
  readonly keyword: string | undefined;
}

const KEYWORD = /^(ifn?(eq|def)|else|endif|define|(un)?export|override|private|[-s]?include|undefine|vpath|-?load)\b/;

/** A makefile is read again for each undecided condition and each sub-make. */
export const parseStatement = weaklyMemoised((line: Source): Statement => {
  const text = statementOf(line);
  return { text, at: line.locate(0), assignment: parseAssignment(text), keyword: KEYWORD.exec(text)?.[0] };
});

/** What `%` stands for if the word fits the pattern. A pattern without `%` fits only itself. */
export function stemOf(pattern: string, word: string): string | undefined {
  const percent = pattern.indexOf("%");
  if (percent < 0) return pattern === word ? "" : undefined;
  const suffix = pattern.slice(percent + 1);
  const fits = word.length >= pattern.length - 1 && word.startsWith(pattern.slice(0, percent)) && word.endsWith(suffix);
  return fits ? word.slice(percent, word.length - suffix.length) : undefined;
}

export const withStem = (pattern: string, stem: string): string => pattern.replace("%", () => stem);
