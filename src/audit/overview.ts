import { append } from "../collections.ts";
import { formatLocation } from "../repo/source.ts";
import { display } from "../trace/value.ts";
import { gatingChecks, type TracedStep } from "./edges/steps.ts";
import { plainLocation } from "./locations.ts";
import type { Finding, Limit, Meaning, Overview, Statement } from "./report.ts";
import { BYPASS_COST } from "./rules/index.ts";
import { code, KIND_NAMES, listOf } from "./wording.ts";

type Gating = ReturnType<typeof gatingChecks>;

const KIND_ORDER = Object.keys(KIND_NAMES);

function meanings(proofs: Gating): Meaning[] {
  const groups = new Map<string, Gating>();
  for (const proof of proofs) append(groups, `${proof.reported.kind} ${proof.reported.tool}`, proof);
  return [...groups.values()]
    .flatMap((group) => {
      const early = group.filter(({ reported }) => reported.runsOn.beforeMerge);
      const shown = early.length > 0 ? early : group;
      const first = shown.map(({ reported }) => reported).sort((a, b) => a.chain.length - b.chain.length)[0];
      if (!first) return [];
      const edges = [...new Set(shown.map(({ step }) => step.edge.id))];
      const events = [...new Set(shown.flatMap(({ reported }) => reported.runsOn.events))];
      return { kind: first.kind, tool: first.tool, edges, chain: first.chain, beforeMerge: early.length > 0, events };
    })
    .sort(
      (a, b) =>
        Number(b.beforeMerge) - Number(a.beforeMerge) || KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind),
    );
}

/** One line outside the pipeline through which every test is reached. */
function singleThread(tests: Gating): Statement[] {
  const [first] = tests;
  const hop = first?.reported.chain
    .slice(1)
    .findLast((candidate) =>
      tests.every(({ reported }) =>
        reported.chain.some((other) => formatLocation(other) === formatLocation(candidate)),
      ),
    );
  // A deleted script line is missed at once; a deleted setting leaves a step that still passes.
  const isSetting = hop && /\.(toml|ini|cfg|xml)$/.test(hop.path);
  return isSetting
    ? [
        {
          text: "all testing hangs on this one line of configuration",
          location: plainLocation(hop),
          edge: first?.step.edge.id,
        },
      ]
    : [];
}

function lateTests(tests: Gating): Statement[] {
  const valuesOf = (legs: readonly string[]): string[] =>
    legs.flatMap((leg) => leg.split(", ")).filter((value) => !/^(true|false)$/.test(value));
  const early = tests.filter(({ reported }) => reported.runsOn.beforeMerge);
  const covered = new Set(valuesOf(early.flatMap(({ reported }) => reported.runsOn.legs)));
  return tests.flatMap(({ step, reported: { tool, runsOn } }) => {
    if (runsOn.beforeMerge) return [];
    const only = valuesOf(runsOn.legs).filter((value) => !covered.has(value));
    if (only.length === 0 && early.some(({ reported }) => reported.tool === tool)) return [];
    const text = `${code(tool)}${only.length > 0 ? ` on ${listOf(only, 5)}` : ""} runs only on ${listOf(runsOn.events)}, never before a merge`;
    return { text, location: plainLocation(step.edge.location), edge: step.edge.id };
  });
}

function uploadOnly(steps: readonly TracedStep[]): Statement[] {
  const enforced = new Set(
    steps.flatMap(({ sightings }) =>
      sightings.filter(({ check }) => check.readsReport).flatMap(({ seen }) => seen.map(({ run }) => run)),
    ),
  );
  const scanners = steps.flatMap(({ edge, observations }) =>
    edge.class === "not_a_check" && !observations.some(({ run }) => enforced.has(run))
      ? (observations[0]?.activities ?? [])
          .filter(
            ({ role, tool }) =>
              role === "report" && /codeql.*analyze|scorecard|zizmor|trivy|semgrep|sonar|snyk|codeql$/.test(tool),
          )
          .map(({ tool }) => ({ edge, tool }))
      : [],
  );
  const [first] = scanners;
  if (!first) return [];
  const tools = new Set(scanners.map(({ tool }) => code(display(tool))));
  return [
    {
      text: `${listOf(tools)} only ${tools.size > 1 ? "upload what they find" : "uploads what it finds"}, and cannot fail the job`,
      location: plainLocation(first.edge.location),
      edge: first.edge.id,
    },
  ];
}

