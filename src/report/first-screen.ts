import type { Meaning, Report, Statement } from "../audit/report.ts";
import { chainText, KIND_NAMES, listOf, shortLocation } from "../audit/wording.ts";
import { clip, inert, wrap } from "./terminal.ts";

export type Section = readonly [title: string, lines: readonly string[]];

/** Up to this many tools, each gets a line with its whole chain. */
const MAX_CHAINS = 10;
const MAX_STATEMENTS = 8;

const whenLate = ({ beforeMerge, events }: Meaning): string => (beforeMerge ? "" : ` (only on ${listOf(events, 2)})`);

function meaningLines({ overview: { means } }: Report, width: number): string[] {
  if (means.length === 0) return ["  nothing: no traced check can fail a job"];
  const kindWidth = Math.max(...means.map(({ kind }) => KIND_NAMES[kind].length));
  const head = ({ kind }: Meaning): string => `  ${KIND_NAMES[kind].padEnd(kindWidth)}  `;
  if (means.length <= MAX_CHAINS) {
    const toolWidth = Math.min(16, Math.max(...means.map(({ tool }) => tool.length)));
    return means.flatMap((meaning) => {
      const more = meaning.edges.length > 1 ? ` (+${meaning.edges.length - 1})` : "";
      return wrap(
        `${head(meaning)}${meaning.tool.padEnd(toolWidth)}  `,
        chainText(meaning.chain) + more + whenLate(meaning),
        width,
      );
    });
  }
  return Object.keys(KIND_NAMES).flatMap((kind) => {
    const ofKind = means.filter((meaning) => meaning.kind === kind);
    const shown = ofKind.filter(({ beforeMerge }) => beforeMerge === ofKind[0]?.beforeMerge);
    const [first] = shown;
    const starts = shown.flatMap(({ chain }) => chain.slice(0, 1).map(shortLocation));
    return first
      ? wrap(
          head(first),
          `${listOf(
            shown.map(({ tool }) => tool),
            5,
          )}, from ${listOf(starts, 2)}${whenLate(first)}`,
          width,
        )
      : [];
  });
}

function statementLines(statements: readonly Statement[], width: number, all: boolean): string[] {
  const shown = all ? statements : statements.slice(0, MAX_STATEMENTS);
  const places = shown.map(({ location }) => (location ? shortLocation(location) : ""));
  const column = Math.min(Math.floor(width / 4), Math.max(0, ...places.map((place) => place.length)));
  const lines = shown.flatMap(({ text }, index) => {
    const head = `  ${(places[index] ?? "").padEnd(column)}  `;
    const wrapped =
      head.length > width / 2 ? [inert(head.trimEnd()), ...wrap("      ", text, width)] : wrap(head, text, width);
    return all || wrapped.length <= 2 ? wrapped : [wrapped[0] ?? "", clip(`${wrapped[1]} …`, width)];
  });
  return statements.length > shown.length
    ? [...lines, `  and ${statements.length - shown.length} more; --all lists them`]
    : lines;
}

/** What green means here and what it does not, in brief. */
export function firstScreen(report: Report, width: number, all: boolean): Section[] {
  const { doesNotMean, waysToGreen, fixFirst } = report.overview;
  return [
    ["GREEN MEANS", meaningLines(report, width)],
    ["GREEN DOES NOT MEAN", statementLines(doesNotMean, width, all)],
    ["WAYS TO GREEN WITHOUT BEING RIGHT", statementLines(waysToGreen, width, all)],
    ["FIX FIRST", statementLines(fixFirst, width, all)],
  ];
}
