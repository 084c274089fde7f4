import type { Box } from "./model.ts";

export interface Layout {
  /** The jobs that `needs` joins. Each stands to the right of all that it needs. */
  readonly columns: readonly (readonly Box[])[];
  /** The others. */
  readonly loose: readonly Box[];
}

export function layOut(boxes: readonly Box[]): Layout {
  const ids = new Set(boxes.map(({ id }) => id));
  const needed = new Set(boxes.flatMap(({ needs }) => needs));
  const isJoined = ({ id, needs }: Box): boolean => needed.has(id) || needs.some((need) => ids.has(need));
  const columns: Box[][] = [];
  for (let waiting = boxes.filter(isJoined); waiting.length > 0;) {
    const unplaced = new Set(waiting.map(({ id }) => id));
    const ready = waiting.filter(({ needs }) => !needs.some((need) => unplaced.has(need)));
    // Jobs that need each other in a ring share a column.
    const column = new Set(ready.length > 0 ? ready : waiting);
    columns.push([...column]);
    waiting = waiting.filter((box) => !column.has(box));
  }
  return { columns, loose: boxes.filter((box) => !isJoined(box)) };
}

/** Where a job's card stands, in pixels. */
export interface Seat {
  readonly column: number;
  readonly left: number;
  readonly right: number;
  /** The height at which wires meet it. */
  readonly port: number;
}

/** The height of the free strip above the cards. */
const LANE = 8;

function bend(fromX: number, fromY: number, toX: number, toY: number): string {
  const middle = (fromX + toX) / 2;
  return `C${middle} ${fromY} ${middle} ${toY} ${toX} ${toY}`;
}

/** An SVG path that ends in an arrow. To skip a column it runs above the cards, where it cannot seem to touch one. */
export function wirePath(from: Seat, to: Seat, gutter: number): string {
  const end = to.left - 8;
  const way =
    to.column - from.column > 1
      ? `${bend(from.right, from.port, from.right + gutter, LANE)}H${to.left - gutter}${bend(to.left - gutter, LANE, end, to.port)}`
      : bend(from.right, from.port, end, to.port);
  return `M${from.right} ${from.port}${way}h7m-4 -4l4 4l-4 4`;
}
