import { Arguments } from "../../arguments.ts";

/**
 * Splits a command line whose flags may stand before or after a subcommand, up to the name of a script or program.
 * What follows that name belongs to it.
 */
export function splitAtName(
  words: readonly string[],
  valued: readonly string[],
  subcommands: readonly string[],
): { args: Arguments; subcommand: string | undefined; words: string[] } {
  const syntax = { valued, stopAtOperand: true };
  const before = new Arguments(words, syntax);
  const [first = "", ...rest] = before.words;
  if (!subcommands.includes(first)) return { args: before, subcommand: undefined, words: before.words };
  const args = new Arguments([...words.slice(0, words.length - before.words.length), ...rest], syntax);
  return { args, subcommand: first, words: args.words };
}

export const withoutLeadingDashes = (args: readonly string[]): readonly string[] =>
  args[0] === "--" ? args.slice(1) : args;
