import { type Report, SCHEMA_VERSION } from "../audit/report.ts";
import { count } from "../audit/wording.ts";
import { parseJson } from "../repo/json.ts";
import { readUserFile } from "../repo/user-file.ts";
import { distinctQuestions, type Imported, importVerdicts } from "./exchange.ts";
import { recordRun } from "./history.ts";
import type { Inquiry } from "./inquiry.ts";
import { withRulings } from "./judged-report.ts";
import { Model, NO_COST, requestBody } from "./model.ts";
import { endpointOf, type JudgeOptions, withSettings } from "./options.ts";
import { promptFor } from "./prompt.ts";
import { askedRulings, cachedRuling, keepQuietly, storedRulings, type Warn } from "./rulings.ts";
import { WIRES } from "./wire.ts";

export { exportQuestions } from "./exchange.ts";
export { recordedRuns } from "./history.ts";
export { Inquiry } from "./inquiry.ts";
export { renderDryRun, renderImport, renderRuns } from "./render.ts";

export interface Hearing extends JudgeOptions {
  /** Asks again what has been answered before. */
  readonly afresh?: boolean;
}

/** The report with a model's verdicts on the open edges. `folder` names the run in the history. */
export async function judgeReport(inquiry: Inquiry, hearing: Hearing, folder: string, warn: Warn): Promise<Report> {
  const model = new Model(endpointOf(withSettings(hearing)));
  const rulings = await askedRulings(inquiry, model, hearing.afresh === true, warn);
  const { cost } = model;
  const report = withRulings(inquiry.audit.report, rulings, cost);
  keepQuietly(() => recordRun("judge", [folder], report.edges, cost), warn);
  const faults = rulings.flatMap(({ answer }) => ("fault" in answer ? answer.fault : []));
  if (faults.length > 0)
    warn(`no verdict on ${faults.length} of ${count(rulings.length, "open edge")}; first, ${faults[0]}`);
  return report;
}

/** The report with the verdicts that earlier runs and imports have stored. Makes no request. */
export const recalledReport = (inquiry: Inquiry): Report =>
  withRulings(inquiry.audit.report, storedRulings(inquiry), NO_COST);

export function importFile(
  inquiry: Inquiry,
  file: string,
  model: string | undefined,
  folder: string,
  warn: Warn,
): Imported {
  const imported = importVerdicts(inquiry, readUserFile(file, parseJson), model);
  keepQuietly(() => recordRun("judge import", [folder], imported.report.edges, NO_COST), warn);
  return imported;
}

export interface DryRun {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  /** Null if none is set. */
  readonly url: string | null;
  readonly requests: readonly { readonly prompt: string; readonly body: object }[];
}

/** The requests that `judgeReport` would make, if its budget allows. */
export function dryRun(inquiry: Inquiry, hearing: Hearing): DryRun {
  const options = withSettings(hearing);
  const model = options.model ?? "MODEL";
  const endpoint = options.url === undefined ? undefined : endpointOf({ ...options, model });
  const wire = endpoint?.wire ?? WIRES[options.api ?? "openai"];
  const requests = distinctQuestions(inquiry)
    .filter((question) => !endpoint || hearing.afresh || !cachedRuling(inquiry, question, endpoint))
    .map((question) => ({ prompt: promptFor(question), body: requestBody(wire, model, question) }));
  return { schemaVersion: SCHEMA_VERSION, url: endpoint?.urls[0] ?? null, requests };
}
