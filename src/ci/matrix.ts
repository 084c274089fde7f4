/** Every way to pick one value on each axis, the last axis varying fastest. */
export function crossProduct<T>(axes: Iterable<readonly [string, readonly T[]]>): Map<string, T>[] {
  let rows = [new Map<string, T>()];
  for (const [name, values] of axes) rows = rows.flatMap((row) => values.map((value) => new Map(row).set(name, value)));
  return rows;
}
