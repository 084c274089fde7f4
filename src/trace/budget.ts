import { formatLocation } from "../repo/source.ts";
import type { Call } from "./call.ts";
import type { Trace } from "./trace.ts";

/** Commands that one step may interpret. Only recursion with many undecided conditions comes near. */
const STEP_BUDGET = 60_000;

/** How many programs of one step may take most of its budget before the step itself is given up. */
const MAX_REFUNDS = 2;

export class BudgetSpent extends Error {}

export const tooLarge = (call: Call): Trace => call.unknown("limit", "it runs too many commands to follow");

/** Bounds the work on one step. A program that takes most of it is set apart, and given up alone if it takes all. */
export class Budget {
  private left = STEP_BUDGET;
  private refunds = 0;

  spend(units: number): void {
    this.left -= units;
    if (this.left < 0) throw new BudgetSpent();
  }

  within(call: Call, trace: (call: Call) => Trace): Trace {
    const knownTooLarge = call.repo.remember(Budget, "", () => new Set<string>());
    const identity = (): string => [formatLocation(call.at), ...call.argv].join("\0");
    if (knownTooLarge.size > 0 && knownTooLarge.has(identity())) return tooLarge(call);
    const before = this.left;
    try {
      const traced = trace(call);
      if (before - this.left > STEP_BUDGET / 2) this.refund(before);
      return traced;
    } catch (error) {
      if (!(error instanceof BudgetSpent) || before < STEP_BUDGET / 2 || !this.refund(before)) throw error;
      knownTooLarge.add(identity());
      return tooLarge(call);
    }
  }

  private refund(before: number): boolean {
    if (this.refunds >= MAX_REFUNDS) return false;
    this.refunds++;
    this.left = before;
    return true;
  }
}
