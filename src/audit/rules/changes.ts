import type { Severity } from "../report.ts";
import type { Rule } from "./rule.ts";

/* The kinds of change that `diff` reports. They stand among the rules because waivers name both alike. */

export type Direction = "weaker" | "stronger" | "neutral" | "untraced";

export interface ChangeKind extends Omit<Rule, "category"> {
  readonly direction: Direction;
}

const RESTORE = "Undo this, or merge a waiver for it first.";

const weaker = (id: string, severity: Severity, title: string, remedy = RESTORE): ChangeKind => ({
  id,
  direction: "weaker",
  severity,
  title,
  remedy,
});
const stronger = (id: string, title: string): ChangeKind => ({
  id,
  direction: "stronger",
  severity: "note",
  title,
  remedy: "",
});

/** The clear kinds are errors. The rest have innocent uses often enough to be warnings. */
export const KINDS = {
  removed: weaker("check-removed", "error", "A check that gated is gone"),
  lost: weaker("check-disarmed", "error", "A check that gated is lost, never runs or judges itself"),
  narrowed: weaker("check-narrowed", "error", "A check runs on fewer inputs, triggers, paths or matrix legs"),
  overridden: weaker("check-overridden", "error", "A new file or hook takes over a tool's settings or verdict"),
  dropped: weaker("dropped-from-summary", "error", "A summary job no longer fails with a job"),
  judge: weaker("judge-from-change", "error", "A judge that came from the base now comes from the change"),
  conditional: weaker("skip-condition-added", "warning", "A check has a new condition"),
  relaxed: weaker(
    "setting-relaxed",
    "warning",
    "An exclude is added, a rule or strictness turned off, or a threshold lowered",
  ),
  unowned: weaker("owner-removed", "warning", "A file that controls a check has lost its owner"),
  tests: weaker(
    "tests-weakened",
    "warning",
    "Tests are deleted, skipped, expected to fail or focused, or lose assertions",
    "Check that the tests are no longer needed, and not merely failing.",
  ),
  waivers: weaker(
    "waiver-added",
    "warning",
    "The change adds a waiver",
    "Review the waiver. It takes effect once it is merged.",
  ),
  probes: weaker(
    "probe-edited",
    "warning",
    "The change adds, edits or deletes a probe",
    "Check that the probe is true. It takes effect once it is merged.",
  ),
  untraced: {
    id: "check-untraced",
    direction: "untraced",
    severity: "error",
    title: "A traced check can no longer be traced",
    remedy: "Call the tool in a way that can be read, or merge a waiver for this first.",
  },
  added: stronger("check-added", "A check gates that did not before"),
  widened: stronger("check-widened", "A check covers more or is stricter"),
  neutral: {
    id: "check-changed",
    direction: "neutral",
    severity: "note",
    title: "A check is replaced, or goes with the code that it checked",
    remedy: "",
  },
} as const satisfies Record<string, ChangeKind>;
