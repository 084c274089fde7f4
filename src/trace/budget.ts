import { formatLocation } from "../repo/source.ts";
import type { Call } from "./call.ts";
import type { Trace } from "./trace.ts";

/** Commands that one step may interpret. Only recursion with many undecided conditions comes near. */
const STEP_BUDGET = 60_000;

/** How many programs of one step may be given up before the step itself is. */
const MAX_ABANDONED = 2;

export class BudgetSpent extends Error {}

export const tooLarge = (call: Call): Trace => call.unknown("limit", "it runs too many commands to follow");

/** Bounds the work on one step. A program that takes most of it is given up alone, and the rest is still traced. */
export class Budget {
  private left = STEP_BUDGET;
  private abandoned = 0;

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
      return trace(call);
    } catch (error) {
      if (!(error instanceof BudgetSpent) || before < STEP_BUDGET / 2 || this.abandoned >= MAX_ABANDONED) throw error;
      this.abandoned++;
      this.left = before;
      knownTooLarge.add(identity());
      return tooLarge(call);
    }
  }
}
