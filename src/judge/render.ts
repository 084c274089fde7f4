import { count, listOf } from "../audit/wording.ts";
import { helpNotes } from "../report/captions.ts";
import { inert } from "../report/terminal.ts";
import type { Imported } from "./exchange.ts";
import type { Run } from "./history.ts";
import type { DryRun } from "./index.ts";
import { INSTRUCTIONS } from "./prompt.ts";

export function renderDryRun({ url, requests }: DryRun): string {
  if (requests.length === 0) return "Nothing would be sent.\n";
  return [
    inert(
      `${count(requests.length, "request")} would go to ${url ?? "the judge"}. --format json shows each body whole.`,
    ),
    `== The instructions in every request\n${INSTRUCTIONS}`,
    ...requests.map(({ prompt }, index) => `== Request ${index + 1}\n${prompt}`),
  ]
    .join("\n\n")
    .concat("\n");
}

export const renderImport = ({ report, accepted, refused }: Imported): string =>
  asLines([
    ...refused.map(({ id, reason }) => `${id}: ${reason}`),
    `Stored ${count(accepted, "verdict")} and refused ${refused.length}. \`groundwire audit --judged\` applies them.`,
    ...helpNotes(report),
  ]);

export const asLines = (lines: readonly string[]): string => lines.map((line) => `${inert(line)}\n`).join("");

export function asTable(rows: readonly (readonly string[])[]): string {
  const widths = rows[0]?.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  return asLines(
    rows.map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths?.[column] ?? 0))
        .join("  ")
        .trimEnd(),
    ),
  );
}

export function renderRuns(runs: readonly Run[]): string {
  if (runs.length === 0) return "No run is recorded.\n";
  const rows = runs.map(
    ({ at, command, repositories, edges, withoutModel, requests, inputTokens, outputTokens, seconds }) =>
      [
        at.slice(0, 16).replace("T", " "),
        command,
        edges.trace,
        edges.probe,
        edges.judge,
        edges.open,
        withoutModel === null ? "" : `${(withoutModel * 100).toFixed(1)}%`,
        requests,
        inputTokens + outputTokens,
        seconds,
        listOf(repositories, 1),
      ].map(String),
  );
  const head = "UTC,command,trace,probe,judge,open,without a model,requests,tokens,seconds,repository";
  return asTable([head.split(","), ...rows]);
}
