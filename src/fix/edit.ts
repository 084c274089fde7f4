export interface Range {
  readonly pos: number;
  readonly end: number;
}

/** Replaces a range of some text. Insertions at one place keep the order in which they are listed. */
export interface Edit extends Range {
  readonly text: string;
}

export const insert = (pos: number, text: string): Edit => ({ pos, end: pos, text });

export const replace = ({ pos, end }: Range, text: string): Edit => ({ pos, end, text });

export const surround = ({ pos, end }: Range, before: string, after: string): Edit[] => [
  insert(pos, before),
  insert(end, after),
];

export const inOrder = (edits: readonly Edit[]): Edit[] => edits.toSorted((a, b) => a.pos - b.pos || a.end - b.end);

export const applyEdits = (text: string, edits: readonly Edit[]): string =>
  inOrder(edits).reduceRight((rest, edit) => rest.slice(0, edit.pos) + edit.text + rest.slice(edit.end), text);

export const lineStart = (text: string, offset: number): number =>
  offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;

export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

export const columnOf = (text: string, offset: number): number => offset - lineStart(text, offset);

/** Where the last thing before `offset` that is not white space ends. */
export const endBefore = (text: string, offset: number): number => text.slice(0, offset).trimEnd().length;

/** The line with this number, without its line end. */
export function lineRange(text: string, line: number): Range {
  let pos = 0;
  for (let number = 1; number < line; number++) pos = lineEnd(text, pos) + 1;
  return { pos, end: lineEnd(text, pos) };
}

/** Where the first group of `pattern`, which has the `d` flag, matches within a line. */
export function findInLine(text: string, line: number, pattern: RegExp): Range | undefined {
  const { pos, end } = lineRange(text, line);
  const found = pattern.exec(text.slice(pos, end))?.indices?.[1];
  return found && { pos: pos + found[0], end: pos + found[1] };
}

/** Removes the lines that a range touches. A last line goes with the line end before it. */
export function removeLines(text: string, range: Range): Edit {
  const [pos, end] = [lineStart(text, range.pos), lineEnd(text, endBefore(text, range.end))];
  return replace(end < text.length ? { pos, end: end + 1 } : { pos: Math.max(0, pos - 1), end }, "");
}

/**
 * Puts a statement after the one in `range`: on a line of its own where the text has lines and nothing but a comment
 * follows, and after a semicolon otherwise.
 */
export function statementAfter(text: string, range: Range, code: string, takesLines = true): Edit {
  const before = text.slice(lineStart(text, range.pos), range.pos);
  const end = lineEnd(text, range.end);
  const isAlone = /^\s*$/.test(before) && /^\s*;?\s*((#|\/\/).*)?$/.test(text.slice(range.end, end));
  return takesLines && isAlone ? insert(endBefore(text, end), `\n${before}${code}`) : insert(range.end, `; ${code}`);
}

export function statementBefore(text: string, pos: number, code: string, takesLines: boolean): Edit {
  const before = text.slice(lineStart(text, pos), pos);
  return insert(pos, takesLines && /^\s*$/.test(before) ? `${code}\n${before}` : `${code}; `);
}
