import { coloursFor } from "../report/colours.ts";
import { prose } from "../report/markdown.ts";
import { type TerminalOptions, wrap } from "../report/terminal.ts";
import { accountOf, type Part } from "./account.ts";
import type { Provenance } from "./result.ts";

export function renderProvenanceText(result: Provenance, options: TerminalOptions): string {
  const { headlines, parts, closing } = accountOf(result);
  const { bold } = coloursFor(options);
  const paragraph = (text: string): string[] => wrap("", text, options.width);
  const partLines = ({ title, rows }: Part): string[] => {
    const width = Math.max(...rows.map(([label]) => label.length));
    const body = rows.flatMap(([label, text]) => wrap(`  ${label.padEnd(width)}  `, text, options.width));
    return [...paragraph(title).map(bold), ...body];
  };
  const blocks = [headlines.flatMap(paragraph).map(bold), ...parts.map(partLines), closing.flatMap(paragraph)];
  return `${blocks.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

/** `level` is that of its first heading, for use inside another document. */
export function renderProvenanceMarkdown(result: Provenance, level = 1): string {
  const { headlines, parts, closing } = accountOf(result);
  const mark = "#".repeat(level);
  const partBlocks = ({ title, rows }: Part): string[] => [
    `${mark}# ${prose(title)}`,
    rows.map(([label, text]) => `- **${prose(label)}:** ${prose(text)}`).join("\n"),
  ];
  return `${[`${mark} Provenance`, ...headlines.map(prose), ...parts.flatMap(partBlocks), ...closing.map(prose)].join("\n\n")}\n`;
}
