import type { DiffReport } from "../../../diff/change.ts";
import { asFinding, verdictLine } from "../../diff-text.ts";
import { pageDocument } from "../document.tsx";
import script from "./client.ts?bundled";
import { DiffPage } from "./page.tsx";

export function diffHtml(report: DiffReport): string {
  const verdict = verdictLine(report);
  return pageDocument({ View: DiffPage, title: verdict, data: { verdict, report: { ...report, changes: report.changes.map(asFinding) } }, script });
}
