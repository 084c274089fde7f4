import type { Report, Severity } from "../audit/report.ts";
import { extent, tally } from "./captions.ts";
import { chainLine } from "./finding-text.ts";
import { type Notice, noticesOf, type Omission, omissionsOf, otherSteps, type Place } from "./notice.ts";
import { oneLine } from "./prose.ts";

const COMMANDS: Record<Severity, string> = { error: "error", warning: "warning", note: "notice" };

/* The runner decodes %25, %0D and %0A everywhere, and %3A and %2C in properties alone. */
const data = (text: string): string => oneLine(text).replaceAll("%", "%25");
const property = (text: string): string => oneLine(text.replace(/[%\r\n:,]/g, encodeURIComponent));

function command(severity: Severity, { path, line }: Place, title: string, lines: readonly string[]): string {
  const properties = [`file=${property(path)}`, ...(line ? [`line=${line}`] : []), `title=${property(title)}`];
  return `::${COMMANDS[severity]} ${properties.join(",")}::${lines.map(data).join("%0A")}\n`;
}

function annotate(notice: Notice): string {
  const { severity, location, rule, message, chain, remedy } = notice;
  const others = otherSteps(notice);
  return command(severity, location, `groundwire: ${rule}`, [
    message,
    ...(chain.length > 0 ? [`Chain: ${chainLine(chain)}`] : []),
    ...(others ? [`Also from ${others}`] : []),
    `Remedy: ${remedy}`,
  ]);
}

/** GitHub Actions workflow commands, one a line. */
export const writeAnnotations = (notices: readonly Notice[], omissions: readonly Omission[]): string =>
  [
    ...omissions.map(({ severity, at, text }) => command(severity, at, "groundwire", [text])),
    ...notices.map(annotate),
  ].join("");

export function auditAnnotations(report: Report): string {
  const notices = noticesOf(report.findings);
  return `${writeAnnotations(notices, omissionsOf(report))}${tally(notices)}. ${extent(report)}\n`;
}
