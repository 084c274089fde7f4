import { auditFiles } from "../../support/audit.ts";

/** The report on files whose text starts on the line after the opening backtick. */
export const auditTexts = (files) =>
  auditFiles(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(/^\n/, "")])));

const checksOf = (report) => report.edges.filter(({ kind }) => kind === "ci_step").flatMap(({ checks }) => checks);

/** Each distinct check as `pytest gates` or `pytest lost tolerated`. */
export const outcomes = (report) => [
  ...new Set(checksOf(report).map(({ tool, outcome, reason }) => [tool, outcome, reason?.code].join(" ").trim())),
];

export const commands = (report) => checksOf(report).map(({ command, folder }) => `${folder}: ${command}`);

/** The events on which any check runs, and `before merge` if a change meets one. */
export const events = (report) => [
  ...new Set(checksOf(report).flatMap(({ runsOn }) => runsOn.events)),
  ...(checksOf(report).some(({ runsOn }) => runsOn.beforeMerge) ? ["before merge"] : []),
];

/** Each step, and each part outside the repository, as `path:line-endLine class`. */
export const places = (report) =>
  report.edges
    .filter(({ kind }) => kind === "ci_step" || kind === "ci_job")
    .map(({ location, class: name }) => `${location.path}:${location.line}-${location.endLine} ${name}`);

export const unread = (report) => report.unread.map(({ path, line, reason }) => `${path}:${line} ${reason}`);
