import { count, listOf, shortLocation } from "../audit/wording.ts";
import { type Change, type DiffReport, isBad } from "../diff/change.ts";
import { findingLines } from "./finding-text.ts";
import { coloursFor } from "./colours.ts";
import { clip, inert, type TerminalOptions, wrap } from "./terminal.ts";

const MAX_BRIEF = 6;

function tally(changes: readonly Change[], waived: number): string {
  const parts = (["weaker", "untraced", "stronger", "neutral"] as const).flatMap((direction) => {
    const number = changes.filter((change) => change.direction === direction).length;
    return number > 0 ? `${number} ${direction}` : [];
  });
  return listOf([...parts, ...(waived > 0 ? [`${waived} waived`] : [])]);
}

/** One line for a change that weakens nothing. */
export function verdictLine({ changes, waived }: Pick<DiffReport, "changes" | "waived">): string {
  const counts = tally(changes, waived);
  return changes.some(isBad)
    ? `Green means less after this change: ${counts}.`
    : `Green means no less after this change${counts ? ` (${counts})` : ""}.`;
}

export const asFinding = (change: Change) => ({
  ...change,
  message: change.side === "base" ? `${change.message} (shown as it was)` : change.message,
});

export function renderDiff(report: DiffReport, options: TerminalOptions & { readonly all: boolean }): string {
  const { width, all } = options;
  const bad = report.changes.filter(isBad);
  const others = bad.length > 0 || all ? report.changes.filter((change) => !isBad(change)) : [];
  const brief = (all ? others : others.slice(0, MAX_BRIEF)).flatMap(({ direction, message, location }) =>
    wrap(`${direction.padEnd(8)}  `, `${message} (${shortLocation(location)})`, width),
  );
  return `${[...findingLines(bad.map(asFinding), coloursFor(options), width), ...brief, ...(brief.length > 0 ? [""] : []), verdictLine(report)].join("\n")}\n`;
}

/** The lines for one commit of a replay: none if it weakens nothing. */
export function renderCommit(
  { head, subject, changes }: DiffReport & { readonly subject: string },
  { width }: TerminalOptions,
): string {
  const bad = changes.filter(isBad);
  const lines = bad.flatMap(({ severity, message, location }) =>
    wrap(`  ${severity.padEnd(7)}  `, `${message} (${shortLocation(location)})`, width),
  );
  return bad.length === 0 ? "" : `${[inert(clip(`${head?.slice(0, 10)} ${subject}`, width)), ...lines].join("\n")}\n`;
}

export const historyLine = (commits: number, failing: number, warned: number): string =>
  `Of ${count(commits, "commit")}, ${failing} would fail and ${warned} more would be warned about.\n`;
