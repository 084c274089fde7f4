import { formatLocation } from "../repo/source.ts";
import { chainLine, codeFrame } from "./finding-text.ts";
import { type Notice, type Omission, otherSteps, placeText } from "./notice.ts";
import { oneLine, type Piece, piecesOf } from "./prose.ts";
import { coloursFor } from "./colours.ts";
import { clip } from "./terminal.ts";

/** It also keeps a code span's fence under the 80 backticks at which GitHub's parser stops seeing one. */
const MAX_TEXT = 1000;
const MAX_ITEMS = 50;
/** GitHub drops a job summary of over 1 MiB. A dozen full sections stay under that. */
const MAX_SECTION_BYTES = 80_000;
const FRAME = { colour: false, width: 120 };

/** A word that GitHub would make a link, a mention, an emoji or a formula of, even if it were escaped. */
const ACTIVE_WORD = /[`@$]|:\/\/|www\.|#\d|:[\w+-]+:/i;

export function codeSpan(text: string): string {
  const content = clip(oneLine(text), MAX_TEXT).trim() || " ";
  const runs = new Set(content.match(/`+/g));
  let fence = "`";
  while (runs.has(fence)) fence += "`";
  const pad = runs.size > 0 ? " " : "";
  return fence + pad + content + pad + fence;
}

const INLINE_MARK = /[\\*_[\]<>&|~#]/g;
/** What would start a list or a rule. */
const BLOCK_MARK = /^(\d*)([-+.)])/;

const wordsOf = (piece: Piece): Piece[] =>
  piece.isCode
    ? [piece]
    : (piece.text.match(/\s+|\S+/g) ?? []).map((text) => ({ text, isCode: ACTIVE_WORD.test(text) }));

/** A message as one line of Markdown in which only code spans are markup. */
export function prose(message: string): string {
  const runs: Piece[] = [];
  // Two code spans that touched would be read as having other fences.
  for (const { text, isCode } of piecesOf(clip(oneLine(message), MAX_TEXT).trim()).flatMap(wordsOf)) {
    const before = runs.at(-1)?.isCode === isCode ? runs.pop()?.text : "";
    runs.push({ text: before + text, isCode });
  }
  return runs
    .map(({ text, isCode }) => (isCode ? codeSpan(text) : text.replace(INLINE_MARK, "\\$&")))
    .join("")
    .replace(BLOCK_MARK, "$1\\$2");
}

/** A heading over as many items as fit; nothing if there are none. Each item ends with its own line break. */
export function section<Item>(title: string, items: readonly Item[], write: (item: Item) => string): string {
  if (items.length === 0) return "";
  let room = MAX_SECTION_BYTES;
  const shown = items
    .slice(0, MAX_ITEMS)
    .map(write)
    .filter((text) => (room -= Buffer.byteLength(text)) >= 0);
  const rest = items.length - shown.length;
  const tail = rest > 0 ? `\n\nAnd ${rest} more, which \`--format html\` and \`--format json\` list.` : "";
  return `## ${title}\n\n${shown.join("").trimEnd()}${tail}\n\n`;
}

export function noticeBlock(notice: Notice): string {
  const { rule, message, location, excerpt, chain, remedy } = notice;
  // Each line of a frame starts with its number, so none can close the fence.
  const frame = excerpt ? codeFrame(excerpt, location.line, ">", coloursFor(FRAME), FRAME.width) : [];
  const others = otherSteps(notice);
  return [
    `### ${prose(rule)} at ${codeSpan(formatLocation(location))}\n`,
    `${prose(message)}\n`,
    ...(frame.length > 0 ? ["```text", ...frame, "```\n"] : []),
    ...(chain.length > 0 ? [`- **Chain:** ${codeSpan(chainLine(chain))}`] : []),
    ...(others ? [`- **Also from:** ${prose(others)}`] : []),
    `- **Remedy:** ${prose(remedy)}\n\n`,
  ].join("\n");
}

export const listItem = (text: string, place?: string): string =>
  `- ${prose(text)}${place === undefined ? "" : ` (${codeSpan(place)})`}\n`;

export const omissionSection = (omissions: readonly Omission[]): string =>
  section("Not in this report", omissions, ({ text, at }) => listItem(text, placeText(at)));
