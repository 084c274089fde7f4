import { KINDS } from "../audit/rules/changes.ts";
import { shortLocation } from "../audit/wording.ts";
import { type DiffReport, isBad } from "../diff/change.ts";
import { writeAnnotations } from "./annotations.ts";
import { asFinding, renderDiff, verdictLine } from "./diff-text.ts";
import type { Format } from "./formats.ts";
import { toJson } from "./json.ts";
import { listItem, noticeBlock, section } from "./markdown.ts";
import { writeSarif } from "./sarif.ts";
import type { TextOptions } from "./text.ts";

const weakenings = ({ changes }: DiffReport) => changes.filter(isBad).map(asFinding);

const markdown = (report: DiffReport): string =>
  [
    `## groundwire diff\n\n${verdictLine(report)}\n\n`,
    section("Weaker", weakenings(report), noticeBlock),
    section(
      "Stronger or neutral",
      report.changes.filter((change) => !isBad(change)),
      ({ message, location }) => listItem(message, shortLocation(location)),
    ),
  ].join("");

export const DIFF_FORMATS: Record<Format, (report: DiffReport, options: TextOptions) => string | Promise<string>> = {
  text: renderDiff,
  json: (report) => toJson(report),
  jsonl: (report) => toJson(report, 0),
  sarif: (report) =>
    writeSarif(
      weakenings(report),
      Object.values(KINDS).map((kind) => ({ ...kind, category: kind.direction })),
      [],
    ),
  github: (report) => `${writeAnnotations(weakenings(report), [])}${verdictLine(report)}\n`,
  html: async (report) => (await import("./page/diff/index.ts")).diffHtml(report),
  markdown,
};
