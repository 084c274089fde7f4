import type { Basis } from "../../trace/trace.ts";
import { committingRuns, type TracedStep } from "../edges/steps.ts";
import { reportChain, type Sighting } from "../sightings.ts";
import { falseGreen, type Finder, type Rule } from "./rule.ts";

const RULES: Partial<Record<Basis, Rule>> = {
  model: falseGreen(
    "model-decides",
    "warning",
    "A language model's answer gates the change",
    "Keep the review as advice, and let tests, types or a linter decide.",
  ),
  rerecorded: falseGreen(
    "expected-values-regenerated",
    "error",
    "The expected values are regenerated before the comparison",
    "Regenerate them by hand, commit them, and let CI only compare.",
  ),
  author: falseGreen(
    "author-decides",
    "warning",
    "Something that the author sets stands in for a check",
    "Run the check itself, and let its status decide.",
  ),
};

export const OWN_VERDICT_RULES = Object.values(RULES);

/** A model that only comments, or a label that only holds a change back, does not pass for a check. */
function passesForCheck({ check, seen }: Sighting, title: string): boolean {
  if (check.basis === "model")
    return check.kind === "assertion" || /\b(gate|approv\w*|verdict|block\w*)\b/i.test(title);
  const isAlwaysSet =
    (check.tool === "gh" || check.tool === "curl") &&
    seen.every(({ condition }) => /always/.test(condition.text ?? ""));
  return check.basis !== "author" || isAlwaysSet || /test|verif|\bqa\b/i.test(title);
}

/** Whether another job of the pipeline runs the tool against the committed values. */
const isComparedElsewhere = ({ check, seen }: Sighting, steps: readonly TracedStep[]): boolean =>
  steps.some(({ sightings }) =>
    sightings.some(
      (other) =>
        other.check.tool === check.tool &&
        other.check.kind === check.kind &&
        other.check.basis === "tool" &&
        other.check.fate.outcome === "gates" &&
        other.seen.some(({ run }) => run.trigger.gatesChanges && run.pipeline === seen[0]?.run.pipeline),
    ),
  );

export const findOwnVerdicts: Finder = ({ steps }) => {
  const committing = committingRuns(steps);
  return steps.flatMap(({ edge, site, sightings }) => {
    const gating = sightings.filter(({ check }) => check.fate.outcome === "gates");
    const sighting = gating.findLast((each) => RULES[each.check.basis] && passesForCheck(each, site.title));
    const rule = sighting && RULES[sighting.check.basis];
    if (!sighting || !rule) return [];
    const { check, seen } = sighting;
    const meetsChanges = seen.some(({ run }) => run.trigger.gatesChanges);
    if (!meetsChanges && check.basis !== "rerecorded") return [];
    // Regenerating is sound where the result is then committed.
    if (
      check.basis === "rerecorded" &&
      (seen.every(({ run }) => committing.has(run)) ||
        (!meetsChanges && /update|regen|record|bless/i.test(`${site.title} ${site.job}`)))
    )
      return [];
    const message = `${rule.title.charAt(0).toLowerCase()}${rule.title.slice(1)}: ${check.because?.detail ?? `\`${check.tool}\` decides`}`;
    return {
      rule,
      severity: meetsChanges && !isComparedElsewhere(sighting, steps) ? rule.severity : "warning",
      message,
      edge,
      at: check.because?.at ?? site.at,
      chain: reportChain(check),
    };
  });
};
