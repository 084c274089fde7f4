import { fitsParts } from "../pattern.ts";

/** Whether the text is one of the alternatives in `a|b*c`, where `*` stands for any text. */
export const matchesPattern = (text: string, pattern: string): boolean =>
  pattern.split("|").some((alternative) => fitsParts(text, alternative.split("*")));

/** `a.{b,c}` as `a.b` and `a.c`. */
function expandBraces(text: string): string[] {
  const group = /\{([^{}]*)\}/.exec(text);
  if (!group) return [text];
  const [before, after] = [text.slice(0, group.index), text.slice(group.index + group[0].length)];
  return (group[1] ?? "").split(",").flatMap((choice) => expandBraces(before + choice + after));
}

/** The names in one of the catalogue's lists, where `a, b` is two and so is `x{a,b}`. */
export function namesIn(list: readonly string[] = []): string[] {
  const names: string[] = [];
  for (const line of list) for (const name of line.split(", ")) names.push(...expandBraces(name));
  return names;
}
