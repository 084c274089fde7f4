import { code, count, shortLocation } from "../audit/wording.ts";
import { coloursFor } from "../report/colours.ts";
import { clip, inert, type TerminalOptions, wrap } from "../report/terminal.ts";
import type { Drill, DrillReport, Result, Trial } from "./report.ts";

const INDENT = " ".repeat("inconclusive  ".length);
const LOG_LINES = 6;

function trialText({ result, folder, defect, path, coveredBy }: Trial): string {
  const cover = coveredBy ? `; ${shortLocation(coveredBy)} catches it` : "";
  return `${result} ${defect} in ${code(folder)} (${path})${cover}`;
}

function details(drill: Drill, width: number, all: boolean): string[] {
  const { result, reason, trials = [], log = "", patch = "", status } = drill;
  if (result === "caught" && !all && drill.through === undefined && trials.length === 0) return [];
  const quoted = (text: string): string[] =>
    text
      .trimEnd()
      .split("\n")
      .map((line) => clip(inert(`${INDENT}| ${line}`), width));
  const isUnexplained = result === "inconclusive" && status !== undefined && status !== 0;
  return [
    ...wrap(INDENT, reason, width),
    ...(trials.length > 1 ? trials.flatMap((trial) => wrap(`${INDENT}- `, trialText(trial), width)) : []),
    ...(all && patch !== "" ? quoted(patch) : []),
    ...(log === "" ? [] : all ? quoted(log) : isUnexplained ? quoted(log).slice(-LOG_LINES) : []),
  ];
}

/** With `all`, each drill's patch and log too. */
export function renderDrills(report: DrillReport, options: TerminalOptions & { readonly all: boolean }): string {
  const { drills, summary, unread, mode, interrupted } = report;
  const { width, all } = options;
  const { red, yellow, cyan, bold, dim } = coloursFor(options);
  const paint: Record<Result, (text: string) => string> = { caught: cyan, missed: red, inconclusive: yellow };
  const lines = drills.flatMap((drill) => {
    const { result, location, command, folder } = drill;
    const subject = `${shortLocation(location)}  ${command}${folder === "." ? "" : `  (in ${folder})`}`;
    return [
      paint[result](result.padEnd(INDENT.length)) + clip(inert(subject), width - INDENT.length),
      ...details(drill, width, all).map(dim),
    ];
  });
  const total = `${count(drills.length, mode === "stub" ? "stub drill" : "drill")}: ${summary.caught} caught, ${summary.missed} missed, ${summary.inconclusive} inconclusive.`;
  return [
    ...lines,
    ...unread.flatMap(({ path, reason }) => wrap("not read".padEnd(INDENT.length), `${path}: ${reason}`, width)),
    ...(lines.length + unread.length > 0 ? [""] : []),
    bold(
      interrupted
        ? `Stopped after ${total}`
        : drills.length + unread.length > 0
          ? total
          : "CI here runs no check, so there is nothing to drill.",
    ),
    "",
  ].join("\n");
}
