import { linesOf } from "../locations.ts";
import { code } from "../wording.ts";
import { falseGreen, type Finder, type Raised } from "./rule.ts";

export const EMPTY_PROMISE = falseGreen(
  "step-only-prints",
  "warning",
  "A step that is named as a check only prints",
  "Run the check, or give the step a name that says what it does.",
);

const NAMES_A_SUITE =
  /^(run |execute )?(the |all )?(unit |integration |e2e |smoke )?(tests?( suite)?|lint(ers?|ing|s)?|type.?check(s|ing)?)$/i;
const NAMES_DRIFT =
  /^(check|verify|ensure|assert|fail|confirm)\b.*(up.to.date|tidy|no (\w+ )?(changes|diffs?)|drift|clean|in sync|unchanged|committed)/i;
const BARE_COMPARISON = /^\s*(- )?(run: *)?git (--no-pager )?(diff|status)\b[^|>&;]*(\|\| *exit 1)?$/;
/** Scanners that need a flag to fail. Unless their results are uploaded, nobody sees what they find. */
const SCANNER = /trivy|grype|anchore\/scan|semgrep|trufflehog|govulncheck|detect-secrets|lychee|zaproxy/;
const UPLOADS = /upload|sarif|comment|issue|semgrep ci|report|cyclonedx|spdx|download-db|--exit-code|--error|--fail/i;

export const findEmptyPromises: Finder = ({ repo, steps }) =>
  steps.flatMap(({ edge, observations }): Raised[] => {
    if (edge.checks.length > 0 || !observations.some(({ run }) => run.trigger.gatesChanges)) return [];
    const raise = (message: string, line = edge.location.line, remedy?: string): Raised[] => [
      { rule: EMPTY_PROMISE, message, edge, at: { path: edge.location.path, line }, remedy, disarms: true },
    ];
    // A step that stands in for a suite under some condition, as when only the docs changed, says so by having one.
    const isAlwaysRun = observations.every(({ condition, run }) => condition.holds && run.conditions.length === 0);
    if (
      NAMES_A_SUITE.test(edge.title) &&
      isAlwaysRun &&
      observations.every(({ activities }) => activities.length === 0)
    ) {
      return raise(`the step ${code(edge.title)} runs no tool: it only prints`);
    }
    const { path, endLine } = edge.location;
    const scanner = observations[0]?.activities.find(({ role, tool }) => role === "report" && SCANNER.test(tool));
    const job = observations[0]?.run.jobs.at(-1);
    if (
      scanner &&
      job &&
      !linesOf(repo, path)
        .slice(edge.location.line - 1, job.endLine)
        .some((line) => UPLOADS.test(line) || line.includes(".outputs."))
    ) {
      return raise(
        `${code(scanner.tool)} prints what it finds and succeeds, and nothing uploads its results`,
        undefined,
        "Give it the flag or input that makes findings fail the step.",
      );
    }
    if (!NAMES_DRIFT.test(edge.title) || !BARE_COMPARISON.test(linesOf(repo, path)[endLine - 1] ?? "")) return [];
    return raise(
      `the step ${code(edge.title)} shows the changes and succeeds whatever they are`,
      endLine,
      "Use `git diff --exit-code`.",
    );
  });
