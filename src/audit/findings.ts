import { orUndefined, type Repo } from "../repo/repo.ts";
import { formatLocation, type Location, type Source } from "../repo/source.ts";
import { display } from "../trace/value.ts";
import { byLocation } from "./edges.ts";
import { type Excerpt, type Finding, SEVERITIES } from "./report.ts";
import type { Raised } from "./rules/rule.ts";
import { plainLocation } from "./sightings.ts";

const CONTEXT_LINES = 2;
const MAX_LINE = 200;

const splitLines = (source: Source): string[] => source.text.replace(/\n$/, "").split("\n");

export function excerptAt(repo: Repo, { path, line }: Location, endLine = line): Excerpt {
  const startLine = Math.max(1, line - CONTEXT_LINES);
  const lines = orUndefined(() => repo.parsed(path, splitLines))?.slice(startLine - 1, endLine + CONTEXT_LINES) ?? [];
  return { startLine, lines: lines.map((text) => (text.length > MAX_LINE ? `${text.slice(0, MAX_LINE)}…` : text)) };
}

/** The findings as they are reported: one for each rule, edge and place, the gravest first. */
export function completeFindings(raised: readonly Raised[], repo: Repo): Finding[] {
  const findings = raised.map(
    ({ rule, severity = rule.severity, message, edge, at, chain = [], remedy = rule.remedy }) => ({
      rule: rule.id,
      category: rule.category,
      severity,
      message: display(message),
      edge: edge.id,
      location: plainLocation(at),
      chain,
      remedy,
      excerpt: excerptAt(repo, at),
    }),
  );
  findings.sort(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || byLocation(a.location, b.location),
  );
  const seen = new Set<string>();
  return findings.filter(
    ({ rule, edge, location }) => seen.size < seen.add(`${rule} ${edge} ${formatLocation(location)}`).size,
  );
}
