export type Colours = Record<"bold" | "dim" | "red" | "yellow" | "cyan", (text: string) => string>;

export interface TerminalOptions {
  readonly colour: boolean;
  readonly width: number;
}

/** Control characters, and the marks that reorder text on screen. */
// oxlint-disable-next-line no-control-regex
const UNSAFE = /[\u0000-\u0008\u000a-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** A repository's text, made unable to act on a terminal or, as `::name` or `##[name]`, on a CI runner that reads the log. */
export const inert = (text: string): string =>
  text
    .replace(UNSAFE, "\uFFFD")
    .replaceAll("\t", "  ")
    .replace(/^(\s*):(?=:)/, "$1\u2236")
    .replace(/##(?=(vso)?\[)/g, "#\u2317");

/** Breaks text into lines that fit, the first after `head` and the others indented as far. */
export function wrap(head: string, text: string, width: number): string[] {
  const room = Math.max(24, width - head.length);
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < room) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines.map((line, index) => inert((index === 0 ? head : " ".repeat(head.length)) + line));
}

export const clip = (text: string, width: number): string =>
  text.length > width ? `${text.slice(0, Math.max(1, width - 1))}…` : text;
