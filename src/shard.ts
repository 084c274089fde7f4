import { InputError } from "./repo/errors.ts";

/** One of several machines' parts of a list. `index` starts at 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

/** Reads the value of `--shard`, such as `2/5`. */
export function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = /^(\d{1,9})\/(\d{1,9})$/.exec(text)?.map(Number) ?? [];
  if (index < 1 || index > count)
    throw new InputError(`--shard takes I/N with I from 1 to N, such as 2/5, not "${text}"`);
  return { index, count };
}

/** Items are dealt in turn, so every machine must be given the same list in the same order. */
export const takeShard = <Item>(items: readonly Item[], shard: Shard | undefined): Item[] =>
  items.filter((_, position) => !shard || position % shard.count === shard.index - 1);
