import type { Repo } from "../repo/repo.ts";
import { formatLocation, type Location } from "../repo/source.ts";

import { Ids } from "./edges/ids.ts";
import { byLocation, linesOf, plainLocation } from "./locations.ts";
import { type Excerpt, type Finding, SEVERITIES } from "./report.ts";
import type { Raised } from "./rules/rule.ts";
import { withoutWorkspace } from "./runtime-text.ts";

const CONTEXT_LINES = 2;
const MAX_LINE = 200;

export function excerptAt(repo: Repo, { path, line }: Location, endLine = line): Excerpt {
  const startLine = Math.max(1, line - CONTEXT_LINES);
  const lines = linesOf(repo, path).slice(startLine - 1, endLine + CONTEXT_LINES);
  return { startLine, lines: lines.map((text) => (text.length > MAX_LINE ? `${text.slice(0, MAX_LINE)}…` : text)) };
}

const gravity = ({ rule, severity = rule.severity }: Raised): number => SEVERITIES.indexOf(severity);

/** The findings as they are reported: one for each rule, edge and place, the gravest first. */
export function completeFindings(raised: readonly Raised[], repo: Repo): Finding[] {
  const seen = new Set<string>();
  const ids = new Ids();
  return raised
    .toSorted((a, b) => gravity(a) - gravity(b) || byLocation(a.at, b.at))
    .filter(
      ({ rule, edge, at, key }) => seen.size < seen.add(`${rule.id} ${edge.id} ${formatLocation(at)} ${key}`).size,
    )
    .map(({ rule, severity = rule.severity, message, edge, at, chain = [], remedy = rule.remedy, key }) => ({
      rule: rule.id,
      category: rule.category,
      severity,
      message: withoutWorkspace(message),
      edge: edge.id,
      location: plainLocation(at),
      chain,
      remedy,
      excerpt: excerptAt(repo, at),
      fingerprint: ids.unique([rule.id, edge.id, key ?? at.path].join(" ")),
    }));
}
