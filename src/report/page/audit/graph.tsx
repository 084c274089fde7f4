import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Layout, type Seat, wirePath } from "./layout.ts";
import type { Box } from "./model.ts";

interface GraphProps {
  readonly columns: Layout["columns"];
  readonly children: (box: Box) => ComponentChildren;
}

interface Wire {
  readonly ends: readonly [string, string];
  readonly path: string;
}

/** Wires meet a card at its heading. */
const PORT = 20;

function measure(graph: HTMLElement, columns: Layout["columns"]): Wire[] {
  const seats = new Map<string, Seat>();
  graph.querySelectorAll(".column").forEach((element, column) =>
    element.querySelectorAll<HTMLElement>(".seat").forEach(({ offsetLeft: left, offsetWidth, offsetTop }, row) => {
      const box = columns[column]?.[row];
      if (box) seats.set(box.id, { column, left, right: left + offsetWidth, port: offsetTop + PORT });
    }),
  );
  const gutter = Number.parseFloat(getComputedStyle(graph).columnGap);
  return columns.flat().flatMap(({ id, needs }) =>
    needs.flatMap((need) => {
      const [from, to] = [seats.get(need), seats.get(id)];
      return from && to && from.column < to.column
        ? { ends: [need, id] as const, path: wirePath(from, to, gutter) }
        : [];
    }),
  );
}

/** Jobs in columns, with an arrow for each `needs`. The browser lays out the cards, and the arrows follow them. */
export function Graph({ columns, children }: GraphProps) {
  const graph = useRef<HTMLDivElement>(null);
  const [wires, setWires] = useState<readonly Wire[]>([]);
  const [lit, setLit] = useState<string>();
  useLayoutEffect(() => {
    const element = graph.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() => setWires(measure(element, columns)));
    for (const seat of element.querySelectorAll(".seat")) observer.observe(seat);
    return () => observer.disconnect();
  }, [columns]);
  return (
    <div class="scroller">
      <div class="graph" ref={graph}>
        <svg class="wires" aria-hidden="true">
          {wires.map(({ ends, path }) => (
            <path d={path} class={lit !== undefined && ends.includes(lit) ? "lit" : undefined} />
          ))}
        </svg>
        {columns.map((column) => (
          <div class="column">
            {column.map((box) => (
              <div
                class="seat"
                key={box.id}
                onPointerEnter={() => setLit(box.id)}
                onPointerLeave={() => setLit(undefined)}
                onFocusIn={() => setLit(box.id)}
                onFocusOut={() => setLit(undefined)}
              >
                {children(box)}
              </div>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}
