import type { Finding } from "../audit/report.ts";
import type { Unread } from "../ci/pipeline.ts";
import type { Reviser } from "../trace/reviser.ts";
import { Draft, type Original, Succession } from "./draft.ts";
import { problemOf } from "./problem.ts";
import { repairersFor } from "./repairers/index.ts";
import { doesHarm, makesProgress, nowGates, outstanding } from "./verify.ts";

/** Each candidate costs a whole audit. */
const MAX_AUDITS_PER_FINDING = 24;

export interface Repaired extends Finding {
  /** What was done, in order. */
  readonly repairs: readonly string[];
}

export interface ChangedFile {
  readonly path: string;
  readonly before: Buffer;
  readonly after: Buffer;
}

/** Findings are as the audit of the files before any repair gives them. */
export interface Plan {
  readonly files: readonly ChangedFile[];
  readonly repaired: readonly Repaired[];
  readonly left: readonly Finding[];
  readonly unread: readonly Unread[];
}

interface Solution {
  readonly draft: Draft;
  readonly summaries: readonly string[];
}

/**
 * Finds edits that leave the audit better and in no way worse. One edit may only uncover the next loss, as `pipefail`
 * does in a script without `set -e`, so whatever an edit leaves open is taken up in turn.
 */
function solve(start: Draft, target: Finding): Solution | undefined {
  let audits = 0;
  const search = ({ draft, summaries }: Solution, finding: Finding): Solution | undefined => {
    const problem = problemOf(draft.audit, finding);
    const candidates = problem ? repairersFor(finding.rule).flatMap((repairer) => repairer(problem)) : [];
    for (const { path, edits, summary } of candidates) {
      if (++audits > MAX_AUDITS_PER_FINDING) break;
      const next = { draft: draft.with(path, edits), summaries: [...summaries, summary] };
      const overall = new Succession(start.audit, next.draft.audit);
      if (doesHarm(overall) || !makesProgress(new Succession(draft.audit, next.draft.audit), finding)) continue;
      const [open] = outstanding(overall, target);
      const solution = open ? search(next, open) : nowGates(overall, target) ? next : undefined;
      if (solution) return solution;
    }
    return undefined;
  };
  return search({ draft: start, summaries: [] }, target);
}

/** Works out the repairs for the findings of these rules, or of all. Writes nothing. */
export function planRepairs(original: Original, rules?: readonly string[], reviser?: Reviser): Plan {
  let draft = new Draft(original, reviser);
  const { findings, unread } = draft.audit.report;
  const chosen = findings.filter(({ rule }) => rules?.includes(rule) ?? true);
  /** Each finding that is still there, as the present draft has it. */
  const open = new Map(chosen.map((finding) => [finding, finding]));
  const repaired: Repaired[] = [];

  // A repair can make another possible, so this goes round until a second run would find nothing to do.
  for (let settled: Draft | undefined; settled !== draft;) {
    settled = draft;
    for (const current of open.values()) {
      const solution = solve(draft, current);
      if (!solution) continue;
      const succession = new Succession(draft.audit, solution.draft.audit);
      draft = solution.draft;
      for (const [first, latest] of open) {
        const rest = latest === current ? undefined : succession.finding(latest);
        if (rest) open.set(first, rest);
        else {
          open.delete(first);
          if (first.category === "false_green") repaired.push({ ...first, repairs: [...new Set(solution.summaries)] });
        }
      }
    }
  }
  const files = [...draft.changed]
    .map(([path, after]) => ({ path, before: Buffer.from(original.tree.read(path)), after }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  return { files, repaired, left: [...open.keys()], unread };
}
