import { admit, specFrom } from "../../src/admit/index.ts";
import { withScratch } from "../../src/sandbox/index.ts";
import { sandboxOn } from "../../src/sandbox/open.ts";
import { findProgram } from "../../src/sandbox/paths.ts";
import { writeFiles } from "../support/real-run.ts";
import { requireSandbox } from "../support/sandbox.ts";

const prefixed = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

/** Admits `repair`, given as the files laid over `baseline`, and gives the record. `env` is a folder, or its files. */
export async function admitFiles(context, { baseline, repair, oracle, env, needs = [], tree, ...spec }) {
  const found = await requireSandbox(context, ...needs);
  const sandbox = tree ? sandboxOn(findProgram("bwrap"), { ...found.abilities, tree }) : found;
  return withScratch(async (root) => {
    writeFiles(root, {
      ...prefixed("baseline", baseline),
      ...prefixed("repair", { ...baseline, ...repair }),
      ...prefixed("oracle", oracle),
      ...(typeof env === "object" && prefixed("env", env)),
    });
    const input = {
      version: 1,
      baseline: "./baseline",
      repair: "./repair",
      oracle: { from: "./oracle", paths: ["."] },
    };
    const full = specFrom(
      { ...input, repeats: 2, prepare: false, env: typeof env === "object" ? "./env" : env, ...spec },
      root,
    );
    // One run of each side is enough where flakiness is not what is tested.
    return (await admit({ ...full, repeats: spec.repeats ?? 1 }, { sandbox })).record;
  });
}

/** A record as `admitted`, or as its verdict and the reason's code. */
export const outcomeOf = ({ verdict, reasons }) => [verdict, ...reasons.map(({ code }) => code)].join(" ");
