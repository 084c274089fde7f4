import { planRepairs } from "../../src/fix/plan.ts";
import { MemoryTree } from "../../src/repo/memory-tree.ts";

export const WORKFLOW = ".github/workflows/ci.yml";

export const planFor = (files, rules?) => planRepairs({ tree: new MemoryTree(files), realPath: (path) => path }, rules);

/** The files as `fix --write` would leave them. */
export const repaired = (files) => ({
  ...files,
  ...Object.fromEntries(planFor(files).files.map(({ path, after }) => [path, after.toString()])),
});

export const indent = (text, depth) => text.replace(/^(?=.)/gm, " ".repeat(depth));

/** A workflow whose one job has these steps. */
export const workflow = (steps, job = "runs-on: ubuntu-latest") =>
  `on: pull_request\njobs:\n  test:\n${indent(job, 4)}\n    steps:\n${indent(steps, 6)}\n`;

/** A workflow whose one step runs a script. */
export const running = (script, job?) => workflow(`- name: Test\n  run: |\n${indent(script, 4)}`, job);

/**
 * Takes a text in which `«old→new»` marks each expected change, and gives it as it is before and after.
 */
export const versions = (marked) => ({
  before: marked.replace(/«([^→»]*)→[^»]*»/g, "$1"),
  after: marked.replace(/«[^→»]*→([^»]*)»/g, "$1"),
});

export const versionsOfFiles = (files) => {
  const version = (which) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, versions(text)[which]]));
  return { before: version("before"), after: version("after") };
};
