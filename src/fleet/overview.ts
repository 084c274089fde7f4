import type { Finding, Report, Severity, Summary } from "../audit/report.ts";
import { KIND_NAMES } from "../audit/wording.ts";
import { noticesOf, type Omission, omissionsOf } from "../report/notice.ts";

export type Fault = Pick<Finding, "rule" | "severity" | "message" | "location">;

/** What an overview keeps of one repository's report. Its size does not depend on the repository's. */
export interface Digest {
  readonly summary: Summary;
  readonly errors: number;
  readonly warnings: number;
  /** What is checked before a merge, such as `tests` and `lint`. */
  readonly means: readonly string[];
  /** The gravest few. */
  readonly faults: readonly Fault[];
  /** Each rule that gives an error or a warning, with the graver of the two. */
  readonly rules: Readonly<Record<string, Severity>>;
  readonly unread: number;
  readonly omissions: readonly Omission[];
}

/** One repository of a fleet: its digest, or why it has none. */
export type Row = { readonly repository: string } & ({ readonly digest: Digest } | { readonly error: string });

const MAX_KEPT = 10;

export function digestOf(report: Report): Digest {
  const notices = noticesOf(report.findings);
  const errors = notices.filter(({ severity }) => severity === "error");
  const warnings = notices.filter(({ severity }) => severity === "warning");
  const kinds = new Set<string>(report.overview.means.filter(({ beforeMerge }) => beforeMerge).map(({ kind }) => kind));
  return {
    summary: report.summary,
    errors: errors.length,
    warnings: warnings.length,
    means: Object.entries(KIND_NAMES).flatMap(([kind, name]) => (kinds.has(kind) ? name : [])),
    faults: [...errors, ...warnings]
      .slice(0, MAX_KEPT)
      .map(({ rule, severity, message, location }) => ({ rule, severity, message, location })),
    rules: Object.fromEntries([...warnings, ...errors].map(({ rule, severity }) => [rule, severity])),
    unread: report.unread.length,
    omissions: omissionsOf(report).slice(0, MAX_KEPT),
  };
}

/** In how many repositories a rule gives an error, and in how many others a warning. */
export interface Spread {
  readonly rule: string;
  errors: number;
  warnings: number;
}

/** The sums over a fleet, which need no row to be kept. */
export class Totals {
  repositories = 0;
  failed = 0;
  withErrors = 0;
  withUnread = 0;
  /** Those where no traced check meets a change before it is merged. */
  unchecked = 0;
  steps = 0;
  traced = 0;
  private readonly rules = new Map<string, Spread>();

  add(row: Row): void {
    this.repositories++;
    if ("error" in row) {
      this.failed++;
      return;
    }
    const { summary, errors, unread, means, rules } = row.digest;
    this.withErrors += Number(errors > 0);
    this.withUnread += Number(unread > 0);
    this.unchecked += Number(means.length === 0);
    this.steps += summary.steps;
    this.traced += summary.traced;
    for (const [rule, severity] of Object.entries(rules)) {
      const spread = this.rules.get(rule) ?? { rule, errors: 0, warnings: 0 };
      spread[severity === "error" ? "errors" : "warnings"]++;
      this.rules.set(rule, spread);
    }
  }

  /** The most widespread first. */
  get spreads(): Spread[] {
    return [...this.rules.values()].sort(
      (a, b) => b.errors - a.errors || b.warnings - a.warnings || (a.rule < b.rule ? -1 : 1),
    );
  }
}
