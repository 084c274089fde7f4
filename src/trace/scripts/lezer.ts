import type { parser } from "@lezer/python";
import { UnreadableFile } from "../../repo/errors.ts";
import type { Source } from "../../repo/source.ts";

/** A node of a Lezer tree, without comments. */
export interface Piece {
  readonly name: string;
  readonly from: number;
  readonly text: string;
  readonly parts: readonly Piece[];
}

export const NO_PIECE: Piece = { name: "", from: 0, text: "", parts: [] };

/**
 * `readable` is parsed in place of the text, and is as long.
 * @throws UnreadableFile
 */
export function parseWith(grammar: typeof parser, source: Source, readable = source.text): Piece {
  const cursor = grammar.parse(readable).cursor();
  const read = (parent: string): Piece => {
    const { name, from, to } = cursor;
    // The Python grammar lacks a bare `yield`.
    if (cursor.type.isError && !parent.startsWith("Yield")) {
      const { path, line } = source.locate(Math.min(from, source.text.length - 1));
      throw new UnreadableFile(path, "the script cannot be parsed", line);
    }
    const parts: Piece[] = [];
    if (cursor.firstChild()) {
      do if (!cursor.name.endsWith("Comment")) parts.push(read(name));
      while (cursor.nextSibling());
      cursor.parent();
    }
    return { name, from, text: source.text.slice(from, to), parts };
  };
  return read("");
}

export const part = (piece: Piece, index: number): Piece => piece.parts.at(index) ?? NO_PIECE;

export const named = (piece: Piece, name: string): Piece | undefined =>
  piece.parts.find((inner) => inner.name === name);

/** What stands between a piece's brackets. */
export const inside = (piece: Piece): readonly Piece[] => piece.parts.slice(1, -1);

/** The non-empty runs of pieces between separators. */
export function splitAt(pieces: readonly Piece[], separator: string): Piece[][] {
  const groups: Piece[][] = [[]];
  for (const piece of pieces) {
    if (piece.text === separator) groups.push([]);
    else groups.at(-1)?.push(piece);
  }
  return groups.filter((group) => group.length > 0);
}

const ESCAPES: Readonly<Record<string, string>> = {
  n: "\n",
  t: "\t",
  r: "\r",
  "\n": "",
  "\\": "\\",
  '"': '"',
  "'": "'",
};

export const unescaped = (text: string): string =>
  text.replace(/\\(.)/gs, (whole, letter: string) => ESCAPES[letter] ?? whole);
