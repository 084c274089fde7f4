import { sentence } from "../../audit/wording.ts";
import { renderProvenanceMarkdown } from "../../provenance/index.ts";
import { coloursFor } from "../../report/colours.ts";
import { codeSpan, listItem, prose } from "../../report/markdown.ts";
import { inert, type TerminalOptions, wrap } from "../../report/terminal.ts";
import type { Side } from "../freeze.ts";
import type { AdmissionRecord } from "./record.ts";

const sideName = ({ commit, given }: Side): string => commit?.slice(0, 10) ?? given;

export function renderAdmissionText(record: AdmissionRecord, options: TerminalOptions): string {
  const colours = coloursFor(options);
  const { verdict, level, freeze } = record;
  const paint = { admitted: colours.cyan, rejected: colours.red, inconclusive: colours.yellow }[verdict];
  const block = (title: string, items: readonly string[]): string[] =>
    items.length === 0 ? [] : ["", colours.bold(title), ...items.flatMap((text) => wrap("  - ", text, options.width))];
  return [
    `${colours.bold(paint(verdict))} (${level})  ${inert(`${sideName(freeze.baseline)} > ${sideName(freeze.repair)}`)}`,
    ...block(
      "Why not",
      record.reasons.map(({ text }) => sentence(text)),
    ),
    ...block("Resolved", record.resolved),
    ...block("Pending", record.pending),
    "",
  ].join("\n");
}

const list = (title: string, items: readonly string[]): string =>
  items.length > 0 ? `## ${title}\n\n${items.join("")}\n` : "";
const hashed = (label: string, hash: string): string => `- ${label}: ${codeSpan(hash)}\n`;

/** The brief. */
export function renderAdmissionMarkdown(record: AdmissionRecord): string {
  const { name, verdict, level, material, freeze, rows, sandbox, provenance } = record;
  const limits = Object.entries(sandbox?.limits ?? {}).map(([limit, value]) => `${value} ${limit}`);
  return [
    `# ${prose(name)}: ${verdict} (${level})\n\n`,
    `Baseline ${codeSpan(sideName(freeze.baseline))}, repair ${codeSpan(sideName(freeze.repair))}. One case, of ${material} material.\n\n`,
    list(
      "Why not",
      record.reasons.map(({ text }) => listItem(sentence(text))),
    ),
    list(
      "Resolved",
      record.resolved.map((text) => listItem(text)),
    ),
    list(
      "Pending",
      record.pending.map((text) => listItem(text)),
    ),
    ...rows.map((row) =>
      list(`Row ${prose(row.name)}: ${row.verdict}`, [
        `- Command: ${codeSpan(row.command.join(" "))}, read as ${row.runner}\n`,
        ...row.controls.map(({ kind, name: control, held }) =>
          listItem(`${held ? "Held" : "BROKEN"}: ${kind.replaceAll("_", " ")}, ${control}`),
        ),
        `- Logs: ${row.runs.map(({ log }) => codeSpan(log.path)).join(", ")}\n`,
      ]),
    ),
    list(
      "Sandbox",
      sandbox
        ? [listItem(`bubblewrap ${sandbox.bubblewrap}, as ${sandbox.user}, with no network; ${limits.join(", ")}`)]
        : [],
    ),
    list("Hashes (SHA-256)", [
      hashed("Inputs", record.inputs),
      hashed("Baseline's tree", freeze.baseline.sha256),
      hashed("Repair's tree", freeze.repair.sha256),
      ...[...freeze.oracle, ...freeze.environment.installed].map(({ path, sha256 }) => hashed(codeSpan(path), sha256)),
    ]),
    list(
      "Declared licences",
      freeze.licences.map(({ path, declares }) => listItem(declares, path)),
    ),
    provenance ? renderProvenanceMarkdown(provenance, 2) : "",
  ]
    .join("")
    .replace(/\n+$/, "\n");
}
