import type { DiffReport } from "../../../diff/change.ts";
import { asFinding, verdictLine } from "../../diff-text.ts";
import { pageDocument } from "../document.tsx";
// oxlint-disable-next-line import/default -- the build supplies it
import script from "./client.ts?bundled";
import { DiffPage } from "./page.tsx";

export function diffHtml(report: DiffReport): string {
  return pageDocument({
    View: DiffPage,
    data: { title: verdictLine(report), report: { ...report, changes: report.changes.map(asFinding) } },
    script,
  });
}
