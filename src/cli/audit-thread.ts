import { type Digest, digestOf } from "../fleet/overview.ts";
import { serve } from "../fleet/threads.ts";
import { toJson } from "../report/json.ts";
import type { TerminalOptions } from "../report/terminal.ts";
import { renderText } from "../report/text.ts";
import { type AuditFlags, auditOne } from "./audit.ts";

export interface Job {
  readonly folder: string;
  readonly flags: AuditFlags;
  /** Given where the whole report is wanted as text. */
  readonly terminal?: TerminalOptions;
}

export interface Result {
  readonly status: number;
  readonly digest: Digest;
  /** The whole report, if the format shows it. As JSON it is one line. */
  readonly text: string;
}

serve(async ({ folder, flags, terminal }: Job): Promise<Result> => {
  const { audit, status } = await auditOne(folder, flags);
  const { report } = audit;
  const asText = terminal ? renderText(report, { ...terminal, all: true }) : "";
  return { status, digest: digestOf(report), text: flags.format.startsWith("json") ? toJson(report, 0) : asText };
});
