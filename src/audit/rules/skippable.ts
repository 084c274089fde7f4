import type { Decision } from "../../ci/pipeline.ts";
import { acceptsPath, pathFilterOf } from "../../ci/github/filters.ts";
import { formatLocation, type Location } from "../../repo/source.ts";
import type { Observation } from "../../trace/pipeline/observation.ts";
import { gatingChecks, type TracedStep } from "../edges/steps.ts";
import type { ReportCheck, Severity } from "../report.ts";
import { code, listOf } from "../wording.ts";
import { bypass, type Finder, type Raised, type Rule } from "./rule.ts";

const BY_MESSAGE = bypass(
  "skipped-by-message",
  "warning",
  "A commit message or title skips a check",
  "Do not let a message or title decide whether the checks run.",
);
const BY_BRANCH = bypass(
  "skipped-by-branch",
  "warning",
  "A branch name skips a check",
  "Run the checks on every pull request, whatever its branch is called.",
);
const BY_LABEL = bypass(
  "skipped-by-label",
  "note",
  "A label decides whether a check runs",
  "Let the check run on every change, or limit who can set the label.",
);
const BY_PATH = bypass(
  "skipped-by-path",
  "note",
  "A path filter leaves out a file that a check depends on",
  "Add the file to the filter.",
);

export const SKIP_RULES = [BY_MESSAGE, BY_BRANCH, BY_LABEL, BY_PATH];

export interface Way {
  readonly rule: Rule;
  readonly severity?: Severity;
  readonly at: Location;
  /** The words before the list of tools. */
  readonly lead: string;
}

export const openConditions = ({ run, condition }: Observation): Decision[] =>
  [...run.conditions, condition].filter(({ holds, text }) => holds === undefined && text);

/** What the author of a change can set, as each CI system names it. */
const AUTHOR_SETS: readonly (readonly [RegExp, Rule, string])[] = [
  [/head_commit\.message|CI_COMMIT_(MESSAGE|TITLE)|SourceVersionMessage/, BY_MESSAGE, "commit message"],
  [/pull_request\.(title|body)|CI_MERGE_REQUEST_(TITLE|DESCRIPTION)/, BY_MESSAGE, "pull request title or text"],
  [/github\.head_ref|pull_request\.head\.ref|SOURCE_BRANCH_NAME|PullRequest\.SourceBranch/, BY_BRANCH, "branch name"],
  [/labels\.\*\.name|label\.name|CI_MERGE_REQUEST_LABELS/, BY_LABEL, "label"],
];

export function waysThroughCondition({ text = "", at }: Decision): Way[] {
  return AUTHOR_SETS.flatMap(([pattern, rule, noun]) => {
    const match = pattern.exec(text);
    if (!match || !at) return [];
    const [before, after] = [text.slice(0, match.index), text.slice(match.index)];
    const isOptOut = /^\S+\s*(!=|!~)/.test(after) || /!\s*\(?\s*(contains|startsWith|endsWith)\([\w.]*$/i.test(before);
    const value = /^[^&|]*?(['"/])(.+?)\1/.exec(after)?.[2];
    // A check that a label or message switches on is an extra, and no sound check that is skipped.
    return isOptOut ? { rule, at, lead: `the ${noun} ${value ? code(value) : "alone"} skips` } : [];
  });
}

const exampleOf = (pattern: string): string => pattern.replace(/^!/, "").replace(/\*+/g, "x");

/** Where pull requests from the repository itself are tested by their push, a branch that `push` ignores is not tested. */
function waysThroughBranchFilter(early: readonly Observation[]): Way[] {
  const filters = early.find(({ run }) => run.trigger.event === "push")?.run.trigger.filters;
  const others = early.filter(({ run }) => run.trigger.event !== "push");
  const onlyForForks = others.every((each) =>
    openConditions(each).some(({ text }) => /head\.repo\.(fork|full_name)/.test(text ?? "")),
  );
  const filter = filters?.get("branches-ignore") ?? filters?.get("branches");
  const ignored =
    filter === filters?.get("branches")
      ? filter?.patterns.filter((pattern) => pattern.startsWith("!"))
      : filter?.patterns;
  if (!filter || !ignored?.length || !onlyForForks) return [];
  const names = listOf(
    ignored.map((pattern) => code(exampleOf(pattern))),
    6,
    "or",
  );
  // With no run at all a required status stays pending, whereas a skipped job satisfies it.
  return [
    {
      rule: BY_BRANCH,
      severity: others.length > 0 ? "warning" : "note",
      at: filter.at,
      lead: `a branch named ${names} skips`,
    },
  ];
}

function waysThroughPathFilter(early: readonly Observation[], { controls = [] }: ReportCheck): Way[] {
  const filter = early[0] && pathFilterOf(early[0].run.trigger);
  const isLeftOut = (path: string): boolean => !early.some(({ run }) => acceptsPath(run.trigger, path));
  const missed = filter && controls.find(({ path, exists, role }) => exists && role !== "pipeline" && isLeftOut(path));
  return missed ? [{ rule: BY_PATH, at: filter.at, lead: `a change to ${code(missed.path)} alone does not run` }] : [];
}

export const findSkippableChecks: Finder = ({ steps }) => {
  const causes = new Map<string, { way: Way; step: TracedStep; tools: string[] }>();
  for (const { step, sighting, reported } of gatingChecks(steps)) {
    const early = sighting.seen.filter(({ run }) => run.trigger.gatesChanges);
    if (early.length === 0 || reported.basis !== "tool") continue;
    const conditions = early.every((each) => openConditions(each).length > 0)
      ? [...new Map(early.flatMap(openConditions).map((each) => [each.text, each])).values()]
      : [];
    for (const way of [
      ...conditions.flatMap(waysThroughCondition),
      ...waysThroughBranchFilter(early),
      ...waysThroughPathFilter(early, reported),
    ]) {
      const key = way.rule === BY_PATH ? formatLocation(way.at) : `${way.at.path} ${way.lead}`;
      const cause = causes.get(key) ?? { way, step, tools: [] };
      causes.set(key, cause);
      if (way.lead === cause.way.lead) cause.tools[reported.kind === "test" ? "unshift" : "push"](code(reported.tool));
    }
  }
  return [...causes.values()].map(({ way: { rule, severity, at, lead }, step, tools }): Raised => ({
    rule,
    severity,
    at,
    edge: step.edge,
    message: `${lead} ${listOf(tools, 3)}`,
  }));
};
