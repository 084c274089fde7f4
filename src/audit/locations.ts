import { orUndefined, type Repo } from "../repo/repo.ts";
import { formatLocation, type Location, type Source } from "../repo/source.ts";
import type { Span } from "./report.ts";

export const plainLocation = ({ path, line }: Location): Location => ({ path, line });

export const byLocation = (a: Location, b: Location): number =>
  a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1;

export const distinctLocations = (locations: readonly Location[]): Location[] => [
  ...new Map(locations.map((at) => [formatLocation(at), plainLocation(at)])).values(),
];

export const spanHolds = (span: Span, at: Location): boolean =>
  span.path === at.path && span.line <= at.line && at.line <= span.endLine;

const splitLines = (source: Source): string[] => source.text.replace(/\n$/, "").split("\n");

/** A file's lines; none if it cannot be read. */
export const linesOf = (repo: Repo, path: string): readonly string[] =>
  orUndefined(() => repo.parsed(path, splitLines)) ?? [];

export const wholeFile = (repo: Repo, path: string): Span => ({
  path,
  line: 1,
  endLine: Math.max(1, linesOf(repo, path).length),
});

/** The first line of a file that matches. */
export function findLine(repo: Repo, path: string, pattern: RegExp): Location | undefined {
  const source = orUndefined(() => repo.source(path));
  const offset = source?.text.search(pattern) ?? -1;
  return offset < 0 ? undefined : source?.locate(offset);
}
