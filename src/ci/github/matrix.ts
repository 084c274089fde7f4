import type { Data } from "../../repo/data.ts";
import { Unknown } from "../../trace/value.ts";
import { crossProduct } from "../matrix.ts";
import { Dictionary, isUnknown, toJson, toText, type Value } from "./expression-value.ts";
import type { Scope } from "./expression.ts";
import { fillValue } from "./template.ts";

/** GitHub refuses a matrix of more legs; exclusions may bring a somewhat larger product below it. */
const MAX_PRODUCT = 4096;
const MAX_LEGS = 256;

const NO_MATRIX = [new Dictionary([])];
const UNKNOWN_MATRIX = [new Dictionary([], Unknown.input)];

/** A filter that is an object matches any value that has at least its entries. */
function matches(value: Value | undefined, filter: Value): boolean {
  if (value instanceof Dictionary && filter instanceof Dictionary)
    return filter.entries.every(([name, item]) => matches(value.get(name), item));
  return (
    value !== undefined &&
    !isUnknown(filter) &&
    (toJson(value) === toJson(filter) || (typeof value !== "object" && toText(value) === toText(filter)))
  );
}

const rowsOf = (list: Value): Dictionary[] =>
  Array.isArray(list) ? list.filter((row) => row instanceof Dictionary) : [];

/** The `matrix` context of each leg. */
export function expandMatrix(data: Data | undefined, scope: Scope): Dictionary[] {
  if (!data) return NO_MATRIX;
  const matrix = fillValue(data, scope);
  if (!(matrix instanceof Dictionary)) return UNKNOWN_MATRIX;
  const axes = matrix.entries
    .filter(([name]) => name !== "include" && name !== "exclude")
    .map(
      ([name, values]) =>
        [
          name,
          Array.isArray(values) && values.length > 0 ? values : [isUnknown(values) ? values : Unknown.input],
        ] as const,
    );
  if (axes.reduce((size, [, values]) => size * values.length, 1) > MAX_PRODUCT) return UNKNOWN_MATRIX;

  const excluded = rowsOf(matrix.get("exclude"));
  const rows = (axes.length > 0 ? crossProduct(axes) : []).filter(
    (row) => !excluded.some(({ entries }) => entries.every(([name, value]) => matches(row.get(name), value))),
  );
  const originals = [...rows];
  const isAxis = new Set(axes.map(([name]) => name));
  // An `include` extends every leg whose own values it leaves alone, and is a leg itself if there is none.
  for (const { entries } of rowsOf(matrix.get("include"))) {
    const extended = originals.filter((row) =>
      entries.every(([name, value]) => !isAxis.has(name) || matches(row.get(name), value)),
    );
    for (const row of extended) for (const [name, value] of entries) row.set(name, value);
    if (extended.length === 0) rows.push(new Map(entries));
  }
  const others = isUnknown(matrix.get("include")) ? Unknown.input : null;
  return rows.length === 0 || rows.length > MAX_LEGS
    ? UNKNOWN_MATRIX
    : rows.map((row) => new Dictionary([...row], others));
}

export const legLabel = (matrix: Dictionary): string =>
  matrix.entries
    .flatMap(([, value]) => (value instanceof Dictionary ? value.entries.map(([, item]) => item) : [value]))
    .map(toText)
    .filter(Boolean)
    .join(", ");
