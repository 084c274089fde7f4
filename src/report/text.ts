import type { Edge, Finding, Report, ReportCheck, Severity } from "../audit/report.ts";
import { chainText, count, listOf, shortLocation } from "../audit/wording.ts";
import { formatLocation } from "../repo/source.ts";
import { greenMeans } from "./meaning.ts";
import { clip, type Colours, coloursFor, inert, type TerminalOptions, wrap } from "./terminal.ts";

export interface TextOptions extends TerminalOptions {
  /** List every step, provisioning too. */
  readonly all: boolean;
}

const MAX_LISTED = 12;

const paint = (colours: Colours, severity: Severity) =>
  ({ error: colours.red, warning: colours.yellow, note: colours.cyan })[severity];

function headline({ summary }: Report): string {
  const untraced = summary.steps - summary.traced;
  return `Read ${count(summary.steps, "step")} in ${count(summary.pipelines, "pipeline")}; traced ${untraced === 0 ? "all" : `${summary.traced}, and ${untraced} could not be`}.`;
}

function meaningLines(report: Report, width: number): string[] {
  const meanings = greenMeans(report);
  if (meanings.length === 0) return ["  nothing: no traced check can fail a job"];
  const column = Math.max(...meanings.map(({ kind }) => kind.length));
  return meanings.flatMap(({ kind, tools, starts, onlyOn }) =>
    wrap(
      `  ${kind.padEnd(column)}  `,
      `${listOf(tools, 5)}, from ${listOf(starts.map(shortLocation), 2)}${onlyOn ? ` (only on ${listOf(onlyOn)}, not before a merge)` : ""}`,
      width,
    ),
  );
}

const chainLine = (chain: ReportCheck["chain"]): string =>
  `${chainText(chain)} > ${clip(chain.at(-1)?.label ?? "", 60)}`;

function findingLines(finding: Finding, others: readonly Finding[], colours: Colours, width: number): string[] {
  const { severity, location, excerpt, chain } = finding;
  const tint = paint(colours, severity);
  const gutter = String(excerpt.startLine + excerpt.lines.length).length;
  const frame = excerpt.lines.map((text, index) => {
    const line = excerpt.startLine + index;
    const shown = `${String(line).padStart(gutter)} | ${clip(inert(text), width - gutter - 8)}`.trimEnd();
    return line === location.line ? `  ${tint(">")} ${shown}` : `    ${colours.dim(shown)}`;
  });
  const otherSteps = others.flatMap((other) => other.chain.slice(0, 1).map(shortLocation));
  return [
    `${colours.bold(tint(`${severity}[${finding.rule}]`))} ${inert(formatLocation(location))}`,
    ...wrap("  ", finding.message, width),
    ...frame,
    ...(chain.length > 0 ? wrap("  chain   ", chainLine(chain), width) : []),
    ...(otherSteps.length > 0 ? wrap("  also    ", `from ${listOf(otherSteps)}`, width) : []),
    ...wrap("  remedy  ", finding.remedy, width),
    "",
  ];
}

/** A fault in a script that several steps call is shown once. */
function byPlace(findings: readonly Finding[]): Finding[][] {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) {
    const key = `${finding.rule} ${formatLocation(finding.location)}`;
    groups.set(key, [...(groups.get(key) ?? []), finding]);
  }
  return [...groups.values()];
}

function edgeLines(edge: Edge, width: number): string[] {
  const head = wrap(
    "  ",
    `${shortLocation(edge.location)}  ${edge.class}${edge.relay ? " (relay)" : ""}  ${clip(edge.title, 60)}`,
    width,
  );
  const traced = edge.class === "anchored" && !edge.relay ? edge.checks : [];
  const chains = [
    ...new Set(traced.map(({ tool, outcome, chain }) => `${tool} ${outcome.replace("_", " ")}: ${chainLine(chain)}`)),
  ];
  const shown =
    chains.length > MAX_LISTED ? [...chains.slice(0, MAX_LISTED), `and ${chains.length - MAX_LISTED} more`] : chains;
  return [...head, ...(shown.length > 0 ? shown : [edge.argument]).flatMap((line) => wrap("      ", line, width))];
}

function stepSections(report: Report, { all, width }: TextOptions): [string, string[]][] {
  const lines = (edges: readonly Edge[]): string[] => {
    const shown = all ? edges : edges.slice(0, MAX_LISTED);
    const rest = edges.length - shown.length;
    return [
      ...shown.flatMap((edge) => edgeLines(edge, width)),
      ...(rest > 0 ? [`  and ${rest} more; --all lists them`] : []),
    ];
  };
  const ofClass = (name: Edge["class"]): Edge[] => report.edges.filter((edge) => edge.class === name);
  return [
    ["SELF-REFERENTIAL", lines(ofClass("self_referential"))],
    ["NOT TRACED", lines(ofClass("unknown"))],
    ["CHECKS", lines(ofClass("anchored"))],
    ["NOT CHECKS", all ? lines(ofClass("not_a_check")) : []],
  ];
}

function totals(report: Report, all: boolean): string[] {
  const { anchored, selfReferential, unknown, disarmed, groundingRatio } = report.summary;
  const plumbing = report.edges.filter(
    (edge) => edge.kind === "ci_step" && edge.class === "not_a_check" && !edge.disarmed,
  ).length;
  const places = byPlace(report.findings).flatMap((group) => group.slice(0, 1));
  const tally = (["error", "warning", "note"] as const).map(
    (severity) => [severity, places.filter((finding) => finding.severity === severity).length] as const,
  );
  return [
    ...(all || plumbing === 0
      ? []
      : [`Provisioning and other steps that are not checks: ${plumbing} (--all lists them).`]),
    ...(groundingRatio === null
      ? []
      : [
          `Grounding ratio ${groundingRatio.toFixed(2)}: ${anchored} anchored, ${selfReferential} self-referential, ${unknown} unknown, ${disarmed} disarmed.`,
        ]),
    places.length === 0
      ? "No findings."
      : `${listOf(tally.flatMap(([severity, number]) => (number > 0 ? count(number, severity) : [])))}.`,
  ];
}

export function renderText(report: Report, options: TextOptions): string {
  const colours = coloursFor(options);
  const { width } = options;
  const section = ([title, lines]: [string, string[]]): string[] =>
    lines.length > 0 ? [colours.bold(title), ...lines, ""] : [];
  const unseen: [string, string[]][] = [
    [
      "COULD NOT READ",
      report.unread.flatMap(({ path, line, reason }) =>
        wrap("  ", `${path}${line === undefined ? "" : `:${line}`}: ${reason}`, width),
      ),
    ],
    [
      "NOT SUPPORTED",
      report.unsupported.flatMap(({ path, system }) =>
        wrap("  ", `${path} (${system}): what it checks is not in this report`, width),
      ),
    ],
  ];
  if (report.summary.pipelines === 0) {
    const isAbsent = report.unread.length + report.unsupported.length === 0;
    const verdict = isAbsent
      ? "No CI found, so nothing here is checked. Looked for GitHub Actions, GitLab CI, CircleCI and Azure Pipelines."
      : "No CI could be read.";
    return `${[...unseen.flatMap(section), verdict].join("\n")}\n`;
  }
  const lines = [
    headline(report),
    "",
    ...unseen.flatMap(section),
    ...section(["GREEN MEANS", meaningLines(report, width)]),
    ...byPlace(report.findings).flatMap(([first, ...others]) =>
      first ? findingLines(first, others, colours, width) : [],
    ),
    ...stepSections(report, options).flatMap(section),
    ...totals(report, options.all),
  ];
  return `${lines.join("\n")}\n`;
}
