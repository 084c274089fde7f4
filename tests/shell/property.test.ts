import { expect, test } from "vitest";
import { requirePrograms } from "../support/programs.ts";
import { runForReal } from "../support/real-run.ts";
import { traceStep } from "../support/trace.ts";
import { samplePrograms } from "./programs.ts";

const count = Number(process.env.PROGRAMS ?? 200);
const seed = Number(process.env.SEED ?? 1);

test(
  `the tracer agrees with bash, dash, make and npm on ${count} random steps`,
  { timeout: 60_000 + count * 2000 },
  (context) => {
    requirePrograms(context, "bash", "dash", "make", "npm");
    const results = samplePrograms(seed, count).map(({ step, files, argv, interpreter }) => {
      const real = runForReal([...argv, "step.sh"], { ...files, "step.sh": step }).outcome;
      const checks = traceStep(step, files, { interpreter }).checks.filter(({ tool }) => tool === "pytest");
      return { real, traced: checks.map(({ fate }) => fate.outcome).join(), shell: argv.join(" "), step, files };
    });
    const tally = (outcome) => results.filter(({ real, traced }) => real === outcome && traced === outcome).length;
    const unknown = results.filter(({ traced }) => traced === "untraced");
    console.info(
      `seed ${seed}: ${tally("gates")} gate, ${tally("lost")} are lost, ${unknown.length} unknown, of ${count}`,
    );

    expect(results.filter(({ real, traced }) => traced !== real && traced !== "untraced")).toEqual([]);
    expect(unknown.slice(Math.floor(count / 100))).toEqual([]);
    expect(Math.min(tally("gates"), tally("lost"))).toBeGreaterThan(count / 5);
  },
);
