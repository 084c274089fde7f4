import type { Audit } from "../audit/index.ts";
import { renderText, type TextOptions } from "./text.ts";

type Renderer = (audit: Audit, options: TextOptions) => string | Promise<string>;

export const toJson = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;

export const AUDIT_FORMATS = {
  text: ({ report }, options) => renderText(report, options),
  json: ({ report }) => toJson(report),
  jsonl: ({ report }) => `${JSON.stringify(report)}\n`,
} satisfies Record<string, Renderer>;

export type Format = keyof typeof AUDIT_FORMATS;
