import { Data } from "./data.ts";
import type { Source } from "./source.ts";

/**
 * INI as Python's configparser reads it, with positions: sections of keys whose values go on over indented lines.
 * Keys above the first section belong to the root. A value's lines are trimmed and its comment lines dropped.
 */
export function parseIni(file: Source): Data {
  const root = new Map<string, Data>();
  let section = root;
  let sectionSpan = { file, start: 0, valueStart: 0, end: 0 };
  let open:
    | { key: string; lines: string[]; indent: number; start: number; valueStart: number; end: number }
    | undefined;
  const close = (): void => {
    if (open) section.set(open.key, new Data(open.lines.join("\n").trim(), { file, ...open }));
    open = undefined;
  };

  for (const { 0: line, index: start } of file.text.matchAll(/^.*\S.*$/gm)) {
    const content = line.trim();
    if (content.startsWith("#") || content.startsWith(";")) continue;
    const indent = line.length - line.trimStart().length;
    const end = start + line.length;
    const header = /^\[(.+)\]/.exec(content)?.[1];
    if (open && indent > open.indent) {
      open.lines.push(content);
      open.end = end;
    } else if (header === undefined) {
      close();
      const delimiter = line.search(/[=:]/);
      if (delimiter < 0) continue;
      const [key, first] = [line.slice(0, delimiter).trim(), line.slice(delimiter + 1).trim()];
      open = { key, lines: [first], indent, start, valueStart: start + delimiter + 1, end };
    } else {
      close();
      section = new Map();
      sectionSpan = { file, start, valueStart: start, end };
      root.set(header, new Data(section, sectionSpan));
    }
    sectionSpan.end = end;
  }
  close();
  return new Data(root, { file, start: 0, valueStart: 0, end: file.text.length });
}
