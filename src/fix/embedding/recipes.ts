import { endOfReference } from "../../trace/runners/tasks/make/syntax.ts";
import { lineRange, type Range } from "../edit.ts";
import { align, type Encoding, MASK, mask, type Passage, VERBATIM } from "./passage.ts";

interface Line extends Range {
  readonly text: string;
}

/** With lines that end in a backslash joined to the next. */
const logicalLines = (text: string): Line[] =>
  [...text.matchAll(/(?:[^\n\\]|\\[^])+/g)].map(({ index, 0: line }) => ({
    pos: index,
    end: index + line.length,
    text: line,
  }));

/** The logical line that holds a line of the file, and the indented ones before and after it. */
function recipeAround(text: string, number: number): { before: Line[]; line: Line; after: Line[] } | undefined {
  const lines = logicalLines(text).filter((line) => !/^(#|\s*$)/.test(line.text));
  const { pos } = lineRange(text, number);
  const index = lines.findIndex((line) => line.pos <= pos && pos < line.end);
  const isOutside = (line: Line): boolean => !/^\s/.test(line.text);
  const first = lines.findLastIndex((line, at) => at < index && isOutside(line)) + 1;
  const last = lines.findIndex((line, at) => at > index && isOutside(line));
  const line = lines[index];
  return (
    line && { before: lines.slice(first, index), line, after: lines.slice(index + 1, last < 0 ? undefined : last) }
  );
}

interface Runner {
  readonly encoding: Encoding;
  /** Masks what the runner fills in. */
  mask(written: string): string;
  decode(masked: string): string;
  /** Whether one shell runs the whole recipe that starts with this line. */
  isOneScript(first: string, file: string): boolean;
}

function maskReferences(text: string): string {
  let masked = "";
  for (let at = text.indexOf("$"); at >= 0; at = text.indexOf("$", masked.length)) {
    const isEscape = text[at + 1] === "$";
    masked += text.slice(masked.length, at) + (isEscape ? "$$" : MASK.repeat(endOfReference(text, at) - at));
  }
  return masked + text.slice(masked.length);
}

export const MAKE: Runner = {
  encoding: { units: /(\$\$|[^ \t\n])/g, encode: (text) => text.replaceAll("$", () => "$$") },
  mask: maskReferences,
  decode: (text) => text.replaceAll("$$", "$"),
  isOneScript: (_, file) => /^\.ONESHELL\s*:/m.test(file),
};

export const JUST: Runner = {
  encoding: VERBATIM,
  mask: (text) => mask(text, /\{\{.*?\}\}/g),
  decode: (text) => text,
  isOneScript: (first) => /^\s*#!/.test(first),
};

/** The shell text that holds a line of a makefile or justfile. A variable's value counts, as it may hold flags. */
export function recipeAt(runner: Runner, file: string, number: number): Passage[] {
  const recipe = recipeAround(file, number);
  if (!recipe) return [];
  const { before, line, after } = recipe;
  const isOneScript = /^\s/.test(line.text) && runner.isOneScript((before[0] ?? line).text, file);
  const [first = line, last = line] = isOneScript ? [before[0], after.at(-1)] : [];
  const head = /^\s+[\s@+-]*|^[^=;]*[=;][\s@+-]*/.exec(first.text)?.[0] ?? first.text;
  // Every line of a script keeps its indentation, so that a new line can copy it.
  const start = first.pos + (isOneScript && !/[@+-]/.test(head) ? 0 : head.length);
  const written = runner.mask(file.slice(start, last.end));
  const text = runner.decode(written);
  const aligned = align(text, written, start, runner.encoding);
  const later = isOneScript ? "" : after.map((each) => each.text).join("\n");
  return aligned ? [{ ...aligned, text, takesLines: isOneScript && start === first.pos, later }] : [];
}
