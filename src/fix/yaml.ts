import type { Data } from "../repo/data.ts";
import { columnOf, type Edit, endBefore, insert, lineEnd, lineStart, removeLines, replace } from "./edit.ts";

/* Edits to the structure of a YAML file that leave the rest of it as it is written. */

const writtenAs = ({ span }: Data): string => span.file.text.slice(span.valueStart, span.end);

const isFlow = (data: Data): boolean => /^[[{]/.test(writtenAs(data));

/** An alias gives a value that is written elsewhere, and that others may share. */
const isWrittenIn = (outer: Data, { span }: Data): boolean =>
  outer.span.valueStart <= span.start && span.end <= outer.span.end;

const endOf = ({ span }: Data): number => endBefore(span.file.text, span.end);

const lines = (texts: readonly string[], depth: number): string =>
  texts.map((text) => `\n${" ".repeat(depth)}${text}`).join("");

/** Adds lines to a block map, after one of its entries. */
export function addEntry(map: Data, after: Data | undefined, texts: readonly string[]): Edit[] | undefined {
  if (!after || isFlow(map) || !isWrittenIn(map, after)) return undefined;
  const { text } = map.span.file;
  return [insert(lineEnd(text, endOf(after)), lines(texts, columnOf(text, after.span.start)))];
}

export const lastEntry = (map: Data): Data | undefined => map.entries().at(-1)?.[1];

/** Removes an entry that has its lines to itself, or that opens a list item and has another after it. */
export function removeEntry(map: Data, entry: Data): Edit[] | undefined {
  const { text } = map.span.file;
  const { start } = entry.span;
  if (isFlow(map) || map.keys().length < 2) return undefined;
  if (text.slice(lineStart(text, start), start).trim() === "")
    return [removeLines(text, { pos: start, end: endOf(entry) })];
  const rest = lineEnd(text, endOf(entry));
  return [replace({ pos: start, end: rest + text.slice(rest).search(/\S/) }, "")];
}

/** Adds an item, given as its lines, to a block list: at its end or before its first. */
export function addItem(list: Data, texts: readonly string[], where: "first" | "last" = "last"): Edit[] | undefined {
  const [first] = list.items();
  if (!first || !list.isList || isFlow(list) || !list.items().every((item) => isWrittenIn(list, item)))
    return undefined;
  const { text } = list.span.file;
  const depth = columnOf(text, list.span.valueStart);
  const dash = /^- +(?=\S)/.exec(writtenAs(list))?.[0] ?? "- ";
  const item = texts.map((line, index) => (index === 0 ? dash : " ".repeat(dash.length)) + line);
  const previousEnd = where === "last" ? endOf(list) : list.span.start;
  return [insert(lineEnd(text, previousEnd), lines(item, depth))];
}

/** Adds names to a value that is one name, or a list of them in either style, quoted as its first is. */
export function addNames(list: Data, names: readonly string[]): Edit[] | undefined {
  const [first, last] = [list.items()[0], list.items().at(-1)];
  if (!first || !last) return undefined;
  const quote = /^["']/.exec(writtenAs(first))?.[0] ?? "";
  const written = names.map((name) => quote + name + quote);
  if (list.isList && !isFlow(list)) return written.flatMap((name) => addItem(list, [name]) ?? []);
  const added = written.map((name) => `, ${name}`).join("");
  return list.isList
    ? [insert(endOf(last), added)]
    : [insert(list.span.valueStart, "["), insert(endOf(list), `${added}]`)];
}
