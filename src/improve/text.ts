import { count } from "../audit/wording.ts";
import { oneLine } from "../report/prose.ts";
import { type TerminalOptions, wrap } from "../report/terminal.ts";
import type { ImproveReport, PrivateReport, StatusReport, TaskReport } from "./report.ts";
import type { Slot } from "./selection.ts";

const LINES_SHOWN = 5;
const MARKS = { passed: "", failed: "FAILED: ", not_run: "not run: " };

const row = (name: string, text: string, { width }: TerminalOptions): string[] =>
  wrap(`  ${name.padEnd(11)}`, text.replaceAll("\n", " "), width);

/** A command or an address is not wrapped, so that it can be copied. */
const whole = (name: string, text: string | undefined): string[] =>
  text === undefined ? [] : [`  ${name.padEnd(11)}${oneLine(text)}`];

function taskLines(task: TaskReport, terminal: TerminalOptions): string[] {
  const { id, state, title, reason, holder, gates, take, pullRequest } = task;
  const isSettled = state === "merged" || state === "closed" || state === "cancelled";
  const shown = isSettled || pullRequest ? [] : gates;
  return [
    oneLine(`${state}[${id}] ${title}`),
    ...shown.flatMap(({ gate, result, detail }) => row(gate, MARKS[result] + detail, terminal)),
    ...shown
      .flatMap(({ result, output }) => (result === "failed" && output ? output.split("\n").slice(-LINES_SHOWN) : []))
      .flatMap((line) => whole("", line)),
    ...(reason === undefined || (state === "failed" && shown.length > 0) ? [] : row("note", reason, terminal)),
    ...whole("held by", holder),
    ...whole("draft", pullRequest?.url),
    ...whole("take it", state === "ready" || state === "escalated" ? take : undefined),
  ];
}

const slotName = ({ task, pull }: Slot): string =>
  task === undefined ? `#${pull}` : pull === undefined ? task : `${task} (#${pull})`;

const slotLine = (slots: readonly Slot[], limit?: number): string =>
  `${limit === undefined ? count(slots.length, "slot") : `${slots.length} of ${limit} slots`} held${slots.length > 0 ? ": " : ""}${slots.map(slotName).join(", ")}.`;

const privateLines = ({ finding, authorized, reason, task }: PrivateReport, terminal: TerminalOptions): string[] => [
  oneLine(`private[${finding.id}] ${finding.title}`),
  ...row("paths", finding.paths.join(", "), terminal),
  ...row("allowed", authorized.join(", ") || "nothing; see `groundwire improve authorize --help`", terminal),
  ...(reason === undefined ? [] : row("note", reason, terminal)),
  ...(task ? taskLines(task, terminal) : []),
];

const paragraphs = (blocks: readonly (readonly string[])[]): string =>
  `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;

export const renderStatus = (report: StatusReport, terminal: TerminalOptions): string =>
  paragraphs([
    ...report.tasks.map((task) => taskLines(task, terminal)),
    ...(report.private ?? []).map((entry) => privateLines(entry, terminal)),
    [
      ...Object.entries(report.locks ?? {}).map(([lock, holder]) => oneLine(`The ${lock} lock is held by ${holder}.`)),
      ...wrap("", slotLine(report.slots), terminal.width),
    ],
  ]);

export function renderReport(report: ImproveReport, terminal: TerminalOptions): string {
  const { commit, inspected, findings, rejected, tasks, slots, limit, stopped } = report;
  const unassigned = findings.filter(({ id }) => !tasks.some((task) => task.finding === id));
  const summary = [
    ...(stopped === undefined ? [] : [`Publishing stopped: ${stopped}`]),
    ...(inspected.length > 0 ? [`Inspected: ${inspected.join("; ")}.`] : []),
    `At ${commit.slice(0, 12)}: ${count(findings.length, "finding")} selected, ${rejected.length} rejected. ${slotLine(slots, limit)}`,
  ];
  return paragraphs([
    ...unassigned.map(({ id, title, severity, confidence, paths }) => [
      oneLine(`${severity}[${id}] ${title}`),
      ...row("confidence", confidence, terminal),
      ...row("paths", paths.join(", "), terminal),
    ]),
    ...tasks.map((task) => taskLines(task, terminal)),
    rejected.map(({ finding, reason }) => oneLine(`rejected[${finding}] ${reason}`)),
    summary.flatMap((line) => wrap("", line, terminal.width)),
  ]);
}
