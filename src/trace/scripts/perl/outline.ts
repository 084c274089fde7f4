import type { Source } from "../../../repo/source.ts";
import { blankPerl } from "./blank.ts";

/** Part of a script. `code` is `text` without its strings and comments, and is as long. */
export interface Stretch {
  readonly code: string;
  readonly text: string;
  readonly offset: number;
}

/** What can be told of a Perl script without parsing it. */
export interface Outline {
  readonly whole: Stretch;
  /** Its top-level statements; a compound one comes with its blocks. */
  readonly statements: readonly Stretch[];
}

export const cut = ({ code, text, offset }: Stretch, start: number, end?: number): Stretch => ({
  code: code.slice(start, end),
  text: text.slice(start, end),
  offset: offset + start,
});

const COMPOUND = /^(\{|(if|elsif|else|unless|for|foreach|while|until|sub|BEGIN|END)\b|\w+:\s)/;

export function outlinePerl({ text }: Source): Outline | undefined {
  const code = blankPerl(text);
  if (code === undefined) return undefined;
  const whole = { code, text, offset: 0 };
  const statements: Stretch[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of code.matchAll(/[(){};]|$/g)) {
    if (mark === "(" || mark === "{") depth++;
    if (mark === ")" || mark === "}") depth--;
    if (depth > 0 || mark === ")") continue;
    const statement = cut(whole, start + code.slice(start, index).search(/\S|$/), mark === "}" ? index + 1 : index);
    if (mark === "}" && !COMPOUND.test(statement.code)) continue;
    if (statement.code !== "") statements.push(statement);
    start = index + 1;
  }
  return { whole, statements };
}

/** The text between the quotes of each plain string. */
export const stringsIn = ({ code, text }: Stretch): string[] =>
  [...code.matchAll(/"[^"]*"/g)].flatMap(({ 0: blank, index }) =>
    /["']/.test(text.charAt(index)) ? [text.slice(index + 1, index + blank.length - 1)] : [],
  );

/** Each use of a built-in function, up to the end of its statement. */
export const usesOf = (stretch: Stretch, names: string): Stretch[] =>
  [...stretch.code.matchAll(new RegExp(`(?<![\\w$@%&>:])(${names})\\b(?!\\s*(=>|\\}))[^;]*`, "g"))].map(
    ({ 0: use, index }) => cut(stretch, index, index + use.length),
  );
