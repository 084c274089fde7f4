import { count, listOf, shortLocation } from "../audit/wording.ts";
import type { Digest, Row, Spread, Totals } from "../fleet/overview.ts";
import { coloursFor } from "./colours.ts";
import { placeText } from "./notice.ts";
import { clip, inert, type TerminalOptions, wrap } from "./terminal.ts";

const MAX_NAME_WIDTH = 48;
const MAX_ERRORS_SHOWN = 3;
const FIGURES = ["Errors", "Warnings", "Steps", "Unknown"];

export const fleetTitle = ({ repositories, withErrors }: Totals): string =>
  `Errors in ${withErrors || "none"} of ${count(repositories, "repository", "repositories")}`;

export const fleetExtent = ({ steps, traced, unchecked, withUnread, failed }: Totals): string =>
  [
    `Traced ${traced} of ${count(steps, "step")}.`,
    unchecked > 0 && `In ${unchecked}, no traced check meets a change before it is merged.`,
    withUnread > 0 && `In ${withUnread}, a CI file could not be read.`,
    failed > 0 && `${failed} could not be audited.`,
  ]
    .filter(Boolean)
    .join(" ");

export const spreadText = ({ errors, warnings }: Spread): string =>
  listOf([...(errors > 0 ? [`an error in ${errors}`] : []), ...(warnings > 0 ? [`a warning in ${warnings}`] : [])]);

export function meansText({ summary, means, omissions }: Digest): string {
  if (summary.pipelines > 0) return means.join(", ") || "nothing";
  return omissions.length > 0 ? "no CI could be read" : "no CI";
}

/** The overview as a table that is written row by row. */
export class FleetTable {
  private readonly nameWidth: number;
  private readonly colours;

  constructor(
    names: readonly string[],
    private readonly options: TerminalOptions,
  ) {
    const longest = names.reduce((most, { length }) => Math.max(most, length), "Repository".length);
    this.nameWidth = Math.min(MAX_NAME_WIDTH, longest);
    this.colours = coloursFor(options);
  }

  head(): string {
    return `${this.colours.bold(this.line("Repository", FIGURES, "Checked before a merge"))}\n`;
  }

  row(row: Row): string {
    const { width } = this.options;
    const remark = (text: string): string[] => wrap("    ", text, width).map(this.colours.red);
    if ("error" in row) return `${[inert(row.repository), ...remark(`not audited: ${row.error}`)].join("\n")}\n`;
    const { summary, errors, warnings, faults, omissions } = row.digest;
    const figures = [errors, warnings, summary.steps, summary.steps - summary.traced].map(String);
    const lines = [
      this.line(row.repository, figures, meansText(row.digest)),
      ...faults
        .slice(0, Math.min(errors, MAX_ERRORS_SHOWN))
        .flatMap(({ rule, location }) => remark(`error[${rule}] ${shortLocation(location)}`)),
      ...omissions.flatMap(({ at, text }) => wrap("    ", `${placeText(at)}: ${text}`, width)),
    ];
    return `${lines.join("\n")}\n`;
  }

  foot(totals: Totals): string {
    const { spreads } = totals;
    const ruleWidth = Math.max(...spreads.map(({ rule }) => rule.length));
    const rules = spreads.map((spread) => `  ${spread.rule.padEnd(ruleWidth)}  ${spreadText(spread)}`);
    return [
      ...(rules.length > 0 ? ["", this.colours.bold("RULES, BY REPOSITORIES"), ...rules] : []),
      "",
      ...wrap("", `${fleetTitle(totals)}. ${fleetExtent(totals)}`, this.options.width),
      "",
    ].join("\n");
  }

  /** A name is never cut, since it is what one audits next. A long one stands above its figures. */
  private line(name: string, figures: readonly string[], means: string): string {
    const isLong = name.length > this.nameWidth;
    const cells = figures.map((figure, index) => figure.padStart(FIGURES[index]?.length ?? 0));
    const start = `${(isLong ? "" : inert(name)).padEnd(this.nameWidth)}  ${cells.join("  ")}  `;
    return `${isLong ? `${inert(name)}\n` : ""}${start}${clip(means, Math.max(24, this.options.width - start.length))}`;
  }
}
