import type { Finding } from "../audit/report.ts";
import { count } from "../audit/wording.ts";
import { formatLocation } from "../repo/source.ts";
import { byPlace } from "../report/finding-text.ts";
import { inert, wrap } from "../report/terminal.ts";
import type { Plan } from "./plan.ts";

const heading = (state: string, { rule, location }: Finding): string =>
  inert(`${state}[${rule}] ${formatLocation(location)}`);

function conclusion({ files, repaired, left }: Plan, isWritten: boolean): string {
  const rest = left.length > 0 ? ` ${count(left.length, "finding")} left to do by hand.` : "";
  if (files.length === 0) return `Nothing to repair.${rest}`;
  const done = `${count(repaired.length, "finding")} in ${count(files.length, "file")}`;
  return isWritten ? `Repaired ${done}.${rest}` : `The patch repairs ${done}; --write applies it.${rest}`;
}

/** What the patch does and what it leaves, for a person to read. */
export function renderAccount(plan: Plan, isWritten: boolean, width: number): string {
  const repairs = plan.repaired.map((finding) =>
    [heading("repair", finding), ...finding.repairs.flatMap((summary) => wrap("  ", summary, width))].join("\n"),
  );
  const lines = [
    ...new Set(repairs),
    ...byPlace(plan.left).flatMap(([finding]) => [
      heading(finding.severity, finding),
      ...wrap("  ", finding.message, width),
      ...wrap("  remedy  ", finding.remedy, width),
    ]),
    ...plan.unread.map(({ path, reason }) => inert(`unread ${path}: ${reason}`)),
    conclusion(plan, isWritten),
  ];
  return `${lines.join("\n")}\n`;
}
