import { posix } from "node:path";
import { spanHolds } from "./locations.ts";
import type { Edge, Report } from "./report.ts";

/** The edges with this id, else those written at this line, else those whose checks pass through it. */
export function edgesAt(target: string, { edges, findings }: Report): Edge[] {
  const [, file = "", number] = /^(.+):(\d+)$/.exec(target) ?? [];
  if (number === undefined) return edges.filter(({ id }) => id === target);
  const line = Number(number);
  const path = posix.normalize(file.replaceAll("\\", "/"));
  // Reports name a workflow by its file's name alone.
  const places = [path, `.github/workflows/${path}`].map((each) => ({ path: each, line }));
  const isHere = (at: { path: string; line: number }): boolean =>
    places.some((place) => place.path === at.path && at.line === line);
  const written = edges.filter(({ location }) => places.some((place) => spanHolds(location, place)));
  const found = new Set(findings.filter(({ location }) => isHere(location)).map(({ edge }) => edge));
  return written.length > 0
    ? written
    : edges.filter(({ id, checks }) => found.has(id) || checks.some(({ chain }) => chain.some(isHere)));
}
