import type { Audit } from "../audit/index.ts";
import { toJson } from "./json.ts";
import { renderText, type TextOptions } from "./text.ts";

type Renderer = (audit: Audit, options: TextOptions) => string | Promise<string>;

/** The formats that are seldom asked for are loaded only then. */
export const AUDIT_FORMATS = {
  text: ({ report }, options) => renderText(report, options),
  json: ({ report }) => toJson(report),
  jsonl: ({ report }) => toJson(report, 0),
  sarif: async ({ report }) => (await import("./sarif.ts")).auditSarif(report),
  markdown: async ({ report }) => (await import("./job-summary.ts")).auditMarkdown(report),
  github: async ({ report }) => (await import("./annotations.ts")).auditAnnotations(report),
  html: async (audit) => (await import("./page/audit/index.ts")).auditHtml(audit),
} satisfies Record<string, Renderer>;

export type Format = keyof typeof AUDIT_FORMATS;
