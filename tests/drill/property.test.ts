import { expect, test } from "vitest";
import { samplePrograms } from "../shell/programs.ts";
import { runForReal } from "../support/real-run.ts";
import { drillFiles, workflowOf } from "./support.ts";

const count = Number(process.env.DRILLS ?? 12);
const seed = Number(process.env.SEED ?? 1);

const RESULTS = { gates: "caught", lost: "missed" };

test(
  `stub drills agree with running ${count} random steps directly`,
  { timeout: 60_000 + count * 5000 },
  async (context) => {
    const programs = samplePrograms(seed, count);
    const jobs = programs.map(({ step, argv }, index) => [
      `p${index}`,
      [{ run: step, shell: `${argv.join(" ")} {0}`, "working-directory": `p${index}` }],
    ]);
    const files = programs.flatMap((program, index) =>
      Object.entries({ ".keep": "", ...program.files }).map(([path, text]) => [`p${index}/${path}`, text]),
    );
    const repository = { ...workflowOf(Object.fromEntries(jobs)), ...Object.fromEntries(files) };
    const drills = await drillFiles(context, repository, { stub: true, tool: ["pytest"] }, ["dash", "make", "npm"]);

    const results = programs.map(({ step, argv, files: own }, index) => ({
      direct: RESULTS[runForReal([...argv, "step.sh"], { ...own, "step.sh": step }).outcome],
      drilled: drills
        .filter(({ job }) => job === `p${index}`)
        .map(({ result, reason }) => (result === "inconclusive" ? reason : result))
        .join(),
      step,
      files: own,
    }));
    const tally = (result) => results.filter(({ drilled }) => drilled === result).length;
    console.info(`seed ${seed}: ${tally("caught")} caught and ${tally("missed")} missed, of ${count}`);
    expect(results.filter(({ direct, drilled }) => direct !== drilled)).toEqual([]);
    expect(Math.min(tally("caught"), tally("missed"))).toBeGreaterThan(count / 10);
  },
);
