import type { Location } from "../../repo/source.ts";

export type NumberedLine = readonly [number: number, text: string];

interface SourceProps {
  readonly path: string;
  /** In order, perhaps with gaps. */
  readonly lines: readonly NumberedLine[];
  /** Lines on the way to a check. */
  readonly marks?: readonly Location[];
  /** Lines where something is wrong. */
  readonly faults: readonly Location[];
}

export function SourceView({ path, lines, marks = [], faults }: SourceProps) {
  const numbersOf = (places: readonly Location[]) =>
    new Set(places.filter((at) => at.path === path).map((at) => at.line));
  const [marked, faulty] = [numbersOf(marks), numbersOf(faults)];
  const indent = lines.reduce(
    (least, [, text]) => (text.trim() ? Math.min(least, text.search(/\S/)) : least),
    Infinity,
  );
  return (
    <figure class="source">
      <figcaption>{path}</figcaption>
      <div class="lines">
        {lines.map(([number, text], index) => {
          const isAfterGap = index > 0 && lines[index - 1]?.[0] !== number - 1;
          const state = faulty.has(number) ? " fault" : marked.has(number) ? " marked" : "";
          return (
            <div class={`line${state}${isAfterGap ? " gap" : ""}`}>
              <span class="number">{number}</span>
              {state ? <mark>{text.slice(indent)}</mark> : <span>{text.slice(indent)}</span>}
            </div>
          );
        })}
      </div>
    </figure>
  );
}
