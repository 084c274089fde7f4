import type { Location } from "../../../repo/source.ts";
import { isKnown } from "../../value.ts";
import type { Run } from "../engine/run.ts";
import { type Bag, bag, FALSE, literal, NIL, opaque, TRUE, type Value } from "../engine/values.ts";

export interface CommandLine {
  /** By name, with `-` and `_` left out and in lower case, since each library spells `--dry-run` its own way. */
  readonly flags: ReadonlyMap<string, Value>;
  readonly operands: readonly string[];
  /** Whether a flag that is not listed may have been given all the same, by a short name or in an unknown word. */
  readonly isOpen: boolean;
}

export const plainName = (name: string): string => name.replace(/[-_]/g, "").toLowerCase();

/** Splits a command line whose flags are not all declared. A flag takes the next word unless it is a known switch. */
export function readCommandLine(words: readonly string[], switches: ReadonlySet<string> = new Set()): CommandLine {
  const flags = new Map<string, Value>();
  const operands: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    const [, negation, name, attached] = /^--(no-)?([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (name === undefined) operands.push(word);
    else {
      const takesNext = !negation && !switches.has(plainName(name)) && words[index + 1]?.startsWith("-") === false;
      const given = attached ?? (takesNext ? words[++index] : undefined);
      flags.set(plainName(name), given === undefined ? (negation ? FALSE : TRUE) : literal(given));
    }
  }
  const isOpen = operands.some((word) => /^-\w/.test(word) || !isKnown(word.charAt(0)));
  return { flags, operands: operands.filter((word) => !word.startsWith("-")), isOpen };
}

/** The object in which a library gives a script its options. */
export const optionsObject = (
  { flags, isOpen }: CommandLine,
  defaults: ReadonlyMap<string, Value>,
  fields: Readonly<Record<string, Value>> = {},
): Bag =>
  bag(fields, {
    lineage: ["Options"],
    missing: (name) => flags.get(plainName(name)) ?? (isOpen ? opaque() : (defaults.get(plainName(name)) ?? NIL)),
  });

export const unknownCommand = (run: Run, library: string, at: Location): Value =>
  run.doubt("unknown-task", `the command that ${library} runs is not known`, at);
