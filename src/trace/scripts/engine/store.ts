import type { Cell } from "./values.ts";

interface Leaf {
  readonly cell: Cell<unknown>;
  content: unknown;
  /** Most joined cells are the locals of calls that have ended, so a join is only worked out once it is read. */
  pending: { readonly left: Leaf | undefined; readonly right: Leaf | undefined; readonly origin: string } | undefined;
}

type Branch = readonly (Branch | Leaf | undefined)[];

/**
 * The cells that no longer hold their initial content, as a tree that is never changed. A script branches thousands
 * of times, so a copy must cost nothing and a join only as much as the two sides differ.
 */
export type Store = Branch | undefined;

const BITS = 4;
const MASK = (1 << BITS) - 1;
const TOP_SHIFT = BITS * 3;

function contentOf(leaf: Leaf | undefined, cell: Cell<unknown>): unknown {
  if (!leaf) return cell.initial;
  if (leaf.pending) {
    const left = contentOf(leaf.pending.left, cell);
    const right = contentOf(leaf.pending.right, cell);
    leaf.content = left === right ? left : cell.join(left, right, leaf.pending.origin);
    leaf.pending = undefined;
  }
  return leaf.content;
}

export function contentIn<T>(store: Store, cell: Cell<T>): T {
  const { slot } = cell;
  if (slot === undefined) return cell.initial;
  let node = store?.[slot >> TOP_SHIFT];
  for (let shift = TOP_SHIFT - BITS; node && shift >= 0; shift -= BITS) node = (node as Branch)[(slot >> shift) & MASK];
  return contentOf(node as Leaf | undefined, cell) as T;
}

/** The top level is as wide as it needs to be. */
function withLeaf(store: Store, slot: number, leaf: Leaf, shift: number): Branch {
  const index = shift === TOP_SHIFT ? slot >> shift : (slot >> shift) & MASK;
  const copy = store ? store.slice() : [];
  copy[index] = shift === 0 ? leaf : withLeaf(copy[index] as Store, slot, leaf, shift - BITS);
  return copy;
}

export const withContent = <T>(store: Store, slot: number, cell: Cell<T>, content: T): Store =>
  withLeaf(store, slot, { cell, content, pending: undefined }, TOP_SHIFT);

function joinLeaves(left: Leaf | undefined, right: Leaf | undefined, origin: string): Leaf | undefined {
  const cell = (left ?? right)?.cell;
  return cell && { cell, content: undefined, pending: { left, right, origin } };
}

/** `origin` is that of whatever chose between the two. */
export function joinStores(left: Store, right: Store, origin: string, shift = TOP_SHIFT): Store {
  if (left === right) return left;
  const joined = left ? left.slice() : [];
  for (let index = 0; index < joined.length || index < (right?.length ?? 0); index++) {
    const a = joined[index];
    const b = right?.[index];
    if (a === b) continue;
    joined[index] =
      shift === 0
        ? joinLeaves(a as Leaf | undefined, b as Leaf | undefined, origin)
        : joinStores(a as Store, b as Store, origin, shift - BITS);
  }
  return joined;
}
