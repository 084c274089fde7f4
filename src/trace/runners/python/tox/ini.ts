import type { Data } from "../../../../repo/data.ts";
import { BASE, CORE, envSection, type Line, type ToxConfig } from "./config.ts";
import { type Condition, expandNames, holds, splitCondition } from "./factors.ts";

interface WrittenLine extends Line {
  readonly condition?: Condition;
}

function readLines({ span: { file, valueStart, end } }: Data, mayBeConditional: boolean): WrittenLine[] {
  return [...file.text.slice(valueStart, end).matchAll(/^([ \t]*)([^\s;#].*)$/gm)].map(
    ({ 1: indent = "", 2: raw = "", index }) => {
      const text = raw
        .replace(/(?<!\\)#.*/, "")
        .replaceAll("\\#", "#")
        .trim();
      return {
        ...(mayBeConditional ? splitCondition(text) : { text }),
        at: file.locate(valueStart + index + indent.length),
      };
    },
  );
}

/** Drops the lines of other factors, with their continuations, and joins the lines that end in a backslash. */
function selectLines(written: readonly WrittenLine[], factors: ReadonlySet<string>): Line[] {
  const selected: Line[] = [];
  let isOpen = false;
  let isDropping = false;
  for (const { condition, text, at } of written) {
    const continues = text.endsWith("\\");
    if (condition ? !holds(condition, factors) : isDropping && !isOpen) {
      isDropping = continues;
      continue;
    }
    const start = isOpen ? selected.pop() : undefined;
    selected.push({ text: (start?.text ?? "") + (continues ? text.slice(0, -1) : text), at: start?.at ?? at });
    isOpen = continues;
    isDropping = false;
  }
  return selected;
}

/** tox.ini, setup.cfg, or the text of `legacy_tox_ini`. */
export class IniConfig implements ToxConfig {
  readonly sections = new Set<string>();
  private readonly tables = new Map<string, Data>();
  private readonly written = new Map<Data, WrittenLine[]>();

  constructor(file: Data) {
    for (const [header, table] of file.entries()) {
      if (!header.startsWith(`${BASE}:`)) this.tables.set(header === "tox:tox" ? CORE : header, table);
      else {
        for (const name of expandNames(header.slice(BASE.length + 1))) {
          if (!this.sections.has(name)) this.tables.set(envSection(name), table);
          this.sections.add(name);
        }
      }
    }
  }

  lines(section: string, key: string, factors: ReadonlySet<string>): Line[] | undefined {
    const setting = this.setting(section, key);
    if (!setting) return undefined;
    let written = this.written.get(setting);
    // The `3.12: py312` of a CI plugin's section is a mapping, not a condition.
    if (!written) this.written.set(setting, (written = readLines(setting, !section.startsWith("gh"))));
    const selected = selectLines(written, factors);
    return selected.length === 0 && written.length > 0 ? undefined : selected;
  }

  placeOf(section: string, key: string) {
    return this.setting(section, key)?.at;
  }

  /** Older spellings lack the underscore: `envlist`, `setenv`, `changedir`. */
  private setting(section: string, key: string): Data | undefined {
    const table = this.tables.get(section);
    return table?.get(key) ?? table?.get(key.replaceAll("_", ""));
  }
}
