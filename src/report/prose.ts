import { inert } from "./terminal.ts";

export interface Piece {
  readonly text: string;
  readonly isCode: boolean;
}

/** A message, cut at its backticks. A repository's own backticks may shift the cuts, so every piece needs escaping. */
export const piecesOf = (message: string): Piece[] =>
  message
    .split(/`([^`]+)`/)
    .map((text, index) => ({ text, isCode: index % 2 === 1 }))
    .filter(({ text }) => text !== "");

/** Without halves of surrogate pairs, which no URI can hold. */
export const wellFormed = (text: string): string => text.replace(/\p{Cs}/gu, "\uFFFD");

/** A repository's text as one line that acts on nothing. */
export const oneLine = (text: string): string => inert(wellFormed(text).replaceAll("\n", " "));