/** Tools that share a limit share a statement. */
function limits(proofs: Gating, kind: Limit["kind"]): Statement[] {
  const groups = new Map<string, { limit: Limit; tool: string; edge: string }[]>();
  for (const {
    step,
    reported: { tool, scope = [] },
  } of proofs) {
    for (const limit of scope)
      if (limit.kind === kind) append(groups, limit.detail, { limit, tool: code(tool), edge: step.edge.id });
  }
  return [...groups].map(([detail, group]) => ({
    text: `${listOf(group.map(({ tool }) => tool))} ${detail}`,
    location: group[0]?.limit.location,
    edge: group[0]?.edge,
  }));
}

/** Tools that look as if they were checked, and gate nowhere. */
function disarmedTools(steps: readonly TracedStep[], findings: readonly Finding[], proofs: Gating): Statement[] {
  const gating = new Set(proofs.map(({ reported }) => reported.tool));
  const faulty = new Set(findings.filter(({ category }) => category === "false_green").map(({ edge }) => edge));
  const lost = steps.flatMap(({ edge }) =>
    faulty.has(edge.id)
      ? edge.checks
          .filter(({ tool, basis, outcome }) => basis === "tool" && outcome !== "untraced" && !gating.has(tool))
          .map((check) => ({ edge, check }))
      : [],
  );
  const [first] = lost;
  return first
    ? [
        {
          text: `a failure of ${listOf(
            lost.map(({ check }) => code(check.tool)),
            4,
            "or",
          )} fails no job`,
          location: first.check.reason?.location,
          edge: first.edge.id,
        },
      ]
    : [];
}

const fromFinding = ({ message, location, edge }: Finding): Statement => ({ text: message, location, edge });

const distinct = (statements: readonly Statement[]): Statement[] =>
  [...new Map(statements.toReversed().map((statement) => [statement.text, statement])).values()].reverse();

const FIRST_FIXES = 3;

export function overviewOf(steps: readonly TracedStep[], findings: readonly Finding[]): Overview {
  const proofs = gatingChecks(steps).filter(({ reported }) => ["tool", "assertion", "run"].includes(reported.basis));
  const tests = proofs.filter(({ reported }) => reported.kind === "test");
  const generated = tests
    .toSorted((a, b) => (b.reported.oracle?.evidence.length ?? 0) - (a.reported.oracle?.evidence.length ?? 0))
    .flatMap(({ step, reported: { tool, oracle } }) =>
      oracle?.source === "generated"
        ? { text: `${code(tool)}: ${oracle.detail}`, location: oracle.evidence[0], edge: step.edge.id }
        : [],
    );
  const cost = ({ rule }: Finding): number => BYPASS_COST.indexOf(rule);
  const bypasses = findings.filter(({ category }) => category === "bypass").sort((a, b) => cost(a) - cost(b));
  const urgency = (finding: Finding): number =>
    finding.severity === "error" ? 0 : finding.severity === "warning" ? 1 : finding.category === "gap" ? 2 : 3;
  const urgent = [...findings.filter(({ category }) => category !== "bypass"), ...bypasses].sort(
    (a, b) => urgency(a) - urgency(b),
  );
  return {
    means: meanings(proofs),
    doesNotMean: distinct([
      ...disarmedTools(steps, findings, proofs),
      ...findings.filter(({ rule }) => rule === "tests-never-run" || rule === "check-not-required").map(fromFinding),
      ...singleThread(tests),
      ...generated.slice(0, 1),
      ...lateTests(tests),
      ...uploadOnly(steps),
      ...findings.filter(({ rule }) => rule === "tool-never-run").map(fromFinding),
      ...limits(proofs, "skipped"),
      // The longer the list, the more is left out.
      ...limits(proofs, "excluded").sort((a, b) => b.text.length - a.text.length),
      ...limits(proofs, "tolerated"),
    ]),
    waysToGreen: distinct(bypasses.filter(({ rule }) => BYPASS_COST.includes(rule)).map(fromFinding)),
    fixFirst: distinct(
      urgent.map((finding) => ({ ...fromFinding(finding), text: `${finding.rule}: ${finding.remedy}` })),
    ).slice(0, FIRST_FIXES),
  };
}
