import type { Cell } from "./values.ts";

interface Leaf {
  readonly cell: Cell<unknown>;
  readonly content: unknown;
}

type Branch = readonly (Branch | Leaf | undefined)[];

/**
 * The cells that no longer hold their initial content, as a tree that is never changed. A script branches thousands
 * of times, so a copy must cost nothing and a join only as much as the two sides differ.
 */
export type Store = Branch | undefined;

const BITS = 4;
const MASK = (1 << BITS) - 1;
const TOP_SHIFT = BITS * 5;

export function contentIn<T>(store: Store, { slot, initial }: Cell<T>): T {
  if (slot === undefined) return initial;
  let node: Branch | Leaf | undefined = store;
  for (let shift = TOP_SHIFT; node && shift >= 0; shift -= BITS) node = (node as Branch)[(slot >> shift) & MASK];
  return node ? ((node as Leaf).content as T) : initial;
}

export function withContent(store: Store, slot: number, leaf: Leaf, shift = TOP_SHIFT): Branch {
  const index = (slot >> shift) & MASK;
  const copy = [...(store ?? [])];
  copy[index] = shift === 0 ? leaf : withContent(copy[index] as Store, slot, leaf, shift - BITS);
  return copy;
}

function joinLeaves(left: Leaf | undefined, right: Leaf | undefined, origin: string): Leaf | undefined {
  const cell = (left ?? right)?.cell;
  if (!cell || left === right) return left;
  const [a, b] = [left ? left.content : cell.initial, right ? right.content : cell.initial];
  return { cell, content: a === b ? a : cell.join(a, b, origin) };
}

/** `origin` is that of whatever chose between the two. */
export function joinStores(left: Store, right: Store, origin: string, shift = TOP_SHIFT): Store {
  if (left === right) return left;
  return Array.from({ length: Math.max(left?.length ?? 0, right?.length ?? 0) }, (_, index) =>
    shift === 0
      ? joinLeaves(left?.[index] as Leaf | undefined, right?.[index] as Leaf | undefined, origin)
      : joinStores(left?.[index] as Store, right?.[index] as Store, origin, shift - BITS),
  );
}
