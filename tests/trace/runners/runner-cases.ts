import { describe, expect, test } from "vitest";
import { requirePrograms } from "../../support/programs.ts";
import { runForReal } from "../../support/real-run.ts";
import { fates, traceStep } from "../../support/trace.ts";

/** What becomes of a failing `pytest`: `gates`, `lost pipe`, or `absent` where nothing reaches it. */
function traced(command, files) {
  const all = fates(traceStep(command, files));
  const own = all.filter((fate) => fate.startsWith("pytest ")).map((fate) => fate.slice("pytest ".length));
  const others = all.filter((fate) => /^\S+ (never_runs|untraced)/.test(fate) && !fate.startsWith("pytest "));
  return [...new Set([...own, ...others.map((fate) => fate.replace(/^\S+ /, ""))])].join(", ") || "absent";
}

/**
 * Tests a runner's reader and the real runner against one table. A row is a title, a command, the repository's
 * files, and what becomes of a failing `pytest`.
 */
export function describeRunner(name, programs, rows, env = {}) {
  const table = rows.map(([title, command, files, expected]) => ({ title, command, files, expected }));
  describe(`${name}, traced`, () => {
    test.for(table)("$title", ({ command, files, expected }) => {
      expect(traced(command, files)).toBe(expected);
    });
  });
  describe(`${name}, run for real`, () => {
    test.for(table)("$title", ({ command, files, expected }, context) => {
      requirePrograms(context, ...programs);
      const { outcome, log } = runForReal(["bash", "-ec", command], files, { env });
      expect({ outcome, log }).toMatchObject({
        outcome: expected === "absent" ? "never_runs" : expected.split(" ")[0],
      });
    });
  });
}
