import type { Edge, Meaning, Report, Severity } from "../audit/report.ts";
import { chainText, KIND_NAMES, shortLocation } from "../audit/wording.ts";
import { decider, extent, lateness, NOTHING_PROVED, ratio, STATEMENT_TITLES, tally, waiverText } from "./captions.ts";
import { codeSpan, listItem, noticeBlock, omissionSection, prose, section } from "./markdown.ts";
import { noticesOf, omissionsOf } from "./notice.ts";

function meaningItem(meaning: Meaning): string {
  const { kind, tool, chain, edges } = meaning;
  const remarks = [edges.length > 1 ? `in ${edges.length} steps` : "", lateness(meaning)].filter(Boolean);
  const rest = remarks.map((remark) => `, ${prose(remark)}`).join("");
  return `- **${KIND_NAMES[kind]}:** ${codeSpan(tool)} from ${codeSpan(chainText(chain))}${rest}\n`;
}

function overviewSections({ overview, summary }: Report): string[] {
  if (summary.pipelines === 0) return [];
  return [
    section("Green means", overview.means, meaningItem) || `## Green means\n\n${NOTHING_PROVED}\n\n`,
    ...STATEMENT_TITLES.map(([key, title]) =>
      section(title, overview[key], ({ text, location }) => listItem(text, location && shortLocation(location))),
    ),
  ];
}

/** The audit as Markdown, for a GitHub job summary. */
export function auditMarkdown(report: Report): string {
  const notices = noticesOf(report.findings);
  const ofSeverity = (level: Severity) => notices.filter(({ severity }) => severity === level);
  const edgeSection = (title: string, name: Edge["class"]): string =>
    section(
      title,
      report.edges.filter((edge) => edge.class === name && edge.decidedBy === "trace"),
      ({ argument, location }) => listItem(argument, shortLocation(location)),
    );
  const parts = [
    `# What green CI proves\n\n**${tally(notices)}.** ${extent(report)}\n\n`,
    omissionSection(omissionsOf(report)),
    section("Errors", ofSeverity("error"), noticeBlock),
    ...overviewSections(report),
    section("Warnings", ofSeverity("warning"), noticeBlock),
    section("Notes", ofSeverity("note"), ({ message, location }) => listItem(message, shortLocation(location))),
    edgeSection("Self-referential", "self_referential"),
    edgeSection("Unknown", "unknown"),
    section(
      "Decided by a probe or a model",
      report.edges.filter(({ decidedBy }) => decidedBy !== "trace"),
      (edge) => listItem(`${edge.class}, by ${decider(edge)}: ${edge.argument}`, shortLocation(edge.location)),
    ),
    section("Waivers", report.waivers, (waiver) => listItem(waiverText(waiver), shortLocation(waiver.location))),
    ratio(report.summary),
  ];
  return `${parts.join("").trimEnd()}\n`;
}
