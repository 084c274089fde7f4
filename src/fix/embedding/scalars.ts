import type { Data } from "../../repo/data.ts";
import { fileSource, type Source } from "../../repo/source.ts";
import { applyEdits, columnOf, type Edit, endBefore, lineStart, replace } from "../edit.ts";
import { type Entry, entriesOf, isYaml, itemsAfter } from "./document.ts";
import { align, type Encoding, mask, type Passage, VERBATIM } from "./passage.ts";

/** The template expressions of GitHub and Azure, of Task and mise, and of CircleCI. */
const TEMPLATES = /\$?\{\{.*?\}\}|<<\s*[#/^]?\s*(?:parameters|pipeline|matrix)\.[\w.-]+\s*>>/gs;

const SINGLE_QUOTED: Encoding = { units: /(''|[^ \t\n])/g, encode: (text) => text.replaceAll("'", "''") };

const DOUBLE_QUOTED: Encoding = {
  units: /\\[ \t\nnt]|(\\x..|\\u....|\\.|[^ \t\n])/g,
  encode: (text) => JSON.stringify(text).slice(1, -1),
};

const BLOCK_HEADER = /(?:^|[:-]\s+)(?:[&!]\S+\s+)*([|>])[-+\d]*\s*(?:#.*)?\n$/;

interface Style {
  readonly encoding: Encoding;
  /** The length of the quotes on either side. */
  readonly quotes: number;
  readonly takesLines?: boolean;
  readonly isPlain?: boolean;
}

function styleOf({ span: { file, valueStart, end } }: Data, value: string): Style {
  const { text } = file;
  const inYaml = isYaml(file.locate(0).path);
  const written = text.slice(valueStart, end);
  const block = inYaml ? BLOCK_HEADER.exec(text.slice(lineStart(text, valueStart - 1), valueStart))?.[1] : undefined;
  if (block) {
    const depth = columnOf(text, valueStart + written.search(/\S/)) - columnOf(value, value.search(/\S/));
    const encode = (code: string): string => code.replaceAll("\n", `\n${" ".repeat(depth)}`);
    return { encoding: { ...VERBATIM, encode }, quotes: 0, takesLines: block === "|" };
  }
  const quotes = !inYaml && /^("""|''')/.test(written) ? 3 : 1;
  if (written.startsWith('"')) return { encoding: DOUBLE_QUOTED, quotes };
  if (written.startsWith("'")) return { encoding: inYaml ? SINGLE_QUOTED : VERBATIM, quotes };
  return { encoding: VERBATIM, quotes: 0, isPlain: true };
}

const contentOf = (entries: readonly Entry[], valueOf = ({ data }: Entry) => data.text()): string =>
  JSON.stringify(entries.map((entry) => [entry.key, valueOf(entry)]));

/** The text of a string in a YAML, JSON or TOML file. `entries` are all of that file's. */
export function scalarPassage(entry: Entry, entries: readonly Entry[]): Passage | undefined {
  const { value, span } = entry.data;
  if (typeof value !== "string" || value.trim() === "") return undefined;
  const { file } = span;
  const { encoding, quotes, takesLines = false, isPlain } = styleOf(entry.data, value);
  const range = { pos: span.valueStart, end: endBefore(file.text, span.end) };
  const aligned = align(value, file.text.slice(range.pos + quotes, range.end - quotes), range.pos + quotes, encoding);
  if (!aligned) return undefined;

  const toFile = (edits: readonly Edit[]): Edit[] | undefined => {
    const wanted = applyEdits(value, edits);
    const expected = contentOf(entries, (each) => (each === entry ? wanted : each.data.text()));
    const readsBack = (fileEdits: Edit[] | undefined): boolean =>
      fileEdits !== undefined &&
      contentOf(entriesOf(fileSource(file.locate(0).path, applyEdits(file.text, fileEdits)))) === expected;
    // A plain scalar cannot hold every text. Quotes are the last resort.
    const quoted = isPlain ? [replace(range, `'${SINGLE_QUOTED.encode(wanted)}'`)] : undefined;
    return [aligned.toFile(edits), quoted].find(readsBack);
  };
  const later = itemsAfter(entry).flatMap((item) => item.text() ?? []);
  return { ...aligned, toFile, text: mask(value, TEMPLATES), takesLines, later: later.join("\n") };
}

/** The strings that are written, in whole or part, on a line. */
export function scalarsAt(file: Source, line: number): Passage[] {
  const entries = entriesOf(file);
  return entries
    .filter(({ data }) => data.at.line <= line && line <= data.endLine)
    .flatMap((entry) => scalarPassage(entry, entries) ?? []);
}
