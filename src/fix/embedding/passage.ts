import type { Edit } from "../edit.ts";

/** A script's text as its interpreter gets it, and the way back to the file that holds it. */
export interface Passage {
  readonly text: string;
  /** Whether a line may be added. If not, statements are joined with semicolons. */
  readonly takesLines: boolean;
  /** The text of the items or recipe lines that run next, and are not run once this one fails. */
  readonly later: string;
  /** Where in the file the word that starts at this offset is written. */
  fileOffset(offset: number): number;
  /** The same edits, made to the file. They start and end at words. Undefined if they cannot be written there. */
  toFile(edits: readonly Edit[]): Edit[] | undefined;
}

/** Stands for each character of a template expression, which some other program fills in before the shell runs. */
export const MASK = "\uFFFC";

export const mask = (text: string, pattern: RegExp): string =>
  text.replace(pattern, (found) => MASK.repeat(found.length));

export interface Encoding {
  /** Global. Its first group matches each written character or escape that does not stand for white space. */
  readonly units: RegExp;
  encode(text: string): string;
}

export const VERBATIM: Encoding = { units: /([^ \t\n])/g, encode: (text) => text };

/**
 * Lines a value up with the way it is written, from `start` on. Folding and indentation only change white space, so the
 * other characters of the two pair off in order.
 */
export function align(
  value: string,
  written: string,
  start: number,
  encoding: Encoding,
): Pick<Passage, "fileOffset" | "toFile"> | undefined {
  const characters = [...value.matchAll(VERBATIM.units)];
  const units = [...written.matchAll(encoding.units)].filter((unit) => unit[1] !== undefined);
  if (characters.length !== units.length) return undefined;
  const [starts, ends] = [new Map<number, number>(), new Map<number, number>()];
  for (const [order, { index, 0: unit }] of units.entries()) {
    const offset = characters[order]?.index ?? 0;
    starts.set(offset, start + index);
    ends.set(offset + 1, start + index + unit.length);
  }
  return {
    fileOffset: (offset) => starts.get(offset) ?? start,
    toFile(edits) {
      const placed = edits.flatMap(({ pos, end, text }) => {
        const [from, to] = [pos, end].map((offset) => ends.get(offset) ?? starts.get(offset));
        return from === undefined || to === undefined ? [] : { pos: from, end: to, text: encoding.encode(text) };
      });
      return placed.length === edits.length ? placed : undefined;
    },
  };
}

export const wholeFile = (text: string): Passage => ({
  text,
  takesLines: true,
  later: "",
  fileOffset: (offset) => offset,
  toFile: (edits) => [...edits],
});
